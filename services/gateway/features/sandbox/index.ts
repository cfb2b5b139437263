// The sandbox feature shows whether a workspace's sandbox is on and working, and lets the operator switch it.

import * as z from 'zod/v4';
import { failureTextOf } from '../../core/conversations/messages.ts';
import { warmUp } from '../../core/runs/runner.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import { dropOutdatedSandboxSwitches } from '../../core/workspaces/sandbox.ts';
import type { Module } from '../../kernel/context.ts';
import { CommandCheckMemo, sandboxCommand, showSandboxCheckResult } from './command.ts';
import { checkSandboxBeforeOffer, OfferCheckMemo, offerSandbox, recordSandboxOfferIfSent } from './offer.ts';
import { sandboxSwitchChoice } from './switch.ts';
import { reportUnconfinedRun } from './unconfined.ts';

const CheckMemo = z.union([CommandCheckMemo, OfferCheckMemo]);

export const sandbox: Module = {
  commands: [sandboxCommand],
  choices: [sandboxSwitchChoice],
  requests: { 'run.unconfined': reportUnconfinedRun },
  results: {
    send: recordSandboxOfferIfSent,
    'sandbox.check'(gw, result, { order: { workspace }, place, memo }) {
      if (!place) return;
      const checkMemo = CheckMemo.parse(memo);
      const problem = result.type === 'sandbox' ? result.problem : failureTextOf(gw, result);
      if (checkMemo.for === 'command') showSandboxCheckResult(gw, { ...checkMemo, workspace, place }, problem);
      else if (!problem) offerSandbox(gw, workspace, place, checkMemo.operator);
    },
  },
  onStart: dropOutdatedSandboxSwitches,
  onConfigChanged: dropOutdatedSandboxSwitches,
  onRunEnded: checkSandboxBeforeOffer,
  onSandboxSwitched(gw, slug) {
    // The agent must restart for the sandbox setting to apply. Restart it now, unless the workspace has tasks.
    if (!openRunsIn(gw, slug).length) warmUp(gw, slug);
  },
};
