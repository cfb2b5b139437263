import { Command, InvalidArgumentError } from 'commander';
import type { Language } from '../base/catalogue.ts';
import type { Home } from '../base/home.ts';
import { cliTexts } from './texts.ts';

/** What every `caraka` subcommand is given. */
export interface Context {
  home: Home;
  /** The language set in the config, or the system locale's language if none is set. */
  language: Language;
}

/** A Commander command that can list examples at the end of its help. Its subcommands can too. */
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
    const exampleLines = lines.map((line) => `  $ ${line}`).join('\n');
    return this.addHelpText('after', `\n${cliTexts[this.language].examples}\n${exampleLines}`);
  }
}

/**
 * A verb is a subcommand of `caraka`. Its file exports this function as `defineVerb`, to add its options and its action.
 * The process exits when the action resolves, so an action that runs a server must not resolve early.
 * For a user's mistake the action throws a SetupError (exit 78) or a Refusal (exit 1), and only the message is shown.
 */
export type Verb = (command: CarakaCommand, context: Context) => void;

/** An error for a valid command that cannot be carried out now. Only its message is printed, and the exit code is 1. */
export class Refusal extends Error {}

export const EXIT_INTERRUPTED = 130;

/** A Commander parser for an option whose value is a whole number. */
export const wholeNumber = (language: Language) => (input: string) => {
  if (!/^\d{1,15}$/.test(input)) throw new InvalidArgumentError(cliTexts[language].wholeNumber);
  return Number(input);
};

/** Finds a service by its full name or its last word: `runner` matches `agent-runner`. */
export function pickService({ language }: Context, input: string, serviceNames: string[]) {
  const matchingService = serviceNames.find((name) => name === input || name.endsWith(`-${input}`));
  if (!matchingService) throw new Refusal(cliTexts[language].unknownService(input, serviceNames.join(', ')));
  return matchingService;
}
