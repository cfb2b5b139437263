// Puts the gateway together from its kernel, its core and the given features.

import { addressing } from './core/addressing/index.ts';
import { choices } from './core/choices/index.ts';
import { conversations } from './core/conversations/index.ts';
import { people } from './core/people/index.ts';
import { runs } from './core/runs/index.ts';
import { blobs } from './kernel/blobs/index.ts';
import type { Gateway, Module } from './kernel/context.ts';
import { createGateway } from './kernel/context.ts';
import type { Resources } from './kernel/internals.ts';
import { outbox } from './kernel/outbox/index.ts';
import { peers } from './kernel/peers/index.ts';
import { transact } from './kernel/transactions/transactions.ts';
import { upkeep } from './kernel/upkeep/index.ts';

/**
 * The kernel's and the core's modules, lowest layer first. Hooks are called in this order, before the features' hooks.
 */
const BUILT_IN_MODULES = [upkeep, peers, outbox, blobs, people, conversations, choices, addressing, runs];

export function startGateway(resources: Resources, features: Module[]) {
  const gw = createGateway(resources, [...BUILT_IN_MODULES, ...features]);
  transact(gw, () => {
    for (const module of gw.modules) module.onStart?.(gw);
  });
  return gw;
}

export function stopGateway(gw: Gateway) {
  for (const module of gw.modules) module.onStop?.(gw);
}
