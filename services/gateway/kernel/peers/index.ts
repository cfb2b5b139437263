// The peers module: tracks the processes that connect to the gateway, and handles each of their facts only once.

import { audit } from '../audit/audit.ts';
import type { Module } from '../context.ts';
import { awaitMachines, stopHeartbeats } from './heartbeats.ts';
import { pruneHandledFacts } from './store.ts';

export const peers: Module = {
  requests: {
    'dashboard.exposed': (gw, { type, host, port }) => audit(gw, type, { actor: 'terminal' }, { host, port }),
  },
  onStart: awaitMachines,
  onStop: stopHeartbeats,
  onPrune: pruneHandledFacts,
};
