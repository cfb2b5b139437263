// The types that a usage line can give to a flag's value or an operand.
import { basename, join } from 'node:path';
import { doubt } from './doubt.ts';
import { plainVariables, safeEnvironment, scriptNames, taskNames, taskNamesNever } from './knowledge/names.ts';
import { isPlainAwk, isPlainJq, isPlainSed } from './one-liners.ts';
import type { Survey } from './survey.ts';
import type { Argument } from './words.ts';

type Check = (text: string, survey: Survey, cwd: string) => unknown;

const matching = (expression: RegExp) => (text: string) => expression.test(text);
const isStream = matching(/^(?:-|\/dev\/null)$/);
const wordsOf = (name: string) =>
  name
    .replace(/([a-z])(?=[A-Z])/g, '$1 ')
    .toLowerCase()
    .match(/[a-z\d]+/g) ?? [];
const isHarmless = (name: string) => !wordsOf(name).some((word) => taskNamesNever.has(word));

/** `test`, `test:unit`, `buildDebug`, and Gradle's `:app:test`. */
export const isTask = (name: string) =>
  /^[\w:.-]+$/.test(name) && taskNames.has(wordsOf(name.replace(/^:.*:/, ''))[0] ?? '') && isHarmless(name);

/** A path, a test's name or a pattern, as build tools take them. Whatever could be a path in it must be a fair one. */
const argument: Check = (text, survey, cwd) =>
  !/:\/\/|^[@~]|[`;|&<>]|\$[({]|[{,]\s*(?:\/|\.\.)/.test(text) &&
  text.split(/[=:,]/).every((piece) => survey.edit(cwd, piece));

/** The repository's own code, if its name says that it builds, tests or starts the project. */
const script: Check = (text, survey, cwd) => {
  const real = survey.change(cwd, text);
  if (survey.madeAs(real) === 'file') doubt('made', text);
  const name = survey.name(real) || 'main';
  const words = wordsOf(name.replace(/\.\w+$/, ''));
  const telling = [words[0], wordsOf(basename(name))[0], words.at(-1)];
  return isHarmless(name) && telling.some((word = '') => taskNames.has(word) || scriptNames.has(word));
};

/** Where a build writes. Some empty it first. */
const output: Check = (text, survey, cwd) =>
  text === '/dev/null' || survey.isDisposable(survey.change(cwd, text)) || doubt('loses', text);

const TYPES: Record<string, Check> = {
  text: () => true,
  /** Text that may come from a substitution. */
  message: () => true,
  num: matching(/^[-+]?\d[\d.,]*[a-zA-Z%]{0,3}$/),
  char: matching(/^\\?.?$/su),
  word: matching(/^\w[\w.,:+=-]*$/),
  fields: matching(/^[\d,-]+$/),
  /** A package of the same repository. */
  member: matching(/^(?!.*\.\.\/)[\w@:.*][\w@:./*,-]*$/),
  suffix: matching(/^\.(?:bak|orig|tmp)$/),
  dateFormat: matching(/^\+/),
  /** Other conversions assign to variables, or evaluate their argument in zsh. */
  printFormat: (text) => !text.replace(/%(?:%|-?\d*s|b)/g, '').includes('%'),
  nodeOptions: matching(
    /^(?:--(?:max[-_]old[-_]space[-_]size=\d+|experimental-vm-modules|no-warnings|enable-source-maps) ?)+$/,
  ),
  mode: matching(/^(?:[ug]?\+x|a\+x|[67][0-5][0-5])$/),
  shellOption: matching(/^(?:pipefail|errexit|nounset)$/),
  /** A format without the fields that check a signature, which runs a program. */
  gitFormat: (text) => !/%[-+ ]?G|signature/.test(text),
  gitKey: matching(/^(?:user\.(?:name|email)|core\.\w+|init\.defaultBranch)$/i),
  sed: isPlainSed,
  awk: isPlainAwk,
  jq: isPlainJq,
  task: isTask,
  taskOrTool: isTask,
  /** With the number of `-j 4`. */
  makeGoal: (text) => isTask(text) || /^\d+$/.test(text),
  /** In these two, `clean` is the tool's own, and empties only its output folder. */
  gradleTask: (text, survey, cwd) => (text === 'clean' ? output('build', survey, cwd) : isTask(text)),
  mavenGoal: (text, survey, cwd) =>
    text === 'clean' ? output('target', survey, cwd) : isTask(text) || /^dependency:(?:tree|analyze)$/.test(text),
  goSetting: matching(/^GO(?:PATH|ROOT|OS|ARCH|VERSION|MOD|CACHE|MODCACHE)$/),
  localProject: matching(/^\.(?:\[[\w,-]+\])?$/),
  requirements: (text, survey, cwd) => /^[\w./-]+$/.test(text) && !survey.madeAs(survey.read(cwd, text)),
  argument,
  /** An argument of the repository's own code. */
  parameter: (text, survey, cwd) => isHarmless(text) && argument(text, survey, cwd),
  script,
  /** A Go package: a folder here, never a module to download. */
  localPackage: (text, survey, cwd) => /^\.|\.go$/.test(text) && script(text, survey, cwd),
  activate: (text, survey, cwd) =>
    /(?:^|\/)\.?v?env\/bin\/activate$/.test(text) && !survey.madeAs(survey.change(cwd, text)),
  /** Only its name and size are seen. */
  path: (text, survey, cwd) => survey.look(cwd, text),
  file: (text, survey, cwd) => isStream(text) || survey.read(cwd, text),
  changed: (text, survey, cwd) => survey.change(cwd, text),
  out: (text, survey, cwd) => text === '/dev/null' || (survey.write(cwd, text) ?? true),
  replaced: (text, survey, cwd) => text === '/dev/null' || (survey.replace(cwd, text) ?? true),
  folder: (text, survey, cwd) => survey.write(cwd, text, 'folder') ?? true,
  output,
  /** A revision or a path, or `revision:path`. */
  revision: (text, survey, cwd) => !text.startsWith(':') && survey.read(cwd, text.slice(text.lastIndexOf(':') + 1)),
  /** A branch or a tag to make, which is more than a read. */
  newRef: (text, survey) => {
    survey.acts = true;
    return /^\w[\w./@^~{}-]*$/.test(text);
  },
  /** Given a file's name instead, `git checkout` would discard its changes. */
  branch: (text, survey, cwd) => {
    const path = join(cwd, text);
    if (survey.kindOf(survey.look(cwd, text)) || survey.madeAs(path) || /\.[a-z]{2,}$|\/$/i.test(text))
      doubt('loses', text);
    return /^(?:-|\w[\w./@^~{}-]*)$/.test(text);
  },
};

/** Whether the text is a fair value of that type. Throws a doubt where there is a better reason to give. */
export function checkValue(type: string, text: string, survey: Survey, cwd: string) {
  const check = TYPES[type];
  if (!check) throw new Error(`A usage line names the unknown type ${type}`);
  return Boolean(check(text, survey, cwd));
}

/** With `exported`, programs will see the variable; without it only the shell does. */
export function checkVariable(name: string, exported?: { survey: Survey; cwd: string; value: Argument }) {
  const type = safeEnvironment.get(name);
  const fair = exported
    ? type &&
      !exported.value.from &&
      (!exported.value.text || checkValue(type, exported.value.text, exported.survey, exported.cwd))
    : plainVariables.test(name) && !(name in process.env);
  if (!fair) doubt('variable', name);
}
