// How a verb asks: prompts in a terminal, and plain lines with no question anywhere else.
import * as clack from '@clack/prompts';
import { wrapAnsi } from 'fast-wrap-ansi';
import { SetupError } from '../base/errors.ts';
import type { Language } from '../base/catalogue.ts';
import { initTexts } from './init-texts.ts';
import { print, printError } from './output.ts';

export class Cancelled extends Error {}

type Tell = (text: string) => void;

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

/** Breaks lines between words to fit beside clack's gutter. An indented line is a command, and stays whole. */
function wrapped(text: string) {
  const width = Math.max(20, (process.stdout.columns || 80) - 4);
  return text.replace(/^\S.*/gm, (paragraph) => wrapAnsi(paragraph, width));
}

/** Without a terminal each question takes its `otherwise`. Ctrl-C at any of them throws Cancelled. */
export function openDialog(interactive: boolean, language: Language) {
  const t = initTexts[language];
  const teller = (framed: Tell, plain: Tell) => (text: string) => (interactive ? framed(wrapped(text)) : plain(text));
  return {
    interactive,
    say: teller(clack.log.info, print),
    done: teller(clack.log.success, print),
    warn: teller(clack.log.warn, printError),
    /** Lines that must not be wrapped or framed, such as a link or a QR code. */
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

    /** Shows that `work` is under way. On Ctrl-C it is told to stop, and is waited for so that it can tidy up. */
    async wait<Value>(message: string, work: (signal: AbortSignal) => Promise<Value>) {
      const stop = new AbortController();
      const abort = () => stop.abort();
      const spinner = interactive ? clack.spinner({ indicator: 'timer', cancelMessage: message }) : undefined;
      process.once('SIGINT', abort);
      if (spinner) {
        spinner.start(message);
        // The spinner would take Ctrl-C as a key and exit 0. As a signal it also reaches a child such as npm.
        process.stdin.setRawMode(false);
      } else print(`${message}…`);
      try {
        const result = await work(stop.signal);
        stop.signal.throwIfAborted();
        return result;
      } catch (error) {
        // A child's end by the same Ctrl-C can be heard before the signal itself.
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
