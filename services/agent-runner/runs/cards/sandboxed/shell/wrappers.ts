// Finds the command that a wrapper such as `env`, `timeout` or `npx` runs.
import type { Argument } from './arguments.ts';

const WRAPPER =
  /^(?:env|sudo|doas|command|builtin|exec|time|nohup|setsid|nice|ionice|stdbuf|timeout|xargs|busybox|npx|bunx|cross-env)$/;
/** Programs that are wrappers with one subcommand, as in `uv run pytest`. */
const WRAPPER_WITH_SUBCOMMAND = /^(?:(?:npm|pnpm|yarn|bundle) exec|(?:pnpm|yarn) dlx|(?:uv|poetry|pipenv|pdm) run)$/;
/** Options, variable assignments and durations. */
const WRAPPER_ARGUMENT = /^(?:-|\w+=|[\d.]+[smhd]?$)/;
/** A wrapper and one of its options whose value is the next argument. */
const OPTION_WITH_VALUE = /^(?:env -[uC]|sudo -[ug]|timeout -s|xargs -[Ida]|npx (?:-p|--package)|uv --with)$/;

/** The wrapped command with its arguments. Empty if the program is no wrapper. */
export function wrappedCommand(program: string, args: Argument[]) {
  const hasSubcommand = WRAPPER_WITH_SUBCOMMAND.test(`${program} ${args[0]?.text}`);
  if (!hasSubcommand && !WRAPPER.test(program)) return [];
  const rest = hasSubcommand ? args.slice(1) : args;
  const start = rest.findIndex(
    ({ text }, index) => !WRAPPER_ARGUMENT.test(text) && !OPTION_WITH_VALUE.test(`${program} ${rest[index - 1]?.text}`),
  );
  return start < 0 ? [] : rest.slice(start);
}
