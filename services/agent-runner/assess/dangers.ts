// Looks up a command, a name or a piece of code in the lists of knowledge/dangers.ts.
import { type DangerReason, throwDanger } from './findings.ts';
import { dangerousCode, dangerousCommands, dangerousWords } from './knowledge/dangers.ts';
import { type Argument, isUnknownValue } from './words.ts';

/** Only this much of an argument is matched, since some patterns take quadratic time. */
const MAX_MATCHED_LENGTH = 128;

const entriesOf = <Reason extends DangerReason, Value>(table: Record<Reason, Value>) =>
  Object.entries(table) as [Reason, Value][];

function regexOf(expression: string) {
  const withFlagGroups = expression.replace(/(?<=^|\|)-(\w)(?=\||$)/g, '-[a-zA-Z\\d]*$1.*');
  return new RegExp(`^(?:${withFlagGroups})(?:(?<=^--.*)=.*)?$`, 's');
}

function parsePattern(reason: DangerReason, line: string) {
  const [programs = '', ...expressions] = line.trim().split(' ');
  const isBare = expressions[0] === '$';
  return {
    reason,
    programs: programs.split('|'),
    isBare,
    startsWithSubcommand: /^[a-z]/.test(expressions[0] ?? ''),
    regexes: isBare ? [] : expressions.map(regexOf),
  };
}

const PATTERNS = entriesOf(dangerousCommands).flatMap(([reason, lines]) =>
  lines
    .trim()
    .split('\n')
    .map((line) => parsePattern(reason, line)),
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

/** Throws if the command matches a pattern, or if its subcommand is unknown and some subcommand would match. */
export function checkDangerousCommand(program: string, args: Argument[]) {
  const subcommands = possibleSubcommands(args);
  const lastSubcommand = subcommands.at(-1);
  for (const { reason, programs, isBare, startsWithSubcommand, regexes } of PATTERNS) {
    if (!programs.includes(program)) continue;
    // An unquoted unknown value may expand to no argument at all.
    if (isBare && !args.every(({ text, origin }) => origin === 'splitOutput' || /^-[0px]$/.test(text))) continue;
    if (startsWithSubcommand && lastSubcommand && isUnknownValue(lastSubcommand))
      throwDanger('hiddenCode', `${program} ${lastSubcommand.text}`);
    const matchedWords: Argument[] = [];
    for (const [index, regex] of regexes.entries()) {
      const candidates = index === 0 && startsWithSubcommand ? subcommands : args;
      const match = candidates.find(
        (word) => !matchedWords.includes(word) && regex.test(word.text.slice(0, MAX_MATCHED_LENGTH)),
      );
      if (!match) break;
      matchedWords.push(match);
    }
    if (matchedWords.length < regexes.length) continue;
    const shownWords = args.filter((word) => matchedWords.includes(word)).map(({ text }) => text);
    throwDanger(reason, [program, ...shownWords].join(' '));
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
