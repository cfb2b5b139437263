import type { Dialog } from '../../shared/cli-kit/dialog.ts';
import type { Setup } from '../../shared/cli-kit/step.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import type { Config } from '../../shared/config/schema.ts';

export interface Finding {
  status: 'ok' | 'warn' | 'fail' | 'fixed';
  /** What was found and, unless it is ok, what to do. */
  message: string;
  /** What `--fix` runs. Given only if the repair loses nothing and needs no decision from the user. */
  repair?(): void;
}

export type Report = Record<'ok' | 'warn' | 'fail', (message: string, repair?: () => void) => void>;

/** One check of `caraka doctor`. It must only report, never change anything. A thrown error counts as a failure. */
export type Check<CheckContext = Context> = (context: CheckContext, report: Report) => unknown;
export type ContextWithConfig = Context & { config: Config };

/** Lets a step of set-up run as a check: every question gets its default answer, and its results go to the report. */
export function asSetup(context: Context, report: Report, config: Config, flags = {}): Setup {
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
