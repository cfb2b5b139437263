import { Command, InvalidArgumentError } from 'commander';
import type { Language } from '../base/catalogue.ts';
import type { Home } from '../base/home.ts';
import { cliTexts } from './texts.ts';

export interface Context {
  home: Home;
  /** The config's language, or else the locale's. */
  language: Language;
}

/** A command whose help can end in examples, as can that of every command below it. */
export class CarakaCommand extends Command {
  constructor(
    private readonly language: Language,
    name?: string,
  ) {
    super(name);
  }

  override createCommand(name?: string) {
    return new CarakaCommand(this.language, name);
  }

  examples(...lines: string[]) {
    const listed = lines.map((line) => `  $ ${line}`).join('\n');
    return this.addHelpText('after', `\n${cliTexts[this.language].examples}\n${listed}`);
  }
}

/**
 * What a verb's file exports as `define`: it adds its arguments, options, examples and action to its command.
 * The process ends when the action does, so one that serves must wait.
 * For a user's mistake the action throws a SetupError (exit 78) or a Refusal (exit 1), and only the message is shown.
 */
export type Verb = (command: CarakaCommand, context: Context) => void;

/** The command was understood and cannot be done now. */
export class Refusal extends Error {}

export const EXIT_INTERRUPTED = 130;

/** Reads an option's value. */
export const wholeNumber = (language: Language) => (typed: string) => {
  if (!/^\d{1,15}$/.test(typed)) throw new InvalidArgumentError(cliTexts[language].wholeNumber);
  return Number(typed);
};

/** Finds a service by its full name or its last word: `runner` matches `agent-runner`. */
export function pickService({ language }: Context, typed: string, known: string[]) {
  const found = known.find((name) => name === typed || name.endsWith(`-${typed}`));
  if (!found) throw new Refusal(cliTexts[language].unknownService(typed, known.join(', ')));
  return found;
}
