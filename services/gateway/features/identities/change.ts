// Shuts an account out when its channel reports a new safety number.
import { actorOf } from '../../../../shared/base/actor.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { authorOf, type Incoming } from '../../core/conversations/incoming.ts';
import { orderOutOfSequence } from '../../core/conversations/messages.ts';
import { directChatOf, findPerson } from '../../core/people/access.ts';
import { announceChangedRights } from '../../core/people/index.ts';
import { findUnconfirmed, saveUnconfirmed } from '../../core/people/store.ts';
import { audit, auditRateLimited } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { addressOf } from '../../kernel/outbox/place.ts';
import { IGNORED } from '../../kernel/peers/requests.ts';
import { askOperators } from './card.ts';
import { cardOf, withdrawCard } from './confirm.ts';
import { identityTexts } from './texts.ts';

export function onIdentityChanged(gw: Gateway, { user, safetyNumber }: RequestOf<'identity.changed'>, channel: string) {
  const texts = identityTexts[gw.language];
  const account = { channel, id: user, safetyNumber, choice: null };
  const earlier = findUnconfirmed(gw, account);
  const person = findPerson(gw, channel, user);
  if (earlier ? earlier.safetyNumber === safetyNumber : !person) return IGNORED;

  if (earlier) withdrawCard(gw, earlier, texts.changedAgain);
  saveUnconfirmed(gw, account);
  audit(gw, 'identity.changed', { actor: actorOf(channel, user) }, { safetyNumber });
  if (!person) return undefined;
  announceChangedRights(gw);
  const text = texts.shutOut(askOperators(gw, account, person));
  // The chat is held from now on, and only an order outside its lanes passes the hold.
  const place = directChatOf(account);
  orderOutOfSequence(gw, place, { type: 'send', to: addressOf(place), kind: 'answer', text });
  return undefined;
}

/**
 * Drops any message from an unconfirmed account, with no reply. If the operators have no card for it, since theirs has
 * expired or none of them could be asked, they get one now.
 */
export function dropMessageOfUnconfirmed(gw: Gateway, message: Incoming) {
  const { channel, sender, overheard } = message;
  const account = findUnconfirmed(gw, { channel, id: sender.id });
  const person = account && findPerson(gw, channel, sender.id);
  if (!account) return false;
  if (overheard) return true;
  auditRateLimited(gw, 'message.refused', { actor: authorOf(message) }, { why: 'safety number not confirmed' });
  const card = cardOf(gw, account);
  const isOpenOrDeclined = card && (!card.closedAt || card.outcome === 'decline');
  if (person && !isOpenOrDeclined) askOperators(gw, account, person);
  return true;
}
