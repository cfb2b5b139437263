// The memory feature stores a person's notes and finished tasks, and adds the relevant ones to the prompt of a new
// task.

import type { Module } from '../../kernel/context.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { forgetCommand, memoryCommand, rememberCommand } from './commands.ts';
import { eraseOldObservations, wipeWriteAheadLog } from './erase.ts';
import { indexObservation, saveFinishedTurn } from './observe.ts';
import {
  continueWithoutServer,
  onServerSearchResult,
  recall,
  serverResultsByRun,
  waitForMemoryServer,
} from './recall.ts';
import { auditMemoryFailure, copyNextItem, onItemCopied, orderMemoryServer } from './server.ts';
import { clearSeenItems, moveItems, takeLegacyJobs } from './store.ts';

export const memory: Module = {
  commands: [rememberCommand, forgetCommand, memoryCommand],
  requests: { 'memory.degraded': (gw, { step, why }) => auditMemoryFailure(gw, step, why) },
  results: {
    'memory.store': onItemCopied,
    'memory.erase'(gw, result, { order }) {
      // Retry a failed erasure by queueing it again at the back, so that it does not block other erasures.
      if (result.type === 'failed') orderMemoryServer(gw, order);
    },
    'memory.recall': onServerSearchResult,
    'memory.used'(gw, result) {
      if (result.type === 'failed') auditMemoryFailure(gw, 'report', result.text);
    },
  },
  timers: {
    recall: (gw, run) => continueWithoutServer(gw, run),
    observe: indexObservation,
    memory: eraseOldObservations,
    wipe: wipeWriteAheadLog,
  },
  startGate: waitForMemoryServer,
  onRunStarting: (gw, run, agent) => ({ context: recall(gw, run, agent) }),
  onRunEnded(gw, run, state, report) {
    serverResultsByRun(gw).delete(run.id);
    if (report && state === 'done') saveFinishedTurn(gw, run, report);
  },
  onAgentContextLost: clearSeenItems,
  onChatMoved: moveItems,
  onStart(gw) {
    for (const order of takeLegacyJobs(gw)) orderMemoryServer(gw, order);
    // Copy any items that the memory server lacks, as when it was configured after they were stored.
    copyNextItem(gw);
  },
  onConfigChanged(gw, before) {
    if (before.memory.provider !== gw.config.memory.provider) copyNextItem(gw);
  },
  onPrune: (gw) => setTimer(gw, 'memory', '', Date.now()),
};
