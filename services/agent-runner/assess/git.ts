// What git would do beyond its arguments: run what its settings name, and print files that nobody named.
import { join } from 'node:path';
import type { Invocation } from './arguments.ts';
import { doubt } from './doubt.ts';
import { isCredential, within } from './paths.ts';
import { activeSetting, askGit, repositoryAt } from './repository.ts';
import { holdsSecret, passOver, search } from './search.ts';
import type { Survey } from './survey.ts';

const STEPS_FOR_A_LISTING = 15_000;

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
  if (call.traits.has('remotes') && holdsSecret(survey, join(store, 'config'))) doubt('credential', '.git/config');
  for (const { type, text } of call.operands) {
    const fromTop = type === 'revision' && /:(?!\.\.?\/)(.+)/.exec(text)?.[1];
    if (fromTop) survey.read(top, fromTop);
  }
  const setting = activeSetting(survey, repository);
  if (setting) survey.acts = true;
  if (!listing) return;
  if (setting) doubt('settings', setting);
  // `git grep` takes a revision there too, and other files than today's would be searched.
  if (call.traits.has('greps'))
    for (const { type, text } of call.operands.slice(0, call.beforeDashes))
      if (type !== 'text' && !survey.kindOf(survey.look(cwd, text))) doubt('command', `${call.name} ${text}`);

  survey.spend(STEPS_FOR_A_LISTING, call.name);
  const { stdout, stderr, status } = askGit(survey, cwd, listing, call.name);
  if (stderr.includes('dereferences to'))
    doubt('command', `${call.name} ${call.operands.map(({ text }) => text).join(' ')}`);
  // The real command will most likely fail too, but that is not a thing to let through unasked.
  if (status !== 0) survey.acts = true;
  const wholeRepository = top === survey.root;
  for (const name of new Set(stdout.split('\0'))) {
    if (!name) continue;
    if (!wholeRepository && within(survey.root, join(top, name)) === undefined) doubt('outside', name);
    if (call.traits.has('greps')) {
      if (isCredential(name)) passOver(survey, join(top, name));
    } else if (isCredential(name)) doubt('credential', name);
    // A file may have been committed before it was ignored.
    else survey.reveal(join(top, name));
  }
}
