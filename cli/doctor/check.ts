import type { Config } from '../../shared/config/schema.ts';
import type { Dialog } from '../../shared/cli-kit/dialog.ts';
import type { Setup } from '../../shared/cli-kit/step.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';

export interface Finding {
  status: 'ok' | 'warn' | 'fail' | 'fixed';
  /** What was found and, unless it is ok, what to do. */
  message: string;
  /** Only for a repair that loses nothing and needs no choice. */
  repair?(): void;
}

export type Report = Record<'ok' | 'warn' | 'fail', (message: string, repair?: () => void) => void>;

/** A check only reads. What it throws is one more failure. */
export type Check<Given = Context> = (given: Given, report: Report) => unknown;
export type Configured = Context & { config: Config };

/** Lets a step of set-up serve as a check: it gets no answer but the default, and what it says is reported. */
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
    wait: (_, work) => work(AbortSignal.timeout(NETWORK_MS)),
  };
  return { ...context, config, flags, dialog, isNew: false };
}

export const NETWORK_MS = 10_000;
