// Checks a flag's value or an operand against the type that its usage line gives it, such as `num` or `file`.
import { basename, join } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import { throwHighRisk } from './high-risk.ts';
import {
  riskyTaskWords,
  safeEnvironment,
  safeScriptWords,
  safeShellVariables,
  safeTaskWords,
} from './knowledge/names.ts';
import { isSafeAwk, isSafeJq, isSafeSed } from './one-liners.ts';
import type { Argument } from './words.ts';

/** Returns a truthy value if the text is safe. */
type ValueCheck = (text: string, checker: AccessChecker, cwd: string) => unknown;

const checkFromRegex = (expression: RegExp) => (text: string) => expression.test(text);
const isStdinOrNull = checkFromRegex(/^(?:-|\/dev\/null)$/);
/** Splits a name such as `buildDebug` or `test:unit` into lower-case words. */
const wordsOf = (name: string) =>
  name
    .replace(/([a-z])(?=[A-Z])/g, '$1 ')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];
const hasNoRiskyWord = (name: string) => !wordsOf(name).some((word) => riskyTaskWords.has(word));

/** Whether a name is that of a safe build task, such as `test`, `test:unit`, `buildDebug` or Gradle's `:app:test`. */
export const isSafeTaskName = (name: string) =>
  /^[\w:.-]+$/.test(name) && safeTaskWords.has(wordsOf(name.replace(/^:.*:/, ''))[0] ?? '') && hasNoRiskyWord(name);

/** An argument of a build tool: a path, a test name or a pattern. Each piece that may be a path is checked as one. */
const checkToolArg: ValueCheck = (text, checker, cwd) => {
  // Refuse URLs, `@file` argument files, `~` paths, shell syntax, and lists like `{a,../b}` that leave the workspace.
  if (/:\/\/|^[@~]|[`;|&<>]|\$[({]|[{,]\s*(?:\/|\.\.)/.test(text)) return false;
  for (const piece of text.split(/[=:,]/)) checker.checkEdit(cwd, piece);
  return true;
};

/** Checks a script that a command runs. Its name must say that it builds, tests or starts the project. */
const checkScript: ValueCheck = (text, checker, cwd) => {
  const realPath = checker.checkChange(cwd, text);
  if (checker.kindWritten(realPath) === 'file') throwHighRisk('createdByCommand', text);
  const name = checker.relativePath(realPath) || 'main';
  const words = wordsOf(name.replace(/\.\w+$/, ''));
  const candidateTaskWords = [words[0], wordsOf(basename(name))[0], words.at(-1)];
  return (
    hasNoRiskyWord(name) && candidateTaskWords.some((word = '') => safeTaskWords.has(word) || safeScriptWords.has(word))
  );
};

/** A path that a build writes to. Some tools empty it first, so it must hold nothing worth keeping. */
const checkBuildOutput: ValueCheck = (text, checker, cwd) => {
  if (text !== '/dev/null' && !checker.isDisposable(checker.checkChange(cwd, text))) throwHighRisk('dataLoss', text);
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
  sed: isSafeSed,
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
  script: checkScript,
  /** Accepts only a local Go package, such as `./cmd` or `main.go`. Go would download any other name. */
  localPackage: (text, checker, cwd) => /^\.|\.go$/.test(text) && checkScript(text, checker, cwd),
  /** The `activate` script of a Python virtual environment. */
  venvActivate: (text, checker, cwd) =>
    /(?:^|\/)\.?v?env\/bin\/activate$/.test(text) && !checker.kindWritten(checker.checkChange(cwd, text)),
  /** Checks a path that the program lists but does not read, as `ls` does. It only has to be in the workspace. */
  path: (text, checker, cwd) => checker.checkInside(cwd, text),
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
  /** Checks a branch or tag that the command creates or merges, and records that the command has side effects. */
  newRef: (text, checker) => {
    checker.hasEffects = true;
    return /^\w[\w./@^~{}-]*$/.test(text);
  },
  /** A branch to check out. It must not look like a file, since `git checkout FILE` discards that file's changes. */
  branch: (text, checker, cwd) => {
    const path = join(cwd, text);
    if (
      checker.kindOnDisk(checker.checkInside(cwd, text)) ||
      checker.kindWritten(path) ||
      /\.[a-z]{2,}$|\/$/i.test(text)
    )
      throwHighRisk('dataLoss', text);
    return /^(?:-|\w[\w./@^~{}-]*)$/.test(text);
  },
};

/** Whether the text is a safe value of that type. Some types throw instead, to give a more specific reason. */
export function checkValue(type: string, text: string, checker: AccessChecker, cwd: string) {
  const checkForType = CHECK_BY_TYPE[type];
  if (!checkForType) throw new Error(`A usage line names the unknown type ${type}`);
  return Boolean(checkForType(text, checker, cwd));
}

/** Checks a variable assignment. Pass `exportContext` if programs will see the variable, and not only the shell. */
export function checkVariable(name: string, exportContext?: { checker: AccessChecker; cwd: string; value: Argument }) {
  if (!exportContext) {
    if (!safeShellVariables.test(name) || name in process.env) throwHighRisk('unsafeVariable', name);
    return;
  }
  const { checker, cwd, value } = exportContext;
  const type = safeEnvironment.get(name);
  if (!type || value.origin) throwHighRisk('unsafeVariable', name);
  if (value.text && !checkValue(type, value.text, checker, cwd)) throwHighRisk('unsafeVariable', name);
}
