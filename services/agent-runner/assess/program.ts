// Checks one program and its arguments against the program's usage line in knowledge/.
import { basename, dirname, join } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import { type Invocation, parseArguments } from './arguments.ts';
import { checkDangerousCommand, checkDangerousName } from './dangers.ts';
import { throwDanger } from './findings.ts';
import { checkGit } from './git.ts';
import { javascriptUsages } from './knowledge/builds.ts';
import { canonicalCommands } from './knowledge/names.ts';
import { keepsMostLines } from './one-liners.ts';
import { checkSearch, type Filter, filterFor, globFilter } from './search.ts';
import { checkTransfer } from './transfer.ts';
import { checkUnknownCommand } from './unknown-command.ts';
import { programNamed } from './usage.ts';
import { checkValue, checkVariable, isSafeTaskName } from './values.ts';
import { type Argument, isUnknownValue } from './words.ts';

export interface CommandContext {
  checker: AccessChecker;
  cwd: string;
  /** The here-document or here-string that the command reads. */
  input?: Argument;
  /** The build tool that runs this command, such as `npx`. It is put in front of the command's scope: `npx tsc`. */
  parentBuildTool?: string;
  /** Checks the script of a nested shell, as in `bash -c`. */
  checkScript(script: string, cwd: string): void;
  /** Like `checkScript`, for text that may not be a script at all. Its syntax errors are ignored. */
  checkPossibleScript(script: string, cwd: string): void;
  /** Checks a nested command. This is `checkProgram`, passed in the context to avoid a circular import. */
  checkCommand(context: CommandContext, words: Argument[]): void;
}

const SYSTEM_BIN_PREFIX = /^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?bin\/(?=[^/]+$)/;
const VERSION_OR_HELP = /^--(?:version|help)$/;

/** The operand types that name what a build tool runs, like `lint` in `make lint`. The scope includes that name. */
const TASK_OPERAND_TYPE = /^(?:task|taskOrTool|makeGoal|gradleTask|mavenGoal|script|localPackage)$/;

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

export function checkProgram(context: CommandContext, [programWord, ...args]: Argument[]) {
  if (!programWord) return;
  if (programWord.origin) throwDanger('hiddenCode', programWord.text);
  const { findings } = context.checker;
  context.checker.countSteps(1 + args.length / 4, programWord.text);
  const unknownPartCountBefore = findings.unknownParts.length;
  const unknownWords = checkAgainstUsage(context, programWord, args);
  if (findings.unknownParts.length > unknownPartCountBefore)
    checkUnknownCommand(context, programWord, args, unknownWords);
}

/** Checks a command against its program's usage line. Returns the arguments that the usage line does not explain. */
function checkAgainstUsage(context: CommandContext, programWord: Argument, args: Argument[]): Argument[] {
  const { checker, cwd } = context;
  const { findings } = checker;
  const path = programWord.text.replace(SYSTEM_BIN_PREFIX, '');
  const name = basename(path);
  const isRunByPath = path.includes('/');
  if (isRunByPath && !checker.isInside(checker.realPathOf(cwd, dirname(path))))
    findings.noteUnknown('unknownCommand', programWord.text);
  else if (isRunByPath) {
    // Only the program's folder is resolved, because the file may be a symlink to an installed tool.
    if (checker.kindWritten(join(checker.checkChange(cwd, dirname(path)), name))) throwDanger('createdByCommand', path);
    // A file that is not a known build tool is checked as a script, as if `sh` ran it.
    if (!isBuildTool(name)) return checkAgainstUsage(context, { text: 'sh' }, [programWord, ...args]);
  }
  const program = programNamed(name);
  if (!program) {
    findings.noteUnknown('unknownCommand', programWord.text);
    return args;
  }
  const soleArgument = args.length === 1 && !args[0]?.origin ? (args[0]?.text ?? '') : '';
  if (VERSION_OR_HELP.test(soleArgument) && !program.subcommands.has(soleArgument) && isBuildTool(name)) {
    addCommandScope(context, `${path} ${soleArgument}`, false);
    return [];
  }
  const invocation = parseArguments(findings, name, program, args, startsCommand);
  // Look for a known dangerous command first. It gives the card a better reason than the path checks below would.
  if (invocation.unknownWords.length) checkDangerousCommand(name, args);
  if (isRunByPath) {
    invocation.name = path + invocation.name.slice(name.length);
    invocation.traits.add('runsWorkspaceCode');
  }
  checkInvocation(context, invocation);
  return invocation.unknownWords;
}

function addCommandScope({ checker, parentBuildTool }: CommandContext, prefix: string, mayLast: boolean) {
  const normalizedPrefix = prefix.replace(' run-script', ' run').replace(/^sh (?=\.\/)/, '');
  const canonicalPrefix = canonicalCommands.get(normalizedPrefix) ?? normalizedPrefix;
  checker.findings.addScope(
    'command',
    parentBuildTool ? `${parentBuildTool} ${canonicalPrefix}` : canonicalPrefix,
    mayLast && !parentBuildTool,
  );
}

/** Whether npm would read a `.npmrc` of the workspace when it runs in `folder`. */
const hasNpmrc = (checker: AccessChecker, folder: string): boolean =>
  checker.isInside(folder) &&
  (checker.kindOnDisk(join(folder, '.npmrc')) !== undefined || hasNpmrc(checker, dirname(folder)));

function checkInvocation(outerContext: CommandContext, invocation: Invocation) {
  const { checker } = outerContext;
  const { name, traits, options, operands, usage, nestedCommand } = invocation;
  let { cwd } = outerContext;
  for (const { type, text } of options) if (type === 'cd') cwd = checker.checkRead(cwd, text);
  const context = { ...outerContext, cwd };
  if (usage.effect === 'build' && checker.writtenTaskFile) throwDanger('createdByCommand', checker.writtenTaskFile);
  // With `--list` and similar flags, the operands of `git branch` are patterns and no branch is created.
  if (!traits.has('listsRefs') && operands.some(({ type }) => type === 'newRef')) traits.add('hasEffects');
  const hasEffects = usage.effect !== 'read' || traits.has('hasEffects');
  if (hasEffects && !checker.isInside(cwd)) throwDanger('outsideWorkspace', cwd);

  const changeCountBefore = checker.changeCount;
  checkArguments(checker, cwd, invocation);
  const changesFiles = checker.changeCount > changeCountBefore;
  const mayRunWorkspaceCode =
    (traits.has('git') && checkGit(checker, cwd, invocation)) ||
    (traits.has('obeysNpmrc') && hasNpmrc(checker, cwd)) ||
    traits.has('runsWorkspaceCode') ||
    usage.effect === 'build';

  for (const script of operands.filter(({ type }) => type === 'shell')) {
    if (script.origin) throwDanger('hiddenCode', name);
    context.checkScript(script.text, cwd);
  }
  if (nestedCommand) checkNestedCommand(context, invocation, nestedCommand);
  else if (hasEffects || changesFiles || mayRunWorkspaceCode || context.parentBuildTool) {
    const tasks = operands.filter(({ type, text }) => TASK_OPERAND_TYPE.test(type) && !/^\d+$/.test(text));
    const prefixes = tasks.length ? tasks.map(({ text }) => `${name} ${text}`) : [name];
    for (const prefix of prefixes) addCommandScope(context, prefix, !changesFiles && !mayRunWorkspaceCode);
  }
}

function checkArguments(checker: AccessChecker, cwd: string, invocation: Invocation) {
  const { findings } = checker;
  const { name, traits, options, operands, usage, nestedCommand } = invocation;
  // Some programs are unsafe with no operand: bare `env` prints every variable, and bare `python` runs stdin.
  if (usage.traits.includes('needsOperand') && !operands.length && !nestedCommand && !traits.has('needsNoOperand'))
    findings.noteUnknown('unknownCommand', name);
  if (traits.has('pathsLoseChanges') && invocation.operandsBeforeDashes !== undefined)
    throwDanger('dataLoss', operands.at(-1)?.text ?? name);

  const filters: Filter[] = [];
  const searchedPaths: string[] = [];
  for (const { type, text, word } of [...options, ...operands]) {
    const makeFilter = FILTER_BY_TYPE[type];
    if (makeFilter) filters.push(makeFilter(text));
    else if (type === 'cd' || type === 'shell' || (type === 'newRef' && traits.has('listsRefs'))) continue;
    else if (type === 'searched') searchedPaths.push(text);
    else if (type === 'file' && traits.has('inPlace')) checkInPlaceEdit(checker, cwd, invocation, word);
    else if (!checkValue(type, text, checker, cwd)) {
      if (TASK_OPERAND_TYPE.test(type) && /^[\w:./-]+$/.test(text)) checkDangerousName(text);
      findings.noteUnknown('unknownCommand', `${name} ${text}`.replace(/^sh (?=\.\/)/, ''));
      invocation.unknownWords.push(word);
    }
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
    if (operands.length < 2 || operands.at(-1)?.origin) findings.noteUnknown('unknownCommand', name);
    checkTransfer(
      checker,
      cwd,
      operation,
      operands.map(({ text }) => text),
    );
  }
}

/** `sed -i` replaces a file with what its script prints. A script that may drop most lines counts as an overwrite. */
function checkInPlaceEdit(
  checker: AccessChecker,
  cwd: string,
  { traits, options, operands }: Invocation,
  fileWord: Argument,
) {
  const file = fileWord.text;
  checker.checkEdit(cwd, file);
  const scripts = [...options, ...operands].filter(({ type }) => type === 'sed');
  const mayDropLines = traits.has('quiet') || !scripts.every(({ text }) => keepsMostLines(text));
  if (mayDropLines && isUnknownValue(fileWord)) throwDanger('deletesFiles', 'sed -i');
  if (mayDropLines) checker.checkOverwrite(cwd, file);
  else checker.checkWrite(cwd, file);
  for (const { type, text } of options) if (type === 'suffix') checker.checkOverwrite(cwd, file + text);
}

/** Checks the command that a wrapper such as `env`, `timeout` or `npx` runs. */
function checkNestedCommand(
  context: CommandContext,
  { name, traits, usage }: Invocation,
  { type, words }: NonNullable<Invocation['nestedCommand']>,
) {
  const { findings } = context.checker;
  const programIndex = traits.has('setsVariables') ? words.findIndex(({ text }) => !/^\w+=/.test(text)) : 0;
  // Without a program, `env` prints every variable.
  if (programIndex < 0) throwDanger('usesCredentials', name);
  for (const { text, origin } of words.slice(0, programIndex)) {
    const equalsIndex = text.indexOf('=');
    checkVariable(context, text.slice(0, equalsIndex), { text: text.slice(equalsIndex + 1), origin }, true);
  }

  const program = words[programIndex]?.text ?? '';
  // `npx NAME` may download the npm package NAME, so only JavaScript tools are allowed. Anyone could publish a package
  // named after another tool, such as `pytest`.
  const isAllowedTool = traits.has('mayDownload') ? isJavascriptTool : isBuildTool;
  if (type !== 'command' && !isAllowedTool(program)) findings.noteUnknown('unknownCommand', `${name} ${program}`);
  const parentBuildTool =
    usage.effect === 'build' ? [context.parentBuildTool, name].filter(Boolean).join(' ') : context.parentBuildTool;
  checkProgram({ ...context, parentBuildTool }, words.slice(programIndex));
}
