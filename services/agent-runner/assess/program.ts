// Checks one program and its arguments against the program's usage line in knowledge/.
import { basename, dirname, join } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import { type Invocation, parseArguments } from './arguments.ts';
import { checkGit } from './git.ts';
import { throwHighRisk } from './high-risk.ts';
import { javascriptUsages } from './knowledge/builds.ts';
import { keepsMostLines } from './one-liners.ts';
import { checkSearch, type Filter, filterFor, globFilter } from './search.ts';
import { checkTransfer } from './transfer.ts';
import { programNamed } from './usage.ts';
import { checkValue, checkVariable, isSafeTaskName } from './values.ts';
import type { Argument } from './words.ts';

interface CommandContext {
  checker: AccessChecker;
  cwd: string;
  /** Checks the script of a nested shell, as in `bash -c`. */
  checkScript(script: string, cwd: string): void;
}

const SYSTEM_BIN_PREFIX = /^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?bin\/(?=[^/]+$)/;
const VERSION_OR_HELP = /^--(?:version|help)$/;

const FILTER_BY_TYPE: Record<string, (pattern: string) => Filter> = {
  glob: globFilter,
  include: (pattern) => filterFor(pattern, true, 'file'),
  exclude: (pattern) => filterFor(pattern, false, 'file'),
  excludeFolder: (pattern) => filterFor(pattern, false, 'folder'),
};

function isBuildTool(name: string) {
  const program = programNamed(name);
  return program !== undefined && (program.usage?.effect ?? 'build') === 'build';
}

const isJavascriptTool = (name: string) =>
  Object.keys(javascriptUsages).some((key) => key.split(' ')[0]?.split('|').includes(name));

/** Whether `word`, as an operand of this type, is the name of a nested command. */
const startsCommand = (type: string, word: string) =>
  type === 'command' || type === 'tool' || (type === 'taskOrTool' && !isSafeTaskName(word) && isBuildTool(word));

export function checkProgram(context: CommandContext, [programWord, ...words]: Argument[]) {
  if (!programWord) return;
  if (programWord.origin) throwHighRisk('unknownValue', programWord.text);
  const { checker, cwd } = context;
  checker.countSteps(1 + words.length / 4, programWord.text);
  let name = programWord.text.replace(SYSTEM_BIN_PREFIX, '');
  if (name.includes('/')) {
    // Refuse a program file that this tool call has written. Only its folder must be in the workspace, because the file
    // may be a symlink to an installed tool.
    if (checker.kindWritten(join(checker.checkChange(cwd, dirname(name)), basename(name))))
      throwHighRisk('createdByCommand', name);
    // A file that is not a known build tool is checked as a script, as if `sh` ran it.
    if (!isBuildTool(basename(name))) return checkProgram(context, [{ text: 'sh' }, programWord, ...words]);
    name = basename(name);
  }
  const program = programNamed(name) ?? throwHighRisk('unknownCommand', programWord.text);
  const soleArgument = words.length === 1 && !words[0]?.origin ? (words[0]?.text ?? '') : '';
  if (VERSION_OR_HELP.test(soleArgument) && !program.subcommands.has(soleArgument) && isBuildTool(name))
    checker.hasEffects = true;
  else checkInvocation(context, parseArguments(name, program, words, startsCommand));
}

function checkInvocation(context: CommandContext, invocation: Invocation) {
  const { checker } = context;
  const { name, traits, options, operands, usage } = invocation;
  let { cwd } = context;
  for (const { type, text } of options) if (type === 'cd') cwd = checker.checkRead(cwd, text);
  if (usage.effect === 'build' && checker.writtenTaskFile) throwHighRisk('createdByCommand', checker.writtenTaskFile);
  if (usage.effect !== 'read' || traits.has('hasEffects')) checker.hasEffects = true;
  // Refuse a program that is unsafe with no operand: bare `env` prints every variable, and bare `python` runs stdin.
  if (
    usage.traits.includes('needsOperand') &&
    !operands.length &&
    !invocation.nestedCommand &&
    !traits.has('needsNoOperand')
  )
    throwHighRisk('unknownCommand', name);
  if (traits.has('pathsLoseChanges') && invocation.operandsBeforeDashes !== undefined)
    throwHighRisk('dataLoss', operands.at(-1)?.text ?? name);

  const filters: Filter[] = [];
  const searchedPaths: string[] = [];
  for (const { type, text } of [...options, ...operands]) {
    const makeFilter = FILTER_BY_TYPE[type];
    if (makeFilter) filters.push(makeFilter(text));
    // With `--list` and similar flags, the operands of `git branch` are patterns and no branch is created.
    else if (type === 'newRef' && traits.has('listsRefs')) continue;
    else if (type === 'searched') searchedPaths.push(text);
    else if (type === 'shell') context.checkScript(text, cwd);
    else if (type === 'file' && traits.has('inPlace')) checkInPlaceEdit(checker, cwd, invocation, text);
    else if (type !== 'cd' && !checkValue(type, text, checker, cwd)) throwHighRisk('unknownCommand', `${name} ${text}`);
  }

  const isRecursive = traits.has('recursive') && !traits.has('namesOnly');
  if (isRecursive && !searchedPaths.length) searchedPaths.push('.');
  const skipsIgnored = traits.has('skipsIgnored') && !traits.has('searchesAll');
  const skipsHidden = skipsIgnored && !traits.has('searchesHidden');
  for (const path of searchedPaths)
    if (isRecursive && path !== '/dev/null')
      checkSearch(checker, cwd, path, { skipsHidden, skipsIgnored, followsLinks: traits.has('followsLinks'), filters });
    else checkValue(traits.has('namesOnly') ? 'path' : 'file', path, checker, cwd);

  for (const operation of ['copy', 'move', 'link'] as const) {
    if (!traits.has(operation)) continue;
    if (operands.length < 2 || operands.at(-1)?.origin) throwHighRisk('unknownCommand', name);
    checkTransfer(
      checker,
      cwd,
      operation,
      operands.map(({ text }) => text),
    );
  }
  if (traits.has('git')) checkGit(checker, cwd, invocation);
  if (invocation.nestedCommand) checkNestedCommand({ ...context, cwd }, invocation, invocation.nestedCommand);
}

/** `sed -i` replaces a file with what its script prints. A script that may drop most lines counts as an overwrite. */
function checkInPlaceEdit(
  checker: AccessChecker,
  cwd: string,
  { traits, options, operands }: Invocation,
  file: string,
) {
  checker.checkEdit(cwd, file);
  const scripts = [...options, ...operands].filter(({ type }) => type === 'sed');
  if (traits.has('quiet') || !scripts.every(({ text }) => keepsMostLines(text))) checker.checkOverwrite(cwd, file);
  else checker.checkWrite(cwd, file);
  for (const { type, text } of options) if (type === 'suffix') checker.checkOverwrite(cwd, file + text);
}

/** Checks the command that a wrapper such as `env`, `timeout` or `npx` runs. */
function checkNestedCommand(
  context: CommandContext,
  { name, traits }: Invocation,
  { type, words }: NonNullable<Invocation['nestedCommand']>,
) {
  const programIndex = traits.has('setsVariables') ? words.findIndex(({ text }) => !/^\w+=/.test(text)) : 0;
  if (programIndex < 0) throwHighRisk('unknownCommand', name);
  for (const { text, origin } of words.slice(0, programIndex)) {
    const equalsIndex = text.indexOf('=');
    checkVariable(text.slice(0, equalsIndex), { ...context, value: { text: text.slice(equalsIndex + 1), origin } });
  }

  const program = words[programIndex]?.text ?? '';
  // `npx NAME` may download the npm package NAME, so only JavaScript tools are allowed. Anyone could publish a package
  // named after another tool, such as `pytest`.
  const isAllowedTool = traits.has('mayDownload') ? isJavascriptTool : isBuildTool;
  if (type !== 'command' && !isAllowedTool(program)) throwHighRisk('unknownCommand', `${name} ${program}`);
  checkProgram(context, words.slice(programIndex));
}
