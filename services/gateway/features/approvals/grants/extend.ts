// Ends a timed grant when its time is up, and offers Extend in the chat that it was made in. If a task is using the
// grant, the offer also comes shortly before the end, so that the task need not stop for cards.

import type { Grant } from '../../../../../shared/schema/grants.ts';
import type { Offer } from '../../../core/choices/offer.ts';
import { cardLifetimeMs, offer } from '../../../core/choices/offer.ts';
import { notify } from '../../../core/conversations/messages.ts';
import { placeFor } from '../../../core/conversations/sessions.ts';
import { askerAt, isPermitted } from '../../../core/people/access.ts';
import { RETRIABLE_FOR_MS } from '../../../core/runs/end.ts';
import { runningRuns } from '../../../core/runs/store.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { placeOfRow } from '../../../kernel/outbox/place.ts';
import { endGrants } from './lifecycle.ts';
import { mayRunUse } from './policy.ts';
import { policyContextOf } from './policy-context.ts';
import { allGrants, findGrant } from './store.ts';
import { grantTexts } from './texts.ts';
import { timedGrantChoice } from './timed.ts';

const findRunUsingGrant = (gw: Gateway, grant: Grant) =>
  runningRuns(gw).find((run) => mayRunUse(grant, policyContextOf(gw, run)));

type ExtendCard = Pick<Offer<unknown>, 'place' | 'text' | 'summary' | 'openFor' | 'quiet'>;

function offerExtend(gw: Gateway, { workspace, sender, minutes }: Grant, card: ExtendCard) {
  if (sender && !isPermitted(gw, askerAt(card.place, sender), 'operate', workspace)) return;
  // A grant stored by an earlier release has no `minutes`, so send the notice without an Extend button.
  if (!sender || !minutes) return notify(gw, card.place, card.text);
  const options = [{ value: 'open', label: grantTexts[gw.language].extendButton(minutes) }];
  offer(gw, timedGrantChoice, { ...card, principal: sender, options, payload: { workspace, minutes } });
}

export function warnThatGrantEndsSoon(gw: Gateway, id: string) {
  const grant = findGrant(gw, id);
  const leftMs = (grant?.expiresAt ?? 0) - Date.now();
  if (!grant?.channel || leftMs <= 0) return;
  const run = findRunUsingGrant(gw, grant);
  if (!run) return;
  const text = grantTexts[gw.language].timedEndsSoon(grant.workspace, leftMs);
  offerExtend(gw, grant, { place: placeFor(gw, run), text, openFor: leftMs });
}

function endAndOfferExtend(gw: Gateway, grant: Grant, why: 'expired' | 'restart') {
  const { workspace, channel, chat, room = null, thread = null } = grant;
  endGrants(gw, [grant], why);
  if (!channel || !chat) return;
  const text = grantTexts[gw.language].timedEnded(workspace, why);
  const run = findRunUsingGrant(gw, grant);
  // If a task is running, it may soon pause on an unanswered card. So show Extend in that task's thread, and keep the
  // button valid for as long as the task could be resumed.
  const placeAndLifetime = run
    ? { place: placeFor(gw, run), openFor: RETRIABLE_FOR_MS }
    : { place: placeOfRow({ channel, chat, room, thread }), openFor: cardLifetimeMs(gw) };
  offerExtend(gw, grant, { ...placeAndLifetime, text, summary: text, quiet: true });
}

export function expireGrant(gw: Gateway, id: string) {
  const grant = findGrant(gw, id);
  if (grant) endAndOfferExtend(gw, grant, 'expired');
}

export function endTimedGrantsAtRestart(gw: Gateway) {
  for (const grant of allGrants(gw)) if (grant.term === 'timed') endAndOfferExtend(gw, grant, 'restart');
}
