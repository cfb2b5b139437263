// Finds the command that a wrapper such as `env`, `timeout` or `npx` runs.
import type { Argument } from './arguments.ts';

const WRAPPER_PROGRAM =
  /^(?:env|sudo|doas|command|builtin|exec|time|nohup|setsid|nice|ionice|stdbuf|timeout|xargs|busybox|npx|bunx|cross-env)$/;
/** Matches a program and a subcommand that together run another command, such as `uv run` in `uv run pytest`. */
const WRAPPER_WITH_SUBCOMMAND = /^(?:(?:npm|pnpm|yarn|bundle) exec|(?:pnpm|yarn) dlx|(?:uv|poetry|pipenv|pdm) run)$/;
/** Matches a wrapper's own arguments: an option, a `NAME=value`, or a duration such as the `5s` in `timeout 5s`. */
const WRAPPER_ARGUMENT = /^(?:-|\w+=|[\d.]+[smhd]?$)/;
/** Matches a wrapper with an option that takes the next argument as its value, such as `sudo -u`. */
const OPTION_WITH_VALUE = /^(?:env -[uC]|sudo -[ug]|timeout -s|xargs -[Ida]|npx (?:-p|--package)|uv --with)$/;

/** Returns the command that a wrapper runs, such as `npm test` for `timeout 5 npm test`. Empty for other programs. */
export function wrappedCommand(program: string, args: Argument[]) {
  const hasSubcommand = WRAPPER_WITH_SUBCOMMAND.test(`${program} ${args[0]?.text}`);
  if (!hasSubcommand && !WRAPPER_PROGRAM.test(program)) return [];
  const wrapperArgs = hasSubcommand ? args.slice(1) : args;
  const commandStartIndex = wrapperArgs.findIndex(
    ({ text }, index) =>
      !WRAPPER_ARGUMENT.test(text) && !OPTION_WITH_VALUE.test(`${program} ${wrapperArgs[index - 1]?.text}`),
  );
  return commandStartIndex < 0 ? [] : wrapperArgs.slice(commandStartIndex);
}
