// Looks up a command, a name or a piece of code in the lists of knowledge/dangers.ts.
import { type DangerReason, throwDanger } from './findings.ts';
import { dangerousCode, dangerousCommands, dangerousWords } from './knowledge/dangers.ts';
import { type Argument, isUnknownValue } from './words.ts';

/** Only the start of an argument is matched against the patterns, since some of them take quadratic time. */
const MAX_MATCHED_ARGUMENT_LENGTH = 128;

const entriesOf = <Reason extends DangerReason, Value>(table: Record<Reason, Value>) =>
  Object.entries(table) as [Reason, Value][];

/** Compiles one expression of a pattern. `-f` also matches in a group such as `-xf`, and `--flag` with `=value`. */
function regexOf(expression: string) {
  const expressionWithFlagGroups = expression.replace(/(?<=^|\|)-(\w)(?=\||$)/g, '-[a-zA-Z\\d]*$1.*');
  return new RegExp(`^(?:${expressionWithFlagGroups})(?:(?<=^--.*)=.*)?$`, 's');
}

function parsePattern(reason: DangerReason, line: string) {
  const [programs = '', ...expressions] = line.trim().split(' ');
  const isForBareCommand = expressions[0] === '$';
  return {
    reason,
    programs: programs.split('|'),
    isForBareCommand,
    startsWithSubcommand: /^[a-z]/.test(expressions[0] ?? ''),
    regexes: isForBareCommand ? [] : expressions.map(regexOf),
  };
}

const DANGER_PATTERNS = entriesOf(dangerousCommands).flatMap(([reason, lines]) =>
  lines
    .trim()
    .split('\n')
    .map((line) => parsePattern(reason, line)),
);
const PROGRAMS_WITH_PATTERNS = new Set(DANGER_PATTERNS.flatMap(({ programs }) => programs));
const REASON_BY_WORD = new Map(
  entriesOf(dangerousWords).flatMap(([reason, words]) => words.split(/\s+/).map((word) => [word, reason] as const)),
);

export const hasDangerousUses = (program: string) => PROGRAMS_WITH_PATTERNS.has(program);

const isFlag = ({ text }: Argument) => text.startsWith('-');

/**
 * The arguments that could be the subcommand. In `git -C dir push` both `dir` and `push` could, since it is not known
 * whether `-C` takes a value.
 */
function possibleSubcommands(args: Argument[]) {
  const lastCandidateIndex = args.findIndex((word, index) => !isFlag(word) && !args[index - 1]?.text.startsWith('-'));
  return args.slice(0, lastCandidateIndex < 0 ? undefined : lastCandidateIndex + 1).filter((word) => !isFlag(word));
}

/**
 * Throws a `Danger` if the command matches a dangerous pattern. It also throws for a case such as `git $x`, where the
 * subcommand is not known and some of the program's subcommands are dangerous.
 */
export function checkDangerousCommand(program: string, args: Argument[]) {
  const subcommands = possibleSubcommands(args);
  const lastSubcommand = subcommands.at(-1);
  for (const { reason, programs, isForBareCommand, startsWithSubcommand, regexes } of DANGER_PATTERNS) {
    if (!programs.includes(program)) continue;
    // An unquoted unknown value may expand to no argument at all.
    if (isForBareCommand && !args.every(({ text, origin }) => origin === 'splitOutput' || /^-[0px]$/.test(text)))
      continue;
    if (startsWithSubcommand && lastSubcommand && isUnknownValue(lastSubcommand))
      throwDanger('hiddenCode', `${program} ${lastSubcommand.text}`);
    const matchedWords: Argument[] = [];
    for (const [index, regex] of regexes.entries()) {
      const candidates = index === 0 && startsWithSubcommand ? subcommands : args;
      const match = candidates.find(
        (word) => !matchedWords.includes(word) && regex.test(word.text.slice(0, MAX_MATCHED_ARGUMENT_LENGTH)),
      );
      if (!match) break;
      matchedWords.push(match);
    }
    if (matchedWords.length < regexes.length) continue;
    const wordsToShow = args.filter((word) => matchedWords.includes(word)).map(({ text }) => text);
    throwDanger(reason, [program, ...wordsToShow].join(' '));
  }
}

/** Splits a name such as `buildDebug` or `test:unit` into lower-case words. */
export const splitNameIntoWords = (name: string): string[] =>
  name
    .replace(/([a-z])(?=[A-Z])/g, '$1 ')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];

/** The danger that a word in a name suggests, such as `reset` in `db:reset`. Undefined if there is none. */
export const dangerInName = (name: string) =>
  splitNameIntoWords(name)
    .map((word) => REASON_BY_WORD.get(word))
    .find(Boolean);

/** Throws a `Danger` if a task, script, subcommand or tool has a name such as `deploy`. The card quotes `part`. */
export function checkDangerousName(name: string, part = name) {
  const reason = dangerInName(name);
  if (reason) throwDanger(reason, part);
}

export function checkDangerousCode(code: string) {
  for (const [reason, regex] of entriesOf(dangerousCode)) {
    const match = regex.exec(code);
    if (match) throwDanger(reason, match[0]);
  }
}
