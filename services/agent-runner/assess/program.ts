// Checks one program with its arguments against what is known of it.
import { basename, dirname, join } from 'node:path';
import { type Invocation, sortArguments } from './arguments.ts';
import { doubt } from './doubt.ts';
import { checkGit } from './git.ts';
import { javascript } from './knowledge/builds.ts';
import { keepsMostLines } from './one-liners.ts';
import { type Filter, filterFor, globFilter, search } from './search.ts';
import type { Survey } from './survey.ts';
import { transfer } from './transfer.ts';
import { programNamed } from './usage.ts';
import { checkValue, checkVariable, isTask } from './values.ts';
import type { Argument } from './words.ts';

interface Site {
  survey: Survey;
  cwd: string;
  runShell(script: string, cwd: string): void;
}

const SYSTEM_FOLDER = /^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?bin\/(?=[^/]+$)/;
const ASKS_ABOUT_ITSELF = /^--(?:version|help)$/;

const FILTERS: Record<string, (pattern: string) => Filter> = {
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
  Object.keys(javascript).some((key) => key.split(' ')[0]?.split('|').includes(name));

const startsCommand = (type: string, word: string) =>
  type === 'command' || type === 'tool' || (type === 'taskOrTool' && !isTask(word) && isBuildTool(word));

export function checkProgram(site: Site, [first, ...words]: Argument[]) {
  if (!first) return;
  if (first.from) doubt('value', first.text);
  const { survey, cwd } = site;
  survey.spend(1 + words.length / 4, first.text);
  let name = first.text.replace(SYSTEM_FOLDER, '');
  if (name.includes('/')) {
    // The workspace's own copy of a tool, which may well be a link to one outside it.
    if (survey.madeAs(join(survey.change(cwd, dirname(name)), basename(name)))) doubt('made', name);
    if (!isBuildTool(basename(name))) return checkProgram(site, [{ text: 'sh' }, first, ...words]);
    name = basename(name);
  }
  const program = programNamed(name) ?? doubt('command', first.text);
  const only = words.length === 1 && !words[0]?.from ? (words[0]?.text ?? '') : '';
  if (ASKS_ABOUT_ITSELF.test(only) && !program.subcommands.has(only) && isBuildTool(name)) survey.acts = true;
  else checkInvocation(site, sortArguments(name, program, words, startsCommand));
}

function checkInvocation(site: Site, call: Invocation) {
  const { survey } = site;
  const { name, traits, options, operands, usage } = call;
  let { cwd } = site;
  for (const { type, text } of options) if (type === 'cd') cwd = survey.read(cwd, text);
  if (usage.effect === 'build' && survey.taskFile) doubt('made', survey.taskFile);
  if (usage.effect !== 'read' || traits.has('acts')) survey.acts = true;
  // Alone, `env` and `set` print every variable, and an interpreter runs what is piped to it.
  if (usage.traits.includes('needsOperand') && !operands.length && !call.rest && !traits.has('complete'))
    doubt('command', name);
  if (traits.has('noPaths') && call.beforeDashes !== undefined) doubt('loses', operands.at(-1)?.text ?? name);

  const filters: Filter[] = [];
  const searched: string[] = [];
  for (const { type, text } of [...options, ...operands]) {
    const filter = FILTERS[type];
    if (filter) filters.push(filter(text));
    // Once it lists, `git branch` takes patterns and makes nothing.
    else if (type === 'newRef' && traits.has('lists')) continue;
    else if (type === 'searched') searched.push(text);
    else if (type === 'shell') site.runShell(text, cwd);
    else if (type === 'file' && traits.has('edits')) editInPlace(survey, cwd, call, text);
    else if (type !== 'cd' && !checkValue(type, text, survey, cwd)) doubt('command', `${name} ${text}`);
  }

  const deep = traits.has('deep') && !traits.has('namesOnly');
  if (deep && !searched.length) searched.push('.');
  const skipsIgnored = traits.has('ignores') && !traits.has('everything');
  const skipsHidden = skipsIgnored && !traits.has('hidden');
  for (const path of searched)
    if (deep && path !== '/dev/null')
      search(survey, cwd, path, { skipsHidden, skipsIgnored, followsLinks: traits.has('follows'), filters });
    else checkValue(traits.has('namesOnly') ? 'path' : 'file', path, survey, cwd);

  for (const how of ['copy', 'move', 'link'] as const) {
    if (!traits.has(how)) continue;
    if (operands.length < 2 || operands.at(-1)?.from) doubt('command', name);
    transfer(
      survey,
      cwd,
      how,
      operands.map(({ text }) => text),
    );
  }
  if (traits.has('git')) checkGit(survey, cwd, call);
  if (call.rest) checkRest({ ...site, cwd }, call, call.rest);
}

/** `sed -i` keeps only what its script prints. */
function editInPlace(survey: Survey, cwd: string, { traits, options, operands }: Invocation, file: string) {
  survey.edit(cwd, file);
  const scripts = [...options, ...operands].filter(({ type }) => type === 'sed');
  if (traits.has('quiet') || !scripts.every(({ text }) => keepsMostLines(text))) survey.replace(cwd, file);
  else survey.write(cwd, file);
  for (const { type, text } of options) if (type === 'suffix') survey.replace(cwd, file + text);
}

function checkRest(site: Site, { name, traits }: Invocation, { type, words }: NonNullable<Invocation['rest']>) {
  const start = traits.has('assigns') ? words.findIndex(({ text }) => !/^\w+=/.test(text)) : 0;
  if (start < 0) doubt('command', name);
  for (const { text, from } of words.slice(0, start)) {
    const equals = text.indexOf('=');
    checkVariable(text.slice(0, equals), { ...site, value: { text: text.slice(equals + 1), from } });
  }

  const program = words[start]?.text ?? '';
  // Under another tool's name, npx would download a stranger's package.
  const known = traits.has('downloads') ? isJavascriptTool : isBuildTool;
  if (type !== 'command' && !known(program)) doubt('command', `${name} ${program}`);
  checkProgram(site, words.slice(start));
}
