// A command's dialog with the user: interactive prompts in a terminal, and plain output with default answers elsewhere.
import * as clack from '@clack/prompts';
import { wrapAnsi } from 'fast-wrap-ansi';
import type { Language } from '../base/catalogue.ts';
import { SetupError } from '../base/errors.ts';
import { initTexts } from './init-texts.ts';
import { print, printError } from './output.ts';

export class Cancelled extends Error {}

/** Whether a command may ask questions: it runs in a terminal, and was not given `--no-input`. */
export const mayPromptUser = ({ input }: { input?: boolean }) =>
  Boolean(process.stdin.isTTY && process.stdout.isTTY) && input !== false;

type Printer = (text: string) => void;

interface Choice<Value> {
  value: Value;
  label: string;
  hint?: string;
}

async function awaitAnswer<Value>(prompt: Promise<Value | symbol>) {
  const answer = await prompt;
  if (clack.isCancel(answer)) throw new Cancelled();
  return answer as Value;
}

/**
 * Wraps text to fit beside the line that the clack prompt library draws down the left margin. An indented line is a
 * command to copy, so it is never wrapped.
 */
function wrapForDialog(text: string) {
  const width = Math.max(20, (process.stdout.columns || 80) - 4);
  return text.replace(/^\S.*/gm, (paragraph) => wrapAnsi(paragraph, width));
}

/**
 * Creates the dialog. If it is not `interactive`, nothing is asked and each question returns its default answer,
 * `otherwise`. Ctrl-C at a question throws Cancelled.
 */
export function openDialog(interactive: boolean, language: Language) {
  const texts = initTexts[language];
  const createPrinter = (printFramed: Printer, printPlain: Printer) => (text: string) =>
    interactive ? printFramed(wrapForDialog(text)) : printPlain(text);
  return {
    interactive,
    say: createPrinter(clack.log.info, print),
    done: createPrinter(clack.log.success, print),
    warn: createPrinter(clack.log.warn, printError),
    /** Prints text that must not be wrapped or framed, such as a link or a QR code. */
    show: (text: string) => print(text),

    async confirm(message: string, { initial = true, otherwise = false } = {}) {
      if (!interactive) return otherwise;
      return awaitAnswer<boolean>(
        clack.confirm({ message, initialValue: initial, active: texts.yes, inactive: texts.no }),
      );
    },

    async choose<Value extends string>(message: string, choices: Choice<Value>[], otherwise: Value) {
      if (!interactive || choices.length < 2) return otherwise;
      const options = choices as clack.Option<Value>[];
      return awaitAnswer<Value>(clack.select({ message, options, initialValue: otherwise, showInstructions: false }));
    },

    /**
     * Asks for text, and repeats the question while `accept` throws a SetupError. `otherwise` is the default answer.
     */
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
          return await accept(((await awaitAnswer<string | undefined>(prompt)) ?? '').trim());
        } catch (error) {
          if (!(error instanceof SetupError)) throw error;
          clack.log.error(wrapForDialog(error.message));
        }
      }
    },

    /** Shows a spinner while `work` runs. Ctrl-C aborts its signal, waits for it to clean up, and throws Cancelled. */
    async wait<Value>(message: string, work: (signal: AbortSignal) => Promise<Value>) {
      const abortController = new AbortController();
      const abort = () => abortController.abort();
      const spinner = interactive ? clack.spinner({ indicator: 'timer', cancelMessage: message }) : undefined;
      process.once('SIGINT', abort);
      if (spinner) {
        spinner.start(message);
        // Undo the raw mode that the spinner turned on. In raw mode the spinner would catch Ctrl-C and exit with 0.
        // Without it, Ctrl-C sends SIGINT to this process and its children, such as npm.
        process.stdin.setRawMode(false);
      } else print(`${message}…`);
      try {
        const result = await work(abortController.signal);
        abortController.signal.throwIfAborted();
        return result;
      } catch (error) {
        // Ctrl-C also kills child processes, and a child's failure can arrive before our own SIGINT does. Treat that
        // failure as a cancellation too.
        const { cause } = error as { cause?: { signal?: string } };
        throw abortController.signal.aborted || cause?.signal === 'SIGINT' ? new Cancelled() : error;
      } finally {
        process.off('SIGINT', abort);
        spinner?.clear();
      }
    },
  };
}
export type Dialog = ReturnType<typeof openDialog>;
