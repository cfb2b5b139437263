// Looks up a command, a name or a piece of code in the lists of knowledge/dangers.ts.
import { type DangerReason, throwDanger } from './findings.ts';
import { dangerousCode, dangerousCommands, dangerousWords } from './knowledge/dangers.ts';
import { type Argument, isUnknownValue } from './words.ts';

/** A longer argument is text or code. The patterns are not tried on it, since some take quadratic time. */
const MAX_MATCHED_LENGTH = 512;

const entriesOf = <Value>(table: Partial<Record<DangerReason, Value>>) =>
  Object.entries(table) as [DangerReason, Value][];

const PATTERNS = entriesOf(dangerousCommands).flatMap(([reason, lines]) =>
  lines
    .trim()
    .split(/\n\s*/)
    .map((line) => {
      const [programs = '', ...expressions] = line.split(' ');
      return { reason, programs: programs.split('|'), expressions };
    }),
);
const PROGRAMS_WITH_PATTERNS = new Set(PATTERNS.flatMap(({ programs }) => programs));
const REASON_BY_WORD = new Map(
  entriesOf(dangerousWords).flatMap(([reason, words]) => words.split(/\s+/).map((word) => [word, reason] as const)),
);

export const hasDangerousUses = (program: string) => PROGRAMS_WITH_PATTERNS.has(program);

const isFlag = ({ text }: Argument) => text.startsWith('-');

/** The arguments that could be the subcommand. A word after a flag may be that flag's value, so the next counts too. */
function possibleSubcommands(args: Argument[]) {
  const lastIndex = args.findIndex((word, index) => !isFlag(word) && !args[index - 1]?.text.startsWith('-'));
  return args.slice(0, lastIndex < 0 ? undefined : lastIndex + 1).filter((word) => !isFlag(word));
}

function findMatch(expression: string, args: Argument[]) {
  const withFlagGroups = expression.replace(/(?<=^|\|)-(\w)(?=\||$)/g, '-[a-zA-Z\\d]*$1.*');
  const regex = new RegExp(`^(?:${withFlagGroups})(?:(?<=^--.*)=.*)?$`, 's');
  return args.find(({ text }) => regex.test(text.slice(0, MAX_MATCHED_LENGTH)));
}

/** Throws if the command matches a pattern, or if its subcommand is unknown and some subcommand would match. */
export function checkDangerousCommand(program: string, args: Argument[]) {
  const subcommands = possibleSubcommands(args);
  for (const { reason, programs, expressions } of PATTERNS) {
    if (!programs.includes(program)) continue;
    const [firstExpression = '-'] = expressions;
    if (firstExpression === '$') {
      const hasOnlyListingFlags = args.every(({ text }) => /^-[0px]$/.test(text));
      if (hasOnlyListingFlags) throwDanger(reason, program);
      continue;
    }
    const startsWithSubcommand = /^\w/.test(firstExpression);
    const lastSubcommand = subcommands.at(-1);
    if (startsWithSubcommand && lastSubcommand && isUnknownValue(lastSubcommand))
      throwDanger('hiddenCode', `${program} ${lastSubcommand.text}`);
    const matches = expressions.map((expression, index) =>
      findMatch(expression, index === 0 && startsWithSubcommand ? subcommands : args),
    );
    if (!matches.every(Boolean)) continue;
    const matchedWords = args.filter((word) => matches.includes(word)).map(({ text }) => text);
    throwDanger(reason, [program, ...matchedWords].join(' '));
  }
}

/** Splits a name such as `buildDebug` or `test:unit` into lower-case words. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])(?=[A-Z])/g, '$1 ')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/** The harm that a name such as `db:reset` announces, if any. */
export const dangerInName = (name: string) =>
  wordsOf(name)
    .map((word) => REASON_BY_WORD.get(word))
    .find(Boolean);

/** Throws if the name of a task, a script, a subcommand or a tool announces harm. The card quotes `part`. */
export function checkName(name: string, part = name) {
  const reason = dangerInName(name);
  if (reason) throwDanger(reason, part);
}

export function checkDangerousCode(code: string) {
  for (const [reason, regex] of entriesOf(dangerousCode)) {
    const match = regex.exec(code);
    if (match) throwDanger(reason, match[0]);
  }
}
