// What git would do beyond its arguments: run what its settings name, and print files that nobody named.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readText } from '../../../shared/files.ts';
import type { Invocation } from './arguments.ts';
import { doubt } from './doubt.ts';
import { inertGitSettings } from './knowledge/git.ts';
import { isCredential, within } from './paths.ts';
import { holdsSecret, passOver, search } from './search.ts';
import type { Survey } from './survey.ts';

const PATIENCE_MS = 1000;
const STEPS_FOR_A_LISTING = 15_000;

/** `store` is the folder with the repository's settings and hooks. */
function repositoryAt(survey: Survey, folder: string): { top: string; store: string } | undefined {
  const marker = join(folder, '.git');
  const kind = survey.kindOf(marker);
  if (kind === 'link') doubt('settings', survey.name(marker));
  if (kind) {
    const own = kind === 'folder' ? marker : resolve(folder, readText(marker)?.replace('gitdir:', '').trim() ?? '');
    return { top: folder, store: resolve(own, readText(join(own, 'commondir'))?.trim() ?? '.') };
  }
  // Plain files can make a bare repository, with settings of its own.
  const head = join(folder, 'HEAD');
  if (survey.kindOf(head) === 'file' || survey.kindOf(head) === 'link' || survey.madeAs(head))
    doubt('settings', survey.name(head));
  return dirname(folder) === folder ? undefined : repositoryAt(survey, dirname(folder));
}

/** The first setting or hook, here or in a submodule, that could make a reading command run a program. */
function activeSetting(survey: Survey, top: string, store: string, isSubmodule = false): string | undefined {
  survey.spend(50, 'git');
  let section = '';
  let hooks = join(store, 'hooks');
  for (const line of readText(join(store, 'config'))?.match(/^[ \t]*[^\s#;].*/gm) ?? []) {
    const header = /^\s*\[([\w-]+)(?: "[^"\\]*")?\]\s*$/.exec(line);
    const [, key = line, value = ''] = /^\s*([\w-]+)\s*(?:=\s*(.*[^\\])?)?$/.exec(line) ?? [];
    const setting = `${section}.${key}`.toLowerCase();
    if (header) section = header[1] ?? '';
    else if (isSubmodule && setting === 'core.worktree') continue;
    else if (key === line || !inertGitSettings.test(setting)) return setting;
    else if (setting === 'core.hookspath') hooks = resolve(top, value.trim());
  }
  // Even `git status` refreshes the index.
  if (existsSync(join(hooks, 'post-index-change'))) return 'post-index-change';
  const folders = [join(store, 'modules')].filter(existsSync);
  for (const folder of folders) {
    const entries = survey.entries(folder, 'git');
    const found = entries.has('HEAD') && activeSetting(survey, top, folder, true);
    if (found) return found;
    if (!entries.has('HEAD'))
      for (const [name, kind] of entries) if (kind === 'folder') folders.push(join(folder, name));
  }
}

const NAMES = ['--name-only', '--no-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules', '--no-relative'];
const HISTORY = ['log', ...NAMES, '--format=', '-m', '--root', '--no-show-signature'];

/** A fixed command that names the files whose content the real one would print or stage, if it does that. */
function listingFor({ traits, operands, beforeDashes = operands.length }: Invocation) {
  const given = operands.filter(({ type }) => type !== 'text').map(({ text }) => text);
  if (traits.has('stages'))
    return ['ls-files', '-z', '--full-name', '-mo', '--exclude-standard', '--', ...(given.length ? given : [':/'])];
  if (traits.has('greps')) return ['ls-files', '-z', '--full-name', '--', ...given];
  if (!traits.has('patch') && (traits.has('log') || (traits.has('summary') && traits.has('diff')))) return;
  // The hash of a file would print it without its name.
  const revisions = given
    .slice(0, beforeDashes)
    .map((text) => text.replace(/(?<=^|\.\.)[\da-f]{4,64}(?=$|\.\.)/gi, '$&^{commit}'));
  const selection = ['-z', ...revisions, ...(beforeDashes < given.length ? ['--', ...given.slice(beforeDashes)] : [])];
  if (traits.has('diff')) return ['diff', ...NAMES, ...(traits.has('cached') ? ['--cached'] : []), ...selection];
  if (traits.has('show'))
    return [...HISTORY, '--no-walk', ...(traits.has('summary') && !traits.has('patch') ? ['-0'] : []), ...selection];
  // Following a file through its renames can end at any other.
  if (traits.has('follows')) return [...HISTORY, '--all', '-z'];
  if (traits.has('log'))
    return [...HISTORY, '--full-history', ...(traits.has('everyRef') ? ['--all'] : []), ...selection];
}

export function checkGit(survey: Survey, cwd: string, call: Invocation) {
  const repository = repositoryAt(survey, cwd);
  const listing = listingFor(call);
  if (!repository) {
    // Outside a repository, `git diff` compares any two folders.
    if (listing) for (const { text } of call.operands) search(survey, cwd, text, { filters: [] });
    return;
  }
  const { top, store } = repository;
  if (call.traits.has('remotes') && holdsSecret(join(store, 'config'))) doubt('credential', '.git/config');
  for (const { type, text } of call.operands) {
    const fromTop = type === 'revision' && /:(?!\.\.?\/)(.+)/.exec(text)?.[1];
    if (fromTop) survey.read(top, fromTop);
  }
  const setting = activeSetting(survey, top, store);
  if (setting) survey.acts = true;
  if (!listing) return;
  if (setting) doubt('settings', setting);
  // `git grep` takes a revision there too, and other files than today's would be searched.
  if (call.traits.has('greps'))
    for (const { type, text } of call.operands.slice(0, call.beforeDashes))
      if (type !== 'text' && !survey.kindOf(survey.look(cwd, text))) doubt('command', `${call.name} ${text}`);

  survey.spend(STEPS_FOR_A_LISTING, call.name);
  const { stdout, stderr, status, error } = spawnSync(
    'git',
    ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', ...listing],
    {
      cwd,
      env: {
        PATH: process.env.PATH,
        HOME: process.env.HOME,
        XDG_CONFIG_HOME: process.env.XDG_CONFIG_HOME,
        LC_ALL: 'C',
      },
      encoding: 'utf8',
      timeout: PATIENCE_MS,
      maxBuffer: 8 << 20,
    },
  );
  if (error) doubt('large', call.name);
  if (stderr.includes('dereferences to'))
    doubt('command', `${call.name} ${call.operands.map(({ text }) => text).join(' ')}`);
  // The real command will most likely fail too, but that is not a thing to let through unasked.
  if (status !== 0) survey.acts = true;
  const wholeRepository = top === survey.root;
  for (const name of new Set(stdout.split('\0'))) {
    if (!name) continue;
    if (!wholeRepository && within(survey.root, join(top, name)) === undefined) doubt('outside', name);
    if (!isCredential(name)) continue;
    if (call.traits.has('greps')) passOver(survey, join(top, name));
    else doubt('credential', name);
  }
}
