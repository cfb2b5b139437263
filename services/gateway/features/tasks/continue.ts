// /steer sends more text to a running task, and /retry continues one that did not finish.
import { splitWorkspace } from '../../core/addressing/at-name.ts';
import type { Command } from '../../core/conversations/command.ts';
import { attachmentsOf, promptFrom } from '../../core/conversations/incoming.ts';
import { sessionForCommand } from '../../core/runs/lookup.ts';
import { retry } from '../../core/runs/retry.ts';
import { steer } from '../../core/runs/steer.ts';
import { lastRetriableRunOf, runningRuns } from '../../core/runs/store.ts';
import { submitTask } from '../../core/runs/submit.ts';
import { runTexts } from '../../core/runs/texts.ts';
import { taskTexts } from './texts.ts';

export const steerCommand: Command = {
  name: 'steer',
  argument: '<text>',
  about: { en: 'Tell the running agent something', id: 'Beri arahan kepada agen yang sedang bekerja' },
  startsWork: true,
  run(gw, message, text) {
    const session = sessionForCommand(gw, message);
    const run = runningRuns(gw).find((runningRun) => runningRun.session === session?.id);
    const { named: targetWorkspace = run?.workspace, unknown: unknownName } = splitWorkspace(gw, message, text);
    // Only plain text for the running task's workspace can steer it. Anything else, such as a file, is submitted as a
    // new task.
    if (!run || attachmentsOf(message).length || unknownName || targetWorkspace !== run.workspace)
      return submitTask(gw, { ...message, text, joined: true });
    if (run.sender !== message.sender.id) return taskTexts[gw.language].notYourTask;
    return steer(gw, run, promptFrom(message, text));
  },
};

export const retryCommand: Command = {
  name: 'retry',
  about: { en: 'Continue the last task that did not finish', id: 'Lanjutkan tugas terakhir yang tidak selesai' },
  startsWork: true,
  run(gw, message) {
    const run = lastRetriableRunOf(gw, sessionForCommand(gw, message)?.id);
    if (run && run.sender !== message.sender.id) return taskTexts[gw.language].notYourTask;
    return retry(gw, run) ? undefined : runTexts[gw.language].nothingToRetry;
  },
};
