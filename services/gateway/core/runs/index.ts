// The runs module: queues each task in its workspace, starts it, and delivers its answer.

import { RUNNER } from '../../../../shared/wire/frames.ts';
import type { Module } from '../../kernel/context.ts';
import { isRunner, machineOfRunner } from '../../kernel/machines/routing.ts';
import { blobsIn } from '../../kernel/store/blob-ids.ts';
import { sessionById } from '../conversations/store.ts';
import { onAttachmentsDownloaded, onVoiceNoteTranscribed } from './attachments.ts';
import { abandonRun, endRunsInForbiddenWorkspaces, pauseAtLimit } from './end.ts';
import { onPreviewOpened, onProgress, refreshPreviews } from './progress.ts';
import { adoptRun, startQueues } from './queue.ts';
import {
  finishRun,
  finishRunWithoutReport,
  onAgentSessionOpened,
  onRouteFallback,
  onRunNotice,
  recoverFromRunnerRestart,
} from './reports.ts';
import { retryChoice } from './retry.ts';
import { isAboutOtherMachine, recordRunnerStopping, unannouncedMachines, warmUpMachine } from './runner.ts';
import { onSteerResult } from './steer.ts';
import { allSealedTasks, forgetTask, pruneRuns } from './store.ts';

export const runs: Module = {
  requests: {
    'session.opened': onAgentSessionOpened,
    'run.adopted': adoptRun,
    'run.fallback': onRouteFallback,
    'run.notice': onRunNotice,
    'run.outOfTime': (gw, { run }) => pauseAtLimit(gw, run, 'time'),
    'run.ended': finishRun,
    'preview.opened': onPreviewOpened,
    goodbye: (gw, _goodbye, peer) => recordRunnerStopping(gw, peer),
  },
  results: {
    fetch: onAttachmentsDownloaded,
    transcribe: onVoiceNoteTranscribed,
    steer: onSteerResult,
    cancel(gw, result, { order }) {
      // A failed cancel means that the runner does not know the run. No `run.ended` will come, so end the run here.
      if (result.type === 'failed') finishRunWithoutReport(gw, order.run, 'cancelled');
    },
  },
  choices: [retryChoice],
  timers: { retry: forgetTask },
  isAboutOtherMachine,
  onSignal: onProgress,
  onRequestFailed(gw, request) {
    if (request.type === 'run.ended') abandonRun(gw, request.run);
  },
  onPeerRestarted(gw, peer) {
    if (isRunner(peer)) recoverFromRunnerRestart(gw, machineOfRunner(peer));
  },
  onPeerConnected(gw, peer, restarted) {
    const machine = machineOfRunner(peer);
    if (machine) unannouncedMachines(gw).add(machine);
    else if (peer === RUNNER) {
      startQueues(gw);
      if (restarted) warmUpMachine(gw, null);
    } else refreshPreviews(gw, (run) => sessionById(gw, run.session).channel === peer);
  },
  onSessionChanged: (gw, session) => refreshPreviews(gw, (run) => run.session === session.id),
  onRoomRebound: endRunsInForbiddenWorkspaces,
  blobsInUse: (gw) => blobsIn(gw, allSealedTasks(gw)),
  onPrune: pruneRuns,
};
