import type { Dialog } from '../../shared/cli-kit/dialog.ts';
import type { Setup } from '../../shared/cli-kit/step.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import type { Config } from '../../shared/config/schema.ts';

export interface CheckFinding {
  status: 'ok' | 'warn' | 'fail' | 'fixed';
  /** The text that the user sees: what the check found and, for a warning or failure, how to fix it. */
  message: string;
  /** The repair that `caraka doctor --fix` runs. Set it only if the repair loses no data and needs no user decision. */
  repair?(): void;
}

export type Report = Record<'ok' | 'warn' | 'fail', (message: string, repair?: () => void) => void>;

/** One check of `caraka doctor`. It must only report, never change anything. A thrown error counts as a failure. */
export type Check<CheckContext = Context> = (context: CheckContext, report: Report) => unknown;
export type ContextWithConfig = Context & { config: Config };

/**
 * Builds a `Setup` with which `caraka doctor` can run a step of `caraka init` as a check. Every question gets its
 * default answer, and the step's messages go to `report`.
 */
export function createNonInteractiveSetup(context: Context, report: Report, config: Config, flags = {}): Setup {
  const dialog: Dialog = {
    interactive: false,
    done: report.ok,
    warn: report.warn,
    say() {},
    show() {},
    confirm: async (_, { otherwise = false } = {}) => otherwise,
    choose: async (_, _choices, otherwise) => otherwise,
    ask: async (_, accept, { otherwise = '' } = {}) => accept(otherwise),
    wait: (_, work) => work(AbortSignal.timeout(NETWORK_TIMEOUT_MS)),
  };
  return { ...context, config, flags, dialog, isNew: false };
}

export const NETWORK_TIMEOUT_MS = 10_000;
