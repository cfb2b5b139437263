// Peers: the other processes, their frames, and the record that keeps a fact from being handled twice.

import { audit } from '../audit/audit.ts';
import type { Module } from '../context.ts';
import { pruneHandledFacts } from './store.ts';

export const peers: Module = {
  requests: {
    'dashboard.exposed': (gw, { type, host, port }) => audit(gw, type, { actor: 'terminal' }, { host, port }),
  },
  onPrune: pruneHandledFacts,
};
