// Asks the sender to confirm a task whose message arrived late, before the task runs.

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
import { STALE_AFTER_MS } from '../../kernel/time.ts';
import { intakeTexts } from './texts.ts';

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
 * Asks the sender to confirm a message that is old (for example, after the machine slept) or that was sent before a
 * backup was restored. Returns true if it asked.
 */
export function confirmIfStale(
  gw: Gateway,
  message: Incoming,
  { named: namedWorkspace, rest: taskText }: AddressedText,
) {
  const texts = intakeTexts[gw.language];
  const ageMs = Date.now() - message.sentAt;
  const isFromBeforeRestore = message.sentAt <= restoredAt(gw);
  if (message.cleared || (ageMs <= STALE_AFTER_MS && !isFromBeforeRestore)) return false;
  if (!taskText && !hasMoreThanText(message)) return false;
  if (namedWorkspace) pickWorkspace(gw, message, namedWorkspace);
  // Store the workspace with the card. A later message may switch the chat to another one before the card is answered.
  const intendedWorkspace = namedWorkspace ?? workspaceAt(gw, message);
  const excerpt = code(shorten(gw.scrub(taskText), 40) || '📎');
  const summary = intendedWorkspace ? md`**${intendedWorkspace}** · ${excerpt}` : md`${excerpt}`;
  offerInReply(gw, staleChoice, message, {
    text: paragraphs(texts.stale(ageMs), summary, isFromBeforeRestore && texts.beforeRestore),
    summary,
    options: [
      { value: 'run', label: texts.runButton, style: 'good' },
      { value: 'drop', label: texts.dropButton, style: 'danger' },
    ],
    payload: { ...message, meantFor: intendedWorkspace },
  });
  return true;
}
