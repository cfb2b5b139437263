// The runs module: queues each task in its workspace, starts it, and delivers its answer.

import { RUNNER } from '../../../../shared/wire/frames.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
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
import { recordRunnerStopping, warmUp } from './runner.ts';
import { onSteerResult } from './steer.ts';
import { allSealedTasks, forgetTask, pruneRuns, workspacesWithOpenRuns } from './store.ts';

function onRunnerConnected(gw: Gateway, restarted: boolean) {
  if (restarted) recoverFromRunnerRestart(gw);
  for (const workspace of workspacesWithOpenRuns(gw)) startNext(gw, workspace);
  if (restarted) warmUp(gw);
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
    goodbye: recordRunnerStopping,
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
  onSignal: onProgress,
  onRequestFailed(gw, request) {
    if (request.type === 'run.ended') abandonRun(gw, request.run);
  },
  onPeerConnected(gw, peer, restarted) {
    if (peer === RUNNER) onRunnerConnected(gw, restarted);
    else refreshPreviews(gw, (run) => sessionById(gw, run.session).channel === peer);
  },
  onSessionChanged: (gw, session) => refreshPreviews(gw, (run) => run.session === session.id),
  onRoomRebound: endRunsInForbiddenWorkspaces,
  blobsInUse: (gw) => blobsIn(gw, allSealedTasks(gw)),
  onPrune: pruneRuns,
};
