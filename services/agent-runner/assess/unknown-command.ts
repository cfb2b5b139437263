// Looks for danger in a command that is not understood. Nobody knows what such a command does with its arguments, so
// each is checked as everything that it could be: a path, the start of another command, a script or a piece of code.
import { basename } from 'node:path';
import { expandTilde } from '../../../shared/base/home.ts';
import { checkDangerousCode, checkDangerousCommand, checkName, hasDangerousUses } from './dangers.ts';
import { throwDanger } from './findings.ts';
import type { CommandContext } from './program.ts';
import { programNamed } from './usage.ts';
import { type Argument, isUnknownValue } from './words.ts';

const SHELL = /^(?:(?:ba|da|z|k|a|c|tc|fi)?sh|eval|source|\.)$/;
const INTERPRETER = /^(?:python[\d.]*|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|osascript|pwsh|[gm]?awk)$/;
/** Programs whose arguments name other programs without running them. */
const MANUAL_READER = /^(?:man|tldr|whatis|whereis|apropos|help)$/;
/** Programs that add the words of their input to the command that they run. */
const ADDS_INPUT_WORDS = /^(?:xargs|parallel)$/;
/** Programs whose first operand is a command to run. */
const WRAPPER = /^(?:xargs|parallel|nohup|setsid|exec|builtin|watch|stdbuf|trap)$/;
const DOWNLOADER = /^(?:curl|wget)$/;
/** A flag whose value is code, as in `bash -c` and `node -e`. */
const CODE_FLAG = /^-[a-zA-Z]*[cep]$|^--(?:eval|print|command)$/;
const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0)$/;
const STARTS_PROCESS = /system|exec|spawn|popen|subprocess|shell|getline|`/i;
/** The closing quote is optional, or each quote in an unclosed string would start a new search to the end. */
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
  const isInLists = [SHELL, INTERPRETER, WRAPPER, DOWNLOADER].some((names) => names.test(name));
  return isInLists || hasDangerousUses(name) || programNamed(name) !== undefined;
}

/** The arguments at which a command starts, whether or not its program is known. */
function certainCommandStarts(program: string, args: Argument[]) {
  if (WRAPPER.test(program)) return args.filter(({ text }) => !/^(?:-|\{\}$)/.test(text)).slice(0, 1);
  return args.filter((_, index) => /^(?:-exec(?:dir)?|-ok(?:dir)?|--exec)$/.test(args[index - 1]?.text ?? ''));
}

/** Checks each piece of a word such as `--file=.env` as a path that the command may read or change. */
function checkAsPaths({ checker, cwd }: CommandContext, text: string) {
  if (text.length > MAX_PATH_LENGTH || /^https?:\/\/|^\/dev\/(?:null|std\w+)$/.test(text)) return;
  const pieces = text.includes(' ') ? [text] : text.split(/[=:,@]/);
  for (const piece of pieces) if (piece) checker.checkPossiblePath(cwd, expandTilde(piece));
}

/** Checks code in another language by the functions that it calls and by its strings. */
function checkAsCode(context: CommandContext, code: string) {
  checkDangerousCode(code);
  const strings = [...code.matchAll(STRING_LITERAL)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
  context.checker.countSteps(strings.length * STEPS_PER_UNKNOWN_WORD, code);
  // A string such as `'/'` is a separator far more often than a path.
  for (const text of strings) if (/\w/.test(text)) checkAsPaths(context, text);
  if (!STARTS_PROCESS.test(code)) return;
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

/** Checks the commands that start at each of `starts`, as in `nohup rm x` and `find -exec rm {} ;`. */
function checkAsCommands(context: CommandContext, args: Argument[], starts: Argument[]) {
  for (const word of starts) {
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

/** Checks the code that a shell or an interpreter is handed. Code that the command does not spell out is dangerous. */
function checkHandedCode(context: CommandContext, program: string, args: Argument[]) {
  const isShell = SHELL.test(program);
  const hasFlag = (flag: RegExp) => args.some(({ text }) => flag.test(text));
  const operands = args.filter(({ text }, index) => {
    const previous = args[index - 1]?.text ?? '';
    // A plain word after a flag is taken for its value, as in `bash -o pipefail` and `python -W ignore`.
    const isFlagValue = /^[-+]./.test(previous) && !CODE_FLAG.test(previous) && /^[\w=:-]+$/.test(text);
    return !isFlagValue && !/^[-+]\S*$/.test(text);
  });
  if (!operands.length && hasFlag(isShell ? /^--(?:version|help)$/ : /^(?:--version|--help|-[vV])$/)) return;
  const readsInput = !operands.length || hasFlag(STANDARD_INPUT) || (isShell && hasFlag(/^-[a-z]*s[a-z]*$/));
  const code = readsInput ? context.input : operands[0];
  if (!code || (program === 'eval' ? args : [code]).some(isUnknownValue)) throwDanger('hiddenCode', program);

  if (!isShell) for (const { text } of readsInput ? [code] : args) checkAsCode(context, text);
  else if (program === 'eval') context.checkScript(args.map(({ text }) => text).join(' '), context.cwd);
  else if (readsInput || hasFlag(/^-[a-z]*c[a-z]*$/)) context.checkScript(code.text, context.cwd);
}

/** Records the files that a download may create, so that running one of them later in the call is dangerous. */
function recordDownloads({ checker, cwd }: CommandContext, args: Argument[]) {
  for (const { text } of args) {
    const name = text.includes('://') ? basename(text.replace(/[?#].*/s, '')) : text;
    if (/^(?:\.\/)?\w[\w./-]*$/.test(name)) checker.checkWrite(cwd, name);
  }
}

/** `unknownWords` are those of `args` that the program's usage line does not explain. All, if it has none. */
export function checkUnknownCommand(
  context: CommandContext,
  programWord: Argument,
  args: Argument[],
  unknownWords: Argument[],
) {
  const program = programNameOf(programWord.text);
  if (MANUAL_READER.test(program) && args.every(({ text }) => /^\w[\w-]*$/.test(text))) return;
  context.checker.countSteps(STEPS_PER_UNKNOWN_COMMAND + args.length * STEPS_PER_UNKNOWN_WORD, program);
  checkDangerousCommand(program, args);
  const runsCode = SHELL.test(program) || INTERPRETER.test(program);
  // In `python -m pip`, the words after the module are that module's, and are checked as a command of their own.
  if (runsCode && args[0]?.text !== '-m') checkHandedCode(context, program, args);

  if (DOWNLOADER.test(program)) recordDownloads(context, args);
  // A wrapper such as `env -S` splits what looks like one program name into a whole command.
  if (/\s/.test(programWord.text)) checkAsScript(context, programWord.text);

  const commandStarts = [...new Set([...certainCommandStarts(program, args), ...unknownWords.filter(isProgramName)])];
  checkAsCommands(context, args, commandStarts);
  if (ADDS_INPUT_WORDS.test(program))
    checkAsCommands(context, [...args, { text: '…', origin: 'splitOutput' }], commandStarts);
  for (const word of unknownWords) {
    checkAsPaths(context, word.text);
    if (!INTERPRETER.test(program) && !word.origin) checkAsScript(context, word.text);
  }

  const usage = programNamed(program)?.usage;
  if (!usage) checkName(basename(programWord.text), programWord.text);
  if (!usage && !runsCode && context.input) checkAsScript(context, context.input.text);
  // A plain word may be a task or a subcommand. For a program that reads, such as `cat`, it is a file's name instead.
  const taskName = usage?.effect === 'read' ? /^\.\/\S+\.sh$/ : /^\S+\.sh$|^\w[\w:-]*$/;
  for (const { text } of unknownWords) if (taskName.test(text)) checkName(text, `${program} ${text}`);
}
