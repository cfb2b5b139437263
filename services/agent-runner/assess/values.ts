// Checks a flag's value or an operand against the type that its usage line gives it, such as `num` or `file`.
import { basename, join } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import { dangerInName, splitNameIntoWords } from './dangers.ts';
import { throwDanger } from './findings.ts';
import { checkUrl } from './hosts.ts';
import { safeEnvironment, safeScriptWords, safeShellVariables, safeTaskWords } from './knowledge/names.ts';
import { isSafeAwk, isSafeJq, isSafeSed } from './one-liners.ts';
import type { CommandContext } from './program.ts';
import { checkAsScript } from './unknown-command.ts';
import type { Argument } from './words.ts';

/** Returns a truthy value if the text is safe. */
type ValueCheck = (text: string, checker: AccessChecker, cwd: string) => unknown;

const checkFromRegex = (expression: RegExp) => (text: string) => expression.test(text);
const isStdinOrNull = checkFromRegex(/^(?:-|\/dev\/null)$/);
const hasNoRiskyWord = (name: string) => !dangerInName(name) && !splitNameIntoWords(name).includes('install');

/** Whether a name is that of a safe build task, such as `test`, `test:unit`, `buildDebug` or Gradle's `:app:test`. */
export const isSafeTaskName = (name: string) =>
  /^[\w:.-]+$/.test(name) &&
  safeTaskWords.has(splitNameIntoWords(name.replace(/^:.*:/, ''))[0] ?? '') &&
  hasNoRiskyWord(name);

/** An argument of a build tool: a path, a test name or a pattern. Each piece that may be a path is checked as one. */
const checkToolArg: ValueCheck = (text, checker, cwd) => {
  // Refuse URLs, `@file` argument files, `~` paths, shell syntax, and lists like `{a,../b}` that leave the workspace.
  if (/:\/\/|^[@~]|[`;|&<>]|\$[({]|[{,]\s*(?:\/|\.\.)/.test(text)) return false;
  for (const piece of text.split(/[=:,]/)) checker.checkEdit(cwd, piece);
  return true;
};

/** Checks a script that a command runs. Its name must say that it builds, tests or starts the project. */
const checkScriptPath: ValueCheck = (text, checker, cwd) => {
  const realPath = checker.checkChange(cwd, text);
  if (checker.kindWritten(realPath) === 'file') throwDanger('createdByCommand', text);
  const name = checker.relativePath(realPath) || 'main';
  const words = splitNameIntoWords(name.replace(/\.\w+$/, ''));
  const candidateTaskWords = [words[0], splitNameIntoWords(basename(name))[0], words.at(-1)];
  return (
    hasNoRiskyWord(name) && candidateTaskWords.some((word = '') => safeTaskWords.has(word) || safeScriptWords.has(word))
  );
};

/** A path that a build writes to. Some tools empty it first, so it must hold nothing worth keeping. */
const checkBuildOutput: ValueCheck = (text, checker, cwd) => {
  if (text !== '/dev/null' && !checker.isDisposable(checker.checkChange(cwd, text))) throwDanger('dataLoss', text);
  return true;
};

const CHECK_BY_TYPE: Record<string, ValueCheck> = {
  text: () => true,
  /** Accepts any commit message. Unlike other types, a message may come from a command substitution. */
  message: () => true,
  num: checkFromRegex(/^[-+]?\d[\d.,]*[a-zA-Z%]{0,3}$/),
  char: checkFromRegex(/^\\?.?$/su),
  word: checkFromRegex(/^\w[\w.,:+=-]*$/),
  fields: checkFromRegex(/^[\d,-]+$/),
  /** The name of a package in a monorepo, or a filter for such names. */
  package: checkFromRegex(/^(?!.*\.\.\/)[\w@:.*][\w@:./*,-]*$/),
  suffix: checkFromRegex(/^\.(?:bak|orig|tmp)$/),
  dateFormat: checkFromRegex(/^\+/),
  /** A printf format with only `%s` and `%b`. Other conversions can assign to variables, or evaluate code in zsh. */
  printFormat: (text) => !text.replace(/%(?:%|-?\d*s|b)/g, '').includes('%'),
  nodeOptions: checkFromRegex(
    /^(?:--(?:max[-_]old[-_]space[-_]size=\d+|experimental-vm-modules|no-warnings|enable-source-maps) ?)+$/,
  ),
  mode: checkFromRegex(/^(?:[ug]?\+x|a\+x|[67][0-5][0-5])$/),
  shellOption: checkFromRegex(/^(?:pipefail|errexit|nounset)$/),
  /** A git format without signature fields, since checking a signature runs a program. */
  gitFormat: (text) => !/%[-+ ]?G|signature/.test(text),
  gitKey: checkFromRegex(/^(?:user\.(?:name|email)|core\.\w+|init\.defaultBranch)$/i),
  /** The name of a git remote. git.ts checks that the repository has it. */
  remote: checkFromRegex(/^\w[\w.-]*$/),
  /**
   * A branch, a tag, or an issue or PR number. `:` is refused: it would make a URL, or a refspec that moves a branch.
   */
  remoteRef: checkFromRegex(/^#?\w[\w./-]*$/),
  /** `OWNER/REPO`. The form `HOST/OWNER/REPO` is refused, since it names another server. */
  githubRepository: checkFromRegex(/^[\w-]+\/[\w.-]+$/),
  /**
   * A package name, with or without a version. A URL, a path or `user/repo` is refused, since it bypasses the registry.
   */
  registryPackage: (text) =>
    /^(?:@[\w.-]+\/)?\w[\w.-]*(?:@[\w^~*<>=][\w.^~*<>=-]*)?$/.test(text) && !/\.(?:tgz|tar|gz)$/i.test(text),
  url: (text, checker) => checkUrl(checker.findings, text),
  acceptHeader: checkFromRegex(/^accept: ?[\w/+.*-]+$/i),
  port: checkFromRegex(/^(?:tcp|udp)?:\d+$/i),
  psLetters: checkFromRegex(/^[afuwx]+$/),
  psColumns: (text) => /^[\w%,=+-]+$/.test(text) && !/env/i.test(text),
  sed: (text, checker, cwd) => {
    if (isSafeSed(text)) return true;
    const writtenFile = /w ([\w./-]+)$/m.exec(text)?.[1];
    if (writtenFile) checker.checkOverwrite(cwd, writtenFile);
    return false;
  },
  awk: isSafeAwk,
  jq: isSafeJq,
  task: isSafeTaskName,
  taskOrTool: isSafeTaskName,
  /** A make target. A number is allowed too, because the `4` in `make -j 4` is parsed as an operand. */
  makeGoal: (text) => isSafeTaskName(text) || /^\d+$/.test(text),
  /** In Gradle and Maven, `clean` is built in and only empties the output folder. */
  gradleTask: (text, checker, cwd) =>
    text === 'clean' ? checkBuildOutput('build', checker, cwd) : isSafeTaskName(text),
  mavenGoal: (text, checker, cwd) =>
    text === 'clean'
      ? checkBuildOutput('target', checker, cwd)
      : isSafeTaskName(text) || /^dependency:(?:tree|analyze)$/.test(text),
  goSetting: checkFromRegex(/^GO(?:PATH|ROOT|OS|ARCH|VERSION|MOD|CACHE|MODCACHE)$/),
  localProject: checkFromRegex(/^\.(?:\[[\w,-]+\])?$/),
  /** Accepts a pip requirements file, unless this tool call wrote it and so chose the packages. */
  requirements: (text, checker, cwd) => /^[\w./-]+$/.test(text) && !checker.kindWritten(checker.checkRead(cwd, text)),
  toolArg: checkToolArg,
  /** An argument for the repository's own script. It may be a subcommand, so words such as `deploy` are refused. */
  scriptArg: (text, checker, cwd) => hasNoRiskyWord(text) && checkToolArg(text, checker, cwd),
  script: checkScriptPath,
  /** Accepts only a local Go package, such as `./cmd` or `main.go`. Go would download any other name. */
  localPackage: (text, checker, cwd) => /^\.|\.go$/.test(text) && checkScriptPath(text, checker, cwd),
  /** The `activate` script of a Python virtual environment. */
  venvActivate: (text, checker, cwd) =>
    /(?:^|\/)\.?v?env\/bin\/activate$/.test(text) && !checker.kindWritten(checker.checkChange(cwd, text)),
  /** Checks a path that the program lists but does not read, as `ls` does. */
  path: (text, checker, cwd) => checker.checkListed(cwd, text),
  file: (text, checker, cwd) => {
    if (!isStdinOrNull(text)) checker.checkRead(cwd, text);
    return true;
  },
  changed: (text, checker, cwd) => checker.checkChange(cwd, text),
  written: (text, checker, cwd) => {
    if (text !== '/dev/null') checker.checkWrite(cwd, text);
    return true;
  },
  overwritten: (text, checker, cwd) => {
    if (text !== '/dev/null') checker.checkOverwrite(cwd, text);
    return true;
  },
  newFolder: (text, checker, cwd) => {
    checker.checkWrite(cwd, text, 'folder');
    return true;
  },
  buildOutput: checkBuildOutput,
  /** A git revision, a path, or both, as in `HEAD:src/main.ts`. */
  revision: (text, checker, cwd) => {
    if (text.startsWith(':')) return false;
    return checker.checkRead(cwd, text.slice(text.lastIndexOf(':') + 1));
  },
  /** A branch or tag that the command creates or merges. */
  newRef: checkFromRegex(/^\w[\w./@^~{}-]*$/),
  /** A file whose changes the command throws away. */
  discarded: (text) => throwDanger('dataLoss', text),
  /** A branch to check out. It must not look like a file, since `git checkout FILE` discards that file's changes. */
  branch: (text, checker, cwd) => {
    const path = join(cwd, text);
    if (
      checker.kindOnDisk(checker.checkInside(cwd, text)) ||
      checker.kindWritten(path) ||
      /\.[a-z]{2,}$|\/$/i.test(text)
    )
      throwDanger('dataLoss', text);
    return /^(?:-|\w[\w./@^~{}-]*)$/.test(text);
  },
};

/** Whether the text is a safe value of that type. Some types throw instead, to give a more specific reason. */
export function checkValue(type: string, text: string, checker: AccessChecker, cwd: string) {
  const checkForType = CHECK_BY_TYPE[type];
  if (!checkForType) throw new Error(`A usage line names the unknown type ${type}`);
  return Boolean(checkForType(text, checker, cwd));
}

/** Checks a variable assignment. `isExported` means that programs see the variable, and not only the shell. */
export function checkVariable(context: CommandContext, name: string, value: Argument, isExported: boolean) {
  const { checker, cwd } = context;
  const type = safeEnvironment.get(name);
  const isSafe = isExported
    ? type && !value.origin && (!value.text || checkValue(type, value.text, checker, cwd))
    : safeShellVariables.test(name) && !(name in process.env);
  if (isSafe) return;
  checker.findings.noteUnknown('unsafeVariable', name);
  // Programs run the value of a variable such as `PAGER` or `GIT_SSH_COMMAND`.
  if (!value.origin) checkAsScript(context, value.text);
}
