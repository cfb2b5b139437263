// Looks for danger in a command that is not understood. What such a command does with its arguments is unknown, so
// each argument is checked in every role it could have: as a path, a nested command, a script and a piece of code.
import { basename } from 'node:path';
import { expandTilde } from '../../../shared/base/home.ts';
import { checkDangerousCode, checkDangerousCommand, checkDangerousName, hasDangerousUses } from './dangers.ts';
import { throwDanger } from './findings.ts';
import type { CommandContext } from './program.ts';
import { programNamed } from './usage.ts';
import { type Argument, isUnknownValue } from './words.ts';

const SHELL_PROGRAM = /^(?:(?:ba|da|z|k|a|c|tc|fi)?sh|eval|source|\.)$/;
const INTERPRETER = /^(?:python[\d.]*|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|osascript|pwsh|[gm]?awk)$/;
/** Programs such as `man`, whose arguments name other programs without running them. */
const HELP_PROGRAM = /^(?:man|tldr|whatis|whereis|apropos|help)$/;
/** Programs that append the words of their standard input to the command that they run. */
const XARGS_LIKE_PROGRAM = /^(?:xargs|parallel)$/;
/** Programs whose first operand is a command to run. */
const WRAPPER = /^(?:xargs|parallel|nohup|setsid|exec|builtin|watch|stdbuf|trap)$/;
const DOWNLOADER = /^(?:curl|wget)$/;
/** A flag whose value is code, as in `bash -c` and `node -e`. */
const CODE_FLAG = /^-[a-zA-Z]*[cep]$|^--(?:eval|print|command)$/;
const STDIN_ARGUMENT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;
const PROCESS_SPAWN_HINT = /system|exec|spawn|popen|subprocess|shell|getline|`/i;
/**
 * Matches a quoted string in code. The closing quote is optional, so that unclosed strings cannot make matching take
 * quadratic time.
 */
const STRING_LITERAL = /"((?:\\.|[^"\\\n])*)"?|'((?:\\.|[^'\\\n])*)'?|`([^`]*)`?/g;
const STEPS_PER_UNKNOWN_COMMAND = 30;
const STEPS_PER_UNKNOWN_WORD = 5;
const MAX_PATH_LENGTH = 1024;

/** A program's plain name: `/bin/RM`, `mkfs.ext4` and `rimraf@5` give `rm`, `mkfs` and `rimraf`. */
const programNameOf = (text: string) =>
  basename(text)
    .toLowerCase()
    .replace(/(?<=^mkfs)\..*|(?<=.)@.*/s, '');

function isProgramName(word: Argument) {
  const name = programNameOf(word.text);
  if (isUnknownValue(word) || name === '.') return false;
  const runsOrDownloadsCode = [SHELL_PROGRAM, INTERPRETER, WRAPPER, DOWNLOADER].some((names) => names.test(name));
  return runsOrDownloadsCode || hasDangerousUses(name) || programNamed(name) !== undefined;
}

/** The arguments that are sure to name a nested program: a wrapper's first operand, or the word after `-exec`. */
function definiteNestedPrograms(program: string, args: Argument[]) {
  if (WRAPPER.test(program)) return args.filter(({ text }) => !/^(?:-|\{\}$)/.test(text)).slice(0, 1);
  return args.filter((_, index) => /^(?:-exec(?:dir)?|-ok(?:dir)?|--exec)$/.test(args[index - 1]?.text ?? ''));
}

/** Checks each piece of a word such as `--file=.env` as a path that the command may read or change. */
function checkAsPaths({ checker, cwd }: CommandContext, text: string) {
  if (text.length > MAX_PATH_LENGTH || /^https?:\/\/|^\/dev\/(?:null|std\w+)$/.test(text)) return;
  const pieces = text.includes(' ') ? [text] : text.split(/[=:,@]/);
  for (const piece of pieces) if (piece) checker.checkPossiblePath(cwd, expandTilde(piece));
}

/** Checks non-shell code, such as Python, by looking at the functions that it calls and at its string literals. */
function checkAsCode(context: CommandContext, code: string) {
  checkDangerousCode(code);
  const strings = [...code.matchAll(STRING_LITERAL)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
  context.checker.countSteps(strings.length * STEPS_PER_UNKNOWN_WORD, code);
  // A string such as `'/'` is a separator far more often than a path.
  for (const text of strings) if (/\w/.test(text)) checkAsPaths(context, text);
  if (!PROCESS_SPAWN_HINT.test(code)) return;
  for (const text of strings) context.checkPossibleScript(text, context.cwd);
  // The strings may also be the words of one command, as in `run(['git', 'push'])`.
  const words = strings.map((text) => ({ text }));
  checkAsCommands(context, words, words.filter(isProgramName));
}

/** Checks text that may be a shell command, such as the value in `core.pager=less -R`. */
export function checkAsScript(context: CommandContext, text: string) {
  if (!/[\s;|&`(]/.test(text)) return;
  const script = text.replace(/^[\w.-]+=!?/, '');
  checkDangerousCode(script);
  context.checkPossibleScript(script, context.cwd);
}

/** Checks the nested command that begins at each of `programWords`, such as `rm` in `nohup rm x`. */
function checkAsCommands(context: CommandContext, args: Argument[], programWords: Argument[]) {
  for (const word of programWords) {
    const words = args.slice(args.indexOf(word));
    const endIndex = words.findIndex(({ text }) => text === ';' || text === '+');
    context.checkCommand(
      context,
      words
        .slice(0, endIndex < 0 ? undefined : endIndex)
        .map((each) => (each.text === '{}' ? { ...each, origin: 'output' } : each)),
    );
  }
}

/** Checks the code passed to a shell or an interpreter. Code that cannot be seen, as in `curl … | sh`, is dangerous. */
function checkCodeGivenToInterpreter(context: CommandContext, program: string, args: Argument[]) {
  const isShell = SHELL_PROGRAM.test(program);
  const hasFlag = (flag: RegExp) => args.some(({ text }) => flag.test(text));
  const operands = args.filter(({ text }, index) => {
    const previousText = args[index - 1]?.text ?? '';
    // A plain word after a flag is taken for its value, as in `bash -o pipefail` and `python -W ignore`.
    const isFlagValue = /^[-+]./.test(previousText) && !CODE_FLAG.test(previousText) && /^[\w=:-]+$/.test(text);
    return !isFlagValue && !/^[-+]\S*$/.test(text);
  });
  if (!operands.length && hasFlag(isShell ? /^--(?:version|help)$/ : /^(?:--version|--help|-[vV])$/)) return;
  const readsCodeFromStdin = !operands.length || hasFlag(STDIN_ARGUMENT) || (isShell && hasFlag(/^-[a-z]*s[a-z]*$/));
  const code = readsCodeFromStdin ? context.input : operands[0];
  if (!code || (program === 'eval' ? args : [code]).some(isUnknownValue)) throwDanger('hiddenCode', program);

  if (!isShell) for (const { text } of readsCodeFromStdin ? [code] : args) checkAsCode(context, text);
  else if (program === 'eval') context.checkScript(args.map(({ text }) => text).join(' '), context.cwd);
  else if (readsCodeFromStdin || hasFlag(/^-[a-z]*c[a-z]*$/)) context.checkScript(code.text, context.cwd);
}

/** Records the files that a download may create, so that running one of them later in the call is dangerous. */
function recordDownloads({ checker, cwd }: CommandContext, args: Argument[]) {
  for (const { text } of args) {
    const name = text.includes('://') ? basename(text.replace(/[?#].*/s, '')) : text;
    if (/^(?:\.\/)?\w[\w./-]*$/.test(name)) checker.checkWrite(cwd, name);
  }
}

/**
 * Looks for danger in a command that is not understood. `unknownWords` are the arguments that the program's usage line
 * does not explain, or all of them if the program has no usage line.
 */
export function checkUnknownCommand(
  context: CommandContext,
  programWord: Argument,
  args: Argument[],
  unknownWords: Argument[],
) {
  const program = programNameOf(programWord.text);
  if (HELP_PROGRAM.test(program) && args.every(({ text }) => /^\w[\w-]*$/.test(text))) return;
  context.checker.countSteps(STEPS_PER_UNKNOWN_COMMAND + args.length * STEPS_PER_UNKNOWN_WORD, program);
  checkDangerousCommand(program, args);
  const runsCode = SHELL_PROGRAM.test(program) || INTERPRETER.test(program);
  // `python -m pip …` passes no code to check here. The module and its arguments are checked as a nested command.
  if (runsCode && args[0]?.text !== '-m') checkCodeGivenToInterpreter(context, program, args);

  if (DOWNLOADER.test(program)) recordDownloads(context, args);
  // A wrapper such as `env -S` splits what looks like one program name into a whole command.
  if (/\s/.test(programWord.text)) checkAsScript(context, programWord.text);

  const nestedPrograms = [
    ...new Set([...definiteNestedPrograms(program, args), ...unknownWords.filter(isProgramName)]),
  ];
  checkAsCommands(context, args, nestedPrograms);
  if (XARGS_LIKE_PROGRAM.test(program))
    checkAsCommands(context, [...args, { text: '…', origin: 'splitOutput' }], nestedPrograms);
  for (const word of unknownWords) {
    checkAsPaths(context, word.text);
    if (!INTERPRETER.test(program) && !word.origin) checkAsScript(context, word.text);
  }

  const usage = programNamed(program)?.usage;
  if (!usage) checkDangerousName(basename(programWord.text), programWord.text);
  if (!usage && !runsCode && context.input) checkAsScript(context, context.input.text);
  // A plain word may name a task or a subcommand, unless the program only reads: for `cat`, it names a file.
  const taskNamePattern = usage?.effect === 'read' ? /^\.\/\S+\.sh$/ : /^\S+\.sh$|^\w[\w:-]*$/;
  for (const { text } of unknownWords) if (taskNamePattern.test(text)) checkDangerousName(text, `${program} ${text}`);
}
