import { actorOf } from '../../../../shared/base/actor.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { orderOutOfSequence } from '../../core/conversations/messages.ts';
import { conversationTexts } from '../../core/conversations/texts.ts';
import { mayControlRun } from '../../core/runs/control.ts';
import { stopRun } from '../../core/runs/end.ts';
import { isRunning, subjectOf } from '../../core/runs/lookup.ts';
import { runOfStopButton } from '../../core/runs/stop-button.ts';
import { runTexts } from '../../core/runs/texts.ts';
import { audit, auditRateLimited } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';

/** Handles a tap on a run's Stop button. Returns undefined if the tap is on another button. */
export function stopByTap(gw: Gateway, { chat, sender, data, message: messageId }: RequestOf<'tap'>, channel: string) {
  const texts = runTexts[gw.language];
  const run = runOfStopButton(gw, channel, chat.id, data);
  if (!run) return undefined;
  if (!mayControlRun(gw, { channel, chat, sender }, run)) {
    const actor = actorOf(channel, sender.id);
    auditRateLimited(gw, 'command.refused', { ...subjectOf(run), actor }, { command: 'stop', why: 'not their work' });
    return { refused: true, text: conversationTexts[gw.language].notYourWork } as const;
  }
  // If the tapped message is not the run's current preview, it is a leftover whose id was lost in a crash. Remove it.
  if (messageId && messageId !== run.preview)
    orderOutOfSequence(gw, { channel, chat }, { type: 'remove', to: { chat }, message: messageId });
  if (!isRunning(run)) return { text: texts.alreadyEnded };
  audit(gw, 'run.stop', { ...subjectOf(run), actor: actorOf(channel, sender.id) });
  stopRun(gw, run, 'cancelled');
  return { text: texts.stopping };
}
