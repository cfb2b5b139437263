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
const STARTS_PROCESS = /system|exec|spawn|popen|subprocess|shell|getline|`/i;
const STRING_LITERAL = /"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'|`([^`]*)`/g;
const MAX_PATH_LENGTH = 1024;

/** The name by which a program is looked up: `/usr/bin/RM`, `mkfs.ext4` and `rimraf@5` give `rm`, `mkfs` and `rimraf`. */
const programNameOf = (text: string) =>
  basename(text)
    .toLowerCase()
    .replace(/(?<=^mkfs)\..*|(?<=.)@.*/s, '');

const isProgramName = (name: string) =>
  Boolean(programNamed(name)) ||
  hasDangerousUses(name) ||
  [SHELL, INTERPRETER, ADDS_INPUT_WORDS].some((names) => names.test(name));

/** Checks each piece of a word such as `--file=.env` as a path that the command may read or change. */
function checkAsPaths({ checker, cwd }: CommandContext, text: string) {
  if (text.length > MAX_PATH_LENGTH || /^https?:\/\//.test(text)) return;
  const pieces = text.includes(' ') ? [text] : text.split(/[=:,@]/);
  for (const piece of pieces) if (piece) checker.checkPossiblePath(cwd, expandTilde(piece));
}

/** Checks code in another language by the functions that it calls and by its strings. */
function checkAsCode(context: CommandContext, code: string) {
  checkDangerousCode(code);
  const strings = [...code.matchAll(STRING_LITERAL)].map((match) => match[1] ?? match[2] ?? match[3] ?? '');
  for (const text of strings) checkAsPaths(context, text);
  if (!STARTS_PROCESS.test(code)) return;
  for (const text of strings) context.checkPossibleScript(text, context.cwd);
  // The strings may also be the words of one command, as in `run(['git', 'push'])`.
  const words = strings.map((text) => ({ text }));
  checkAsCommands(context, words, words);
}

/** Checks text that may be a shell command, such as the value in `core.pager=less -R`. */
export function checkAsScript(context: CommandContext, text: string) {
  const script = text.replace(/^[\w.-]+=(?=\S*\s)|^[\w-]*[.-][\w.-]+=/, '').replace(/^!/, '');
  if (script === text && !/[\s;|&`(]/.test(text)) return;
  checkDangerousCode(script);
  context.checkPossibleScript(script, context.cwd);
}

/** Checks the commands that may start at one of `candidates`, as in `nohup rm x` and `find -exec rm {} ;`. */
function checkAsCommands(context: CommandContext, args: Argument[], candidates: Argument[]) {
  for (const word of candidates) {
    if (isUnknownValue(word) || !isProgramName(programNameOf(word.text)) || word.text === '.') continue;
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
  const operands = args.filter(
    ({ text }, index) => !/^[-+]\S*$/.test(text) && !(isShell && /^[-+]\w*o$/i.test(args[index - 1]?.text ?? '')),
  );
  if (!operands.length && hasFlag(/^(?:--version|--help|-V)$/)) return;
  const readsInput =
    !operands.length || hasFlag(isShell ? /^(?:-|-[a-z]*s[a-z]*|\/dev\/stdin)$/ : /^(?:-|\/dev\/stdin)$/);
  const code = readsInput ? context.input : operands[0];
  if (!code || isUnknownValue(code)) throwDanger('hiddenCode', program);

  if (!isShell) for (const { text } of readsInput ? [code] : args) checkAsCode(context, text);
  else if (program === 'eval') context.checkScript(args.map(({ text }) => text).join(' '), context.cwd);
  else if (readsInput || hasFlag(/^-[a-z]*c[a-z]*$/)) context.checkScript(code.text, context.cwd);
}

/** `unknownWords` are those of `args` that the program's usage line does not explain. All, if it has none. */
export function checkUnknownCommand(
  context: CommandContext,
  programWord: Argument,
  args: Argument[],
  unknownWords: Argument[],
) {
  const program = programNameOf(programWord.text);
  if (MANUAL_READER.test(program)) return;
  context.checker.countSteps(args.length, program);
  checkDangerousCommand(program, args);
  const runsCode = SHELL.test(program) || INTERPRETER.test(program);
  // In `python -m pip`, the words after the module are that module's, and are checked as a command of their own.
  if (runsCode && args[0]?.text !== '-m') checkHandedCode(context, program, args);

  const inputWords: Argument[] = ADDS_INPUT_WORDS.test(program) ? [{ text: '…', origin: 'splitOutput' }] : [];
  checkAsCommands(context, [...args, ...inputWords], unknownWords);
  for (const word of unknownWords) {
    checkAsPaths(context, word.text);
    if (!INTERPRETER.test(program) && !word.origin) checkAsScript(context, word.text);
  }

  const usage = programNamed(program)?.usage;
  if (!usage) checkName(basename(programWord.text), programWord.text);
  if (!usage && !runsCode && context.input) checkAsScript(context, context.input.text);
  // The operands of a program that reads, such as `cat` or `git`, are files and branches rather than subcommands.
  if (usage?.effect !== 'read')
    for (const { text } of unknownWords) if (/^\w[\w:-]*$/.test(text)) checkName(text, `${program} ${text}`);
}
