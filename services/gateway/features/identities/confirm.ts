// Lets an account in again, once an operator has confirmed its safety number on a card or in the terminal.
import { actorOf } from '../../../../shared/base/actor.ts';
import { type Account, TERMINAL_ACCOUNT } from '../../../../shared/config/people.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { withdraw } from '../../core/choices/close.ts';
import { findChoice } from '../../core/choices/store.ts';
import { setChatHeld } from '../../core/conversations/delivery.ts';
import { send } from '../../core/conversations/messages.ts';
import { directChatOf, findPerson } from '../../core/people/access.ts';
import { deleteUnconfirmed, findUnconfirmed, type UnconfirmedAccount } from '../../core/people/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { identityTexts } from './texts.ts';

export const cardOf = (gw: Gateway, { choice }: UnconfirmedAccount) => findChoice(gw, choice ?? undefined);

export function withdrawCard(gw: Gateway, account: UnconfirmedAccount, note: string) {
  const card = cardOf(gw, account);
  if (card) withdraw(gw, card, note);
}

/** Confirms the number that `actor` was shown. Returns false if the account does not wait on exactly that number. */
export function confirmSafetyNumber(gw: Gateway, shown: Account & { safetyNumber: string }, actor: string) {
  const texts = identityTexts[gw.language];
  const { channel, id, safetyNumber } = shown;
  const account = findUnconfirmed(gw, shown);
  if (account?.safetyNumber !== safetyNumber) return false;
  deleteUnconfirmed(gw, account);
  withdrawCard(gw, account, texts.confirmedInTerminal);
  audit(gw, 'identity.confirmed', { actor }, { account: actorOf(channel, id), safetyNumber });
  if (!findPerson(gw, channel, id)) return true;
  // A message that met the new key has made the channel hold the chat too.
  setChatHeld(gw, directChatOf(account), false);
  send(gw, directChatOf(account), { kind: 'answer', text: texts.letIn });
  return true;
}

export function confirmFromTerminal(gw: Gateway, { channel, user, safetyNumber }: RequestOf<'identity.confirm'>) {
  const actor = actorOf(TERMINAL_ACCOUNT.channel, TERMINAL_ACCOUNT.id);
  if (confirmSafetyNumber(gw, { channel, id: user, safetyNumber }, actor)) return undefined;
  return { refused: true as const, text: identityTexts[gw.language].notAwaited };
}
