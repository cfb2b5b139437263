// The sandbox feature shows whether a workspace's sandbox is on and working, and lets the operator switch it.

import * as z from 'zod/v4';
import { failureTextOf } from '../../core/conversations/messages.ts';
import { warmUp } from '../../core/runs/runner.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import { dropOutdatedSandboxSwitches } from '../../core/workspaces/sandbox.ts';
import type { Module } from '../../kernel/context.ts';
import { CommandCheck, sandboxCommand, showCheckedState } from './command.ts';
import { checkBeforeOffer, noteDeliveredOffer, OfferCheck, offerSandbox } from './offer.ts';
import { switchChoice } from './switch.ts';
import { reportUnconfinedRun } from './unconfined.ts';

const CheckMemo = z.union([CommandCheck, OfferCheck]);

export const sandbox: Module = {
  commands: [sandboxCommand],
  choices: [switchChoice],
  requests: { 'run.unconfined': reportUnconfinedRun },
  results: {
    send: noteDeliveredOffer,
    'sandbox.check'(gw, result, { order: { workspace }, place, memo }) {
      if (!place) return;
      const check = CheckMemo.parse(memo);
      const problem = result.type === 'sandbox' ? result.problem : failureTextOf(gw, result);
      if (check.for === 'command') showCheckedState(gw, { ...check, workspace, place }, problem);
      else if (!problem) offerSandbox(gw, workspace, place);
    },
  },
  onStart: dropOutdatedSandboxSwitches,
  onRunEnded: checkBeforeOffer,
  onSandboxSwitched(gw, slug) {
    // The new setting needs a new agent. Start it now, unless a task is using the old one.
    if (!openRunsIn(gw, slug).length) warmUp(gw, slug);
  },
};
