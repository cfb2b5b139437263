// A task that has waited long for its machine may no longer be wanted, so its sender confirms it before it runs.
import { code, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import { withdraw } from '../../core/choices/close.ts';
import { choiceKind, NoPayload } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { openChoicesOfRun } from '../../core/choices/store.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { showSessionState } from '../../core/conversations/threads.ts';
import { dropRun } from '../../core/runs/end.ts';
import { isRunning, promptOf } from '../../core/runs/lookup.ts';
import { startNext } from '../../core/runs/queue.ts';
import { allOpenRuns, findRun, type Run, taskOf, updateRun } from '../../core/runs/store.ts';
import { runTexts } from '../../core/runs/texts.ts';
import type { Gateway } from '../../kernel/context.ts';
import { STALE_AFTER_MS } from '../../kernel/time.ts';
import { machineTexts } from './texts.ts';

function settleOldTask(gw: Gateway, runId: string | null, isWanted: boolean) {
  const run = findRun(gw, runId);
  if (run?.pauseReason !== 'offline' || run.endedAt) return runTexts[gw.language].alreadyEnded;
  updateRun(gw, run.id, { pauseReason: null });
  if (!isWanted) {
    dropRun(gw, { ...run, pauseReason: null });
    return machineTexts[gw.language].dropped;
  }
  startNext(gw, run.workspace);
  showSessionState(gw, run.session);
  return machineTexts[gw.language].confirmed;
}

export const oldTaskChoice = choiceKind({
  name: 'oldTask',
  payload: NoPayload,
  decide: (gw, { run }, { value }) => settleOldTask(gw, run, value === 'run'),
  expire: (gw, { run }) => settleOldTask(gw, run, false),
});

export function confirmOldTasks(gw: Gateway, machine: string, offlineSince: number) {
  const texts = machineTexts[gw.language];
  const isOld = (run: Run) => Date.now() - Math.max(run.createdAt, offlineSince) > STALE_AFTER_MS;
  // A task that is held or paused waits for a person's word or a limit's end, and not for its machine.
  const waitedForMachine = (run: Run) => run.machine === machine && !isRunning(run) && !run.held && !run.pauseReason;
  for (const run of allOpenRuns(gw).filter(waitedForMachine).filter(isOld)) {
    const summary = md`**${run.workspace}** · ${code(shorten(gw.scrub(promptOf(taskOf(gw, run))), 40) || '📎')}`;
    updateRun(gw, run.id, { pauseReason: 'offline' });
    offer(gw, oldTaskChoice, {
      place: placeFor(gw, run),
      principal: run.sender,
      run: run.id,
      text: paragraphs(texts.stillWanted(machine, Date.now() - run.createdAt), summary),
      summary,
      options: [
        { value: 'run', label: texts.runButton, style: 'good' },
        { value: 'drop', label: texts.dropButton, style: 'danger' },
      ],
      payload: null,
    });
    showSessionState(gw, run.session);
  }
}

export function withdrawOldTaskCard(gw: Gateway, run: Run) {
  if (run.pauseReason !== 'offline') return;
  for (const choice of openChoicesOfRun(gw, run.id)) withdraw(gw, choice, machineTexts[gw.language].dropped);
}
