// The runs module: queues each task in its workspace, starts it, and delivers its answer.

import type { Gateway, Module } from '../../kernel/context.ts';
import { isRunner, type Machine, machineOfRunner } from '../../kernel/machines/routing.ts';
import { blobsIn } from '../../kernel/store/blob-ids.ts';
import { sessionById } from '../conversations/store.ts';
import { onAttachmentsDownloaded, onVoiceNoteTranscribed } from './attachments.ts';
import { abandonRun, endRunsInForbiddenWorkspaces, pauseAtLimit } from './end.ts';
import { onPreviewOpened, onProgress, refreshPreviews } from './progress.ts';
import { adoptRun, startNext } from './queue.ts';
import {
  finishRun,
  finishRunWithoutReport,
  onAgentSessionOpened,
  onRouteFallback,
  onRunNotice,
  recoverFromRunnerRestart,
} from './reports.ts';
import { retryChoice } from './retry.ts';
import { isAboutOtherMachine, recordRunnerStopping, warmUpMachine } from './runner.ts';
import { onSteerResult } from './steer.ts';
import { allSealedTasks, forgetTask, pruneRuns, workspacesWithOpenRuns } from './store.ts';

function onRunnerConnected(gw: Gateway, machine: Machine, restarted: boolean) {
  if (restarted) recoverFromRunnerRestart(gw, machine);
  for (const workspace of workspacesWithOpenRuns(gw)) startNext(gw, workspace);
  if (restarted) warmUpMachine(gw, machine);
}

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
  onPeerConnected(gw, peer, restarted) {
    if (isRunner(peer)) onRunnerConnected(gw, machineOfRunner(peer), restarted);
    else refreshPreviews(gw, (run) => sessionById(gw, run.session).channel === peer);
  },
  onSessionChanged: (gw, session) => refreshPreviews(gw, (run) => run.session === session.id),
  onRoomRebound: endRunsInForbiddenWorkspaces,
  blobsInUse: (gw) => blobsIn(gw, allSealedTasks(gw)),
  onPrune: pruneRuns,
};
