// The commands that open, list and close trust: /yolo, /lock and /grants in a chat, and `caraka trust` and `caraka
// lock` in a terminal.

import * as z from 'zod/v4';
import { parseMinutes } from '../../../../shared/base/duration.ts';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { CARD_MARK } from '../../../../shared/markdown/mark.ts';
import { lines } from '../../../../shared/markdown/write.ts';
import { areConsentsInForce } from '../../../../shared/schema/trust.ts';
import type { Refusal, RequestOf } from '../../../../shared/wire/messages.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { cardLifetimeMs, offerInReply } from '../../core/choices/offer.ts';
import type { Command } from '../../core/conversations/command.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { isOperator, isOperatorsChat, isReadOnly } from '../../core/people/access.ts';
import { findWorkspace, slugsOf } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import type { ConsentInSession } from './consent.ts';
import { consentsWithSessions, endConsents } from './consent.ts';
import type { Trust } from './store.ts';
import { allTrusts } from './store.ts';
import { approvalTexts } from './texts.ts';
import { closeTrust, MAX_TRUST_MINUTES, openTrust, wasOpenedIn } from './trust.ts';

export const windowChoice = choiceKind({
  name: 'window',
  payload: sealedAs(z.object({ workspace: z.string(), minutes: z.number() })),
  operatorOnly: true,
  decide(gw, { place, payload }, { by, value }) {
    const texts = approvalTexts[gw.language];
    if (value !== 'open') return texts.notOpened;
    openTrust(gw, { ...payload, opener: { place, sender: by.id } });
    return texts.opened(payload.workspace, payload.minutes, by.name);
  },
});

export const yoloCommand: Command = {
  name: 'yolo',
  argument: '<duration>',
  about: { en: 'Let ordinary requests through for a while', id: 'Loloskan permintaan biasa untuk sementara' },
  operatorOnly: true,
  run: inWorkspace((gw, message, argument, currentWorkspace) => {
    const texts = approvalTexts[gw.language];
    const workspace = mainWorkspaceOf(currentWorkspace);
    const minutes = parseMinutes(argument);
    if (isReadOnly(gw, message, message.sender.id)) {
      audit(gw, 'command.refused', { actor: authorOf(message) }, { command: 'yolo', why: 'read-only' });
      return texts.noWindowInReadOnly;
    }
    if (!minutes) return texts.howLong;
    if (minutes > MAX_TRUST_MINUTES) return texts.windowTooLong(MAX_TRUST_MINUTES);
    return offerInReply(gw, windowChoice, message, {
      text: `${CARD_MARK} ${texts.offerWindow(workspace, minutes)}`,
      options: [
        { value: 'open', label: texts.openButton, style: 'good' },
        { value: 'cancel', label: texts.cancelButton, style: 'danger' },
      ],
      payload: { workspace, minutes },
      openFor: cardLifetimeMs(gw),
    });
  }),
};

/**
 * Lists the windows and grants opened in this chat. In the operator's direct chat, also lists those opened from the
 * terminal.
 */
const trustsInChat = (gw: Gateway, place: Place) =>
  allTrusts(gw).filter((trust) => (trust.channel ? wasOpenedIn(trust, place) : isOperatorsChat(gw, place)));

const consentsInChat = (gw: Gateway, { channel, chat }: Place) =>
  consentsWithSessions(gw).filter(
    (consent) => consent.inSession.channel === channel && consent.inSession.chat === chat.id,
  );

const isInOpenSession = (consent: ConsentInSession) => areConsentsInForce(consent.inSession);

/** Lists this chat's windows, grants and consents, one on each line. */
export function describeTrust(gw: Gateway, place: Place) {
  const texts = approvalTexts[gw.language];
  const consents = consentsInChat(gw, place).filter(isInOpenSession);
  return lines(
    ...trustsInChat(gw, place).map((trust) => texts.trustEntry({ ...trust, leftMs: trust.expiresAt - Date.now() })),
    ...new Set(
      consents.map((consent) => texts.consentEntry(consent.agent, mainWorkspaceOf(consent.inSession.workspace))),
    ),
  );
}

export const grantsCommand: Command = {
  name: 'grants',
  about: {
    en: 'List all that lets work through without a card',
    id: 'Lihat semua yang meloloskan pekerjaan tanpa kartu',
  },
  run: (gw, message) => describeTrust(gw, message) || approvalTexts[gw.language].nothingOpen,
};

/** Ends these windows, grants and consents. Returns the reply for the person who ended them. */
function revokeTrustAndConsents(gw: Gateway, trusts: Trust[], consents: ConsentInSession[], actor: string) {
  for (const trust of trusts) closeTrust(gw, trust, 'locked', actor);
  endConsents(gw, consents, actor);
  return approvalTexts[gw.language].locked(trusts.length + consents.filter(isInOpenSession).length);
}

export const lockCommand: Command = {
  name: 'lock',
  about: {
    en: 'End all that lets work through without a card',
    id: 'Akhiri semua yang meloloskan pekerjaan tanpa kartu',
  },
  neverWaits: true,
  run(gw, message) {
    const actor = authorOf(message);
    // Locking is always safe, so the operator's /lock closes every window, grant and consent, in all chats.
    if (isOperator(gw, message.channel, message.sender.id))
      return revokeTrustAndConsents(gw, allTrusts(gw), consentsWithSessions(gw), actor);
    return revokeTrustAndConsents(gw, trustsInChat(gw, message), consentsInChat(gw, message), actor);
  },
};

const refuseUnknownWorkspace = (gw: Gateway, slug: string): Refusal => ({
  refused: true,
  text: approvalTexts[gw.language].noSuchWorkspace(slug, slugsOf(gw.config.workspaces)),
});

export function trustFromTerminal(gw: Gateway, { workspace: slug, minutes, bypass }: RequestOf<'trust'>) {
  const texts = approvalTexts[gw.language];
  const workspace = findWorkspace(gw, slug)?.slug;
  if (!workspace) return refuseUnknownWorkspace(gw, slug);
  if (minutes > MAX_TRUST_MINUTES)
    return { refused: true, text: texts.windowTooLong(MAX_TRUST_MINUTES) } satisfies Refusal;
  openTrust(gw, { workspace, minutes, bypass });
  return { text: texts.openedFromTerminal(workspace, minutes, bypass) };
}

export function lockFromTerminal(gw: Gateway, { workspace: slug }: RequestOf<'lock'>) {
  const targetSlug = findWorkspace(gw, slug)?.slug;
  if (slug && !targetSlug) return refuseUnknownWorkspace(gw, slug);
  const isInTargetWorkspace = ({ workspace }: { workspace: string }) =>
    !targetSlug || mainWorkspaceOf(workspace) === targetSlug;
  const consents = consentsWithSessions(gw).filter((consent) => isInTargetWorkspace(consent.inSession));
  return { text: revokeTrustAndConsents(gw, allTrusts(gw).filter(isInTargetWorkspace), consents, 'terminal') };
}
