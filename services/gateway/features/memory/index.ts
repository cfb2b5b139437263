// Memory: a person's notes and earlier tasks, recalled for the tasks that they bear on.

import type { Module } from '../../kernel/context.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { forgetCommand, memoryCommand, rememberCommand } from './commands.ts';
import { eraseOldObservations, wipeWriteAheadLog } from './erase.ts';
import { indexObservation, observe } from './observe.ts';
import { continueWithoutServer, onRecalled, recall, serverPicks, waitForServer } from './recall.ts';
import { auditDegraded, copyNextItem, onItemCopied, orderServer } from './server.ts';
import { clearSeenItems, moveItems, takeLegacyJobs } from './store.ts';

export const memory: Module = {
  commands: [rememberCommand, forgetCommand, memoryCommand],
  requests: { 'memory.degraded': (gw, { step, why }) => auditDegraded(gw, step, why) },
  results: {
    'memory.store': onItemCopied,
    'memory.erase'(gw, result, { order }) {
      // A failed erasure goes to the back of its lane, so that it blocks no other.
      if (result.type === 'failed') orderServer(gw, order);
    },
    'memory.recall': onRecalled,
    'memory.used'(gw, result) {
      if (result.type === 'failed') auditDegraded(gw, 'report', result.text);
    },
  },
  timers: {
    recall: (gw, run) => continueWithoutServer(gw, run),
    observe: indexObservation,
    memory: eraseOldObservations,
    wipe: wipeWriteAheadLog,
  },
  startGate: waitForServer,
  onRunStarting: (gw, run, agent) => ({ context: recall(gw, run, agent) }),
  onRunEnded(gw, run, state, report) {
    serverPicks(gw).delete(run.id);
    if (report && state === 'done') observe(gw, run, report);
  },
  onAgentContextLost: clearSeenItems,
  onChatMoved: moveItems,
  onStart(gw) {
    for (const order of takeLegacyJobs(gw)) orderServer(gw, order);
    // Copy any items that the memory server lacks, as when it was configured after they were stored.
    copyNextItem(gw);
  },
  onPrune: (gw) => setTimer(gw, 'memory', '', Date.now()),
};
