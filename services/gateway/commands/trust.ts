import { parseMinutes } from '../../../shared/duration.ts';
import { mainOf } from '../../../shared/forks.ts';
import { CARD_MARK } from '../../../shared/markdown/mark.ts';
import { lines } from '../../../shared/markdown/write.ts';
import { trustTexts } from '../../../shared/texts/trust.ts';
import { allConsents } from '../approvals/consents.ts';
import { lockAll, MOST_MINUTES, openTrust, openTrusts } from '../approvals/trust.ts';
import { audit, authorOf } from '../audit/audit.ts';
import { type ChoiceKind, offerInReply } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { isOperator, isReadOnly } from '../intake/access.ts';
import type { Incoming } from '../intake/message.ts';
import { MINUTE } from '../store/timers.ts';
import { type Handler, inWorkspace } from './command.ts';

export const windowChoice: ChoiceKind<{ workspace: string; minutes: number }> = {
  name: 'window',
  operatorOnly: true,
  decide(gw, { place, payload }, { by, value }) {
    const texts = trustTexts[gw.language];
    if (value !== 'open') return texts.notOpened;
    openTrust(gw, { ...payload, opener: { place, sender: by.id } });
    return texts.opened(payload.workspace, payload.minutes, by.name);
  },
};

export const offerWindow = inWorkspace((gw, message, argument, here) => {
  const workspace = mainOf(here);
  const texts = trustTexts[gw.language];
  const { channel, chat, sender } = message;
  const minutes = parseMinutes(argument);
  if (isReadOnly(gw, channel, chat.id, sender.id)) {
    audit(gw, 'command.refused', { actor: authorOf(message) }, { command: 'yolo', why: 'read-only' });
    return texts.readOnly;
  }
  if (!minutes) return texts.howLong;
  if (minutes > MOST_MINUTES) return texts.tooLong(MOST_MINUTES);
  return offerInReply(gw, windowChoice, message, {
    text: `${CARD_MARK} ${texts.offer(workspace, minutes)}`,
    options: [
      { value: 'open', label: texts.openButton, style: 'good' },
      { value: 'cancel', label: texts.cancelButton, style: 'danger' },
    ],
    payload: { workspace, minutes },
    openFor: gw.config.limits.cardMinutes * MINUTE,
  });
});

/** A chat sees its own, and the operator's direct chat those from the terminal too. */
const trustsAt = (gw: Gateway, { channel, chat, sender }: Incoming) =>
  openTrusts(gw).filter((trust) =>
    trust.channel
      ? trust.channel === channel && trust.chat === chat.id
      : !chat.room && isOperator(gw, channel, sender.id),
  );

const consentsAt = (gw: Gateway, { channel, chat }: Incoming) =>
  allConsents(gw).filter((consent) => consent.channel === channel && consent.chat === chat.id);

export function describeTrust(gw: Gateway, message: Incoming) {
  const texts = trustTexts[gw.language];
  const consents = consentsAt(gw, message).filter(({ closedAt }) => !closedAt);
  return lines(
    ...trustsAt(gw, message).map((trust) => texts.entry({ ...trust, leftMs: trust.expiresAt - Date.now() })),
    ...new Set(consents.map(({ agent, workspace }) => texts.consentEntry(agent, mainOf(workspace)))),
  );
}

export const listGrants: Handler = (gw, message) => describeTrust(gw, message) || trustTexts[gw.language].none;

/** Locking is always safe, so the operator's closes everything, wherever it was opened. */
export const lock: Handler = (gw, message) => {
  const { channel, sender } = message;
  const actor = authorOf(message);
  if (isOperator(gw, channel, sender.id)) return lockAll(gw, openTrusts(gw), allConsents(gw), actor);
  return lockAll(gw, trustsAt(gw, message), consentsAt(gw, message), actor);
};
