// A task that arrives late is confirmed before it runs.

import { code, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { AddressedText } from '../../core/addressing/at-name.ts';
import { resubmit } from '../../core/addressing/resubmit.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import { pickWorkspace } from '../../core/conversations/chats.ts';
import { hasMoreThanText, Incoming } from '../../core/conversations/incoming.ts';
import { workspaceAt } from '../../core/conversations/routing.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { restoredAt } from '../../kernel/store/store.ts';
import { MINUTE } from '../../kernel/time.ts';
import { intakeTexts } from './texts.ts';

const STALE_AFTER_MS = 15 * MINUTE;

export const staleChoice = choiceKind({
  name: 'stale',
  payload: sealedAs(Incoming),
  decide(gw, { payload: message }, { value }) {
    const texts = intakeTexts[gw.language];
    if (value !== 'run') return texts.staleDropped;
    resubmit(gw, message);
    return texts.staleRun;
  },
});

/**
 * Asks for confirmation if the message is old, as after the machine slept, or predates a restore. Returns whether it
 * asked.
 */
export function confirmIfStale(
  gw: Gateway,
  message: Incoming,
  { named: namedWorkspace, rest: taskText }: AddressedText,
) {
  const texts = intakeTexts[gw.language];
  const ageMs = Date.now() - message.sentAt;
  const mayHaveRun = message.sentAt <= restoredAt(gw);
  if (message.cleared || (ageMs <= STALE_AFTER_MS && !mayHaveRun)) return false;
  if (!taskText && !hasMoreThanText(message)) return false;
  if (namedWorkspace) pickWorkspace(gw, message, namedWorkspace);
  // Remember the workspace now, since later messages may pick another before this card is answered.
  const intendedWorkspace = namedWorkspace ?? workspaceAt(gw, message);
  const excerpt = code(shorten(gw.scrub(taskText), 40) || '📎');
  const summary = intendedWorkspace ? md`**${intendedWorkspace}** · ${excerpt}` : md`${excerpt}`;
  offerInReply(gw, staleChoice, message, {
    text: paragraphs(texts.stale(ageMs), summary, mayHaveRun && texts.beforeRestore),
    summary,
    options: [
      { value: 'run', label: texts.runButton, style: 'good' },
      { value: 'drop', label: texts.dropButton, style: 'danger' },
    ],
    payload: { ...message, meantFor: intendedWorkspace },
  });
  return true;
}
