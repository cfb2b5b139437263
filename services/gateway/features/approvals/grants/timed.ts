// Timed grants, which let a workspace's ordinary requests through: /yolo in a chat, and `caraka trust` in a terminal.

import * as z from 'zod/v4';
import { parseMinutes } from '../../../../../shared/base/duration.ts';
import { mainWorkspaceOf } from '../../../../../shared/base/forks.ts';
import { CARD_MARK } from '../../../../../shared/markdown/mark.ts';
import type { Grant } from '../../../../../shared/schema/grants.ts';
import type { Refusal, RequestOf } from '../../../../../shared/wire/messages.ts';
import { inWorkspace } from '../../../core/addressing/which-workspace.ts';
import { choiceKind } from '../../../core/choices/kind.ts';
import { cardLifetimeMs, offer, offerInReply } from '../../../core/choices/offer.ts';
import type { Command } from '../../../core/conversations/command.ts';
import { authorOf } from '../../../core/conversations/incoming.ts';
import { notify } from '../../../core/conversations/messages.ts';
import { isReadOnly } from '../../../core/people/access.ts';
import { findWorkspace, mayUse, slugsOf } from '../../../core/workspaces/workspaces.ts';
import { audit } from '../../../kernel/audit/audit.ts';
import type { Gateway } from '../../../kernel/context.ts';
import { placeOfRow } from '../../../kernel/outbox/place.ts';
import { sealedAs } from '../../../kernel/store/sealed.ts';
import { MINUTE } from '../../../kernel/time.ts';
import { setTimer } from '../../../kernel/timers/timers.ts';
import { addGrant, endGrants, madeBy } from './lifecycle.ts';
import { allGrants, findGrant } from './store.ts';
import { grantTexts } from './texts.ts';

const MAX_MINUTES = 60;

const TimedOffer = z.object({ workspace: z.string(), minutes: z.number() });
type TimedOffer = z.infer<typeof TimedOffer>;

function addTimedGrant(gw: Gateway, fields: TimedOffer & Pick<Grant, 'scope'>) {
  const expiresAt = Math.ceil(Date.now() + fields.minutes * MINUTE);
  const { id } = addGrant(gw, { ...fields, term: 'timed', value: '', expiresAt });
  setTimer(gw, 'grant', id, expiresAt);
}

/** The card of /yolo, and the card that offers Extend. */
export const timedGrantChoice = choiceKind({
  name: 'window',
  payload: sealedAs(TimedOffer),
  operatorOnly: true,
  decide(gw, { place, payload }, { by, value }) {
    const texts = grantTexts[gw.language];
    if (value !== 'open' || !mayUse(gw, place, payload.workspace)) return texts.notGranted;
    if (isReadOnly(gw, place, by.id)) return texts.noGrantInReadOnly;
    addTimedGrant(gw, { ...payload, scope: 'ordinary', ...madeBy(by.id, place) });
    return texts.timedGranted(payload.workspace, payload.minutes, by.name);
  },
});

export const yoloCommand: Command = {
  name: 'yolo',
  argument: '<duration>',
  about: { en: 'Grant ordinary work for a while', id: 'Izinkan pekerjaan biasa untuk sementara' },
  operatorOnly: true,
  run: inWorkspace((gw, message, argument, currentWorkspace) => {
    const texts = grantTexts[gw.language];
    const workspace = mainWorkspaceOf(currentWorkspace);
    const minutes = parseMinutes(argument);
    if (isReadOnly(gw, message, message.sender.id)) {
      audit(gw, 'command.refused', { actor: authorOf(message) }, { command: 'yolo', why: 'read-only' });
      return texts.noGrantInReadOnly;
    }
    if (!minutes) return texts.howLong;
    if (minutes > MAX_MINUTES) return texts.tooLong(MAX_MINUTES);
    return offerInReply(gw, timedGrantChoice, message, {
      text: `${CARD_MARK} ${texts.offerTimed(workspace, minutes)}`,
      options: [
        { value: 'open', label: texts.grantButton, style: 'good' },
        { value: 'cancel', label: texts.cancelButton, style: 'danger' },
      ],
      payload: { workspace, minutes },
      openFor: cardLifetimeMs(gw),
    });
  }),
};

export const refuseUnknownWorkspace = (gw: Gateway, slug: string): Refusal => ({
  refused: true,
  text: grantTexts[gw.language].noSuchWorkspace(slug, slugsOf(gw.config.workspaces)),
});

export function grantFromTerminal(gw: Gateway, { workspace: slug, minutes, bypass }: RequestOf<'trust'>) {
  const texts = grantTexts[gw.language];
  const workspace = findWorkspace(gw, slug)?.slug;
  if (!workspace) return refuseUnknownWorkspace(gw, slug);
  if (minutes > MAX_MINUTES) return { refused: true, text: texts.tooLong(MAX_MINUTES) } satisfies Refusal;
  addTimedGrant(gw, { workspace, minutes, scope: bypass ? 'bypass' : 'ordinary' });
  return { text: texts.grantedFromTerminal(workspace, minutes, bypass) };
}

/** Ends a timed grant that nobody asked to end. If it was made in a chat, says so there and offers Extend. */
function endAndOfferExtend(gw: Gateway, grant: Grant, why: 'expired' | 'restart') {
  const texts = grantTexts[gw.language];
  const { workspace, channel, chat, room = null, thread = null, sender, minutes } = grant;
  endGrants(gw, [grant], why);
  if (!channel || !chat || !sender) return;
  const place = placeOfRow({ channel, chat, room, thread });
  const text = texts.timedEnded(workspace, why);
  // A grant that release 1.0.0 stored has no length to repeat.
  if (!minutes) return notify(gw, place, text);
  offer(gw, timedGrantChoice, {
    place,
    principal: sender,
    text,
    summary: text,
    options: [{ value: 'open', label: texts.extendButton(minutes) }],
    payload: { workspace, minutes },
    openFor: cardLifetimeMs(gw),
    quiet: true,
  });
}

export function expireGrant(gw: Gateway, id: string) {
  const grant = findGrant(gw, id);
  if (grant) endAndOfferExtend(gw, grant, 'expired');
}

export function endTimedGrantsAtRestart(gw: Gateway) {
  for (const grant of allGrants(gw)) if (grant.term === 'timed') endAndOfferExtend(gw, grant, 'restart');
}
