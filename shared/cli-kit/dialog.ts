// A command's dialog with the user: interactive prompts in a terminal, and plain output with default answers elsewhere.
import * as clack from '@clack/prompts';
import { wrapAnsi } from 'fast-wrap-ansi';
import type { Language } from '../base/catalogue.ts';
import { SetupError } from '../base/errors.ts';
import { initTexts } from './init-texts.ts';
import { print, printError } from './output.ts';

export class Cancelled extends Error {}

type Printer = (text: string) => void;

interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

async function answerTo<Value>(prompt: Promise<Value | symbol>) {
  const answer = await prompt;
  if (clack.isCancel(answer)) throw new Cancelled();
  return answer as Value;
}

/** Wraps text to fit beside clack's gutter. An indented line is a command to copy, so it is never wrapped. */
function wrapped(text: string) {
  const width = Math.max(20, (process.stdout.columns || 80) - 4);
  return text.replace(/^\S.*/gm, (paragraph) => wrapAnsi(paragraph, width));
}

/** Unless `interactive`, each question resolves to its `otherwise` value. Ctrl-C at a question throws Cancelled. */
export function openDialog(interactive: boolean, language: Language) {
  const t = initTexts[language];
  const printer = (framed: Printer, plain: Printer) => (text: string) =>
    interactive ? framed(wrapped(text)) : plain(text);
  return {
    interactive,
    say: printer(clack.log.info, print),
    done: printer(clack.log.success, print),
    warn: printer(clack.log.warn, printError),
    /** Prints text that must not be wrapped or framed, such as a link or a QR code. */
    show: (text: string) => print(text),

    async confirm(message: string, { initial = true, otherwise = false } = {}) {
      if (!interactive) return otherwise;
      return answerTo<boolean>(clack.confirm({ message, initialValue: initial, active: t.yes, inactive: t.no }));
    },

    async choose<Value extends string>(message: string, choices: Choice<Value>[], otherwise: Value) {
      if (!interactive || choices.length < 2) return otherwise;
      const options = choices as clack.Option<Value>[];
      return answerTo<Value>(clack.select({ message, options, initialValue: otherwise, showInstructions: false }));
    },

    /** Asks until `accept` throws no SetupError. Enter alone gives `otherwise`. */
    async ask<Value>(
      message: string,
      accept: (answer: string) => Value | Promise<Value>,
      { otherwise = '', secret = false } = {},
    ) {
      if (!interactive) return accept(otherwise);
      for (;;) {
        const prompt = secret
          ? clack.password({ message })
          : clack.text({ message, placeholder: otherwise, defaultValue: otherwise });
        try {
          return await accept(((await answerTo<string | undefined>(prompt)) ?? '').trim());
        } catch (error) {
          if (!(error instanceof SetupError)) throw error;
          clack.log.error(wrapped(error.message));
        }
      }
    },

    /** Shows a spinner while `work` runs. Ctrl-C aborts its signal, waits for it to clean up, and throws Cancelled. */
    async wait<Value>(message: string, work: (signal: AbortSignal) => Promise<Value>) {
      const stop = new AbortController();
      const abort = () => stop.abort();
      const spinner = interactive ? clack.spinner({ indicator: 'timer', cancelMessage: message }) : undefined;
      process.once('SIGINT', abort);
      if (spinner) {
        spinner.start(message);
        // The spinner turns raw mode on, in which it would catch Ctrl-C and exit 0. With raw mode off, Ctrl-C sends
        // SIGINT to this process and to any child, such as npm.
        process.stdin.setRawMode(false);
      } else print(`${message}…`);
      try {
        const result = await work(stop.signal);
        stop.signal.throwIfAborted();
        return result;
      } catch (error) {
        // A child process that the same Ctrl-C killed can be reported before this process receives the signal.
        const { cause } = error as { cause?: { signal?: string } };
        throw stop.signal.aborted || cause?.signal === 'SIGINT' ? new Cancelled() : error;
      } finally {
        process.off('SIGINT', abort);
        spinner?.clear();
      }
    },
  };
}
export type Dialog = ReturnType<typeof openDialog>;
