import { lines, md, paragraphs } from '../../../../shared/markdown/write.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import { choiceKind, NoPayload } from '../../core/choices/kind.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import type { Command } from '../../core/conversations/command.ts';
import { titleFrom } from '../../core/conversations/sessions.ts';
import type { Asker } from '../../core/people/access.ts';
import { askerAt, isPermitted } from '../../core/people/access.ts';
import { dropRun } from '../../core/runs/end.ts';
import { isRunFromChat, isRunning, promptOf } from '../../core/runs/lookup.ts';
import type { Run } from '../../core/runs/store.ts';
import { findRun, openRunsIn, shownStateOf, taskOf } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { taskTexts } from './texts.ts';

const MAX_LISTED_TASKS = 20;

/** Returns the "⏸ …" suffix for a task in /queue that a pause keeps from starting, or else an empty string. */
function pauseNoteFor(gw: Gateway, run: Run) {
  const state = shownStateOf(gw, run.id);
  if (state !== 'held' && state !== 'parked') return '';
  return ` · ⏸ ${taskTexts[gw.language].waitsFor[run.pauseReason === 'usage' || run.pauseReason === 'offline' ? run.pauseReason : state]}`;
}

/** Whether the asker may remove a task that was sent in their chat. */
const mayRemove = (gw: Gateway, asker: Asker, run: Run) =>
  run.sender === asker.sender?.id || isPermitted(gw, asker, 'operate', run.workspace);

/** The /queue card, which removes a waiting task. Each option's value is a run's id. */
export const unqueueChoice = choiceKind({
  name: 'unqueue',
  payload: NoPayload,
  decide(gw, { place, principal }, { value }) {
    const texts = taskTexts[gw.language];
    const run = findRun(gw, value);
    if (!run || run.endedAt || isRunning(run)) return texts.noLongerWaiting;
    if (!mayRemove(gw, askerAt(place, principal), run)) return texts.notYourTask;
    dropRun(gw, run);
    return texts.unqueued;
  },
});

export const queueCommand: Command = {
  name: 'queue',
  about: { en: 'List the waiting tasks, and remove one', id: 'Lihat antrean tugas, dan hapus salah satu' },
  run: inWorkspace((gw, message, _argument, workspace) => {
    const texts = taskTexts[gw.language];

    const waitingRuns = openRunsIn(gw, workspace).filter((run) => !isRunning(run));
    if (!waitingRuns.length) return texts.queueEmpty(workspace);
    const listedRuns = waitingRuns
      .slice(0, MAX_LISTED_TASKS)
      .map((run, index) => ({ run, position: index + 1, isFromThisChat: isRunFromChat(gw, run, message) }));
    // Another chat's tasks show only their position in the queue, and not their text.
    const rows = listedRuns.map(({ run, position, isFromThisChat }) => {
      const title = isFromThisChat
        ? titleFrom(gw, promptOf({ ...taskOf(gw, run), preface: undefined }))
        : texts.fromElsewhere;
      return md`${position}. ${title || '📎'}` + pauseNoteFor(gw, run);
    });
    const text = paragraphs(texts.queueOf(workspace, waitingRuns.length), lines(...rows));
    const options = listedRuns
      .filter(({ run, isFromThisChat }) => isFromThisChat && mayRemove(gw, message, run))
      .map(({ run, position }) => ({ value: run.id, label: texts.removeButton(position) }));
    if (!options.length) return text;
    return offerInReply(gw, unqueueChoice, message, { text, options, payload: null, quiet: true });
  }),
};
