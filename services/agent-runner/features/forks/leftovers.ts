// What a fork holds that no commit in the main repository can carry.
import { isDependencyOrBuild } from '../../assess/paths.ts';
import type { Changes } from '../../git/changes.ts';
import type { Repository } from '../../git/git.ts';
import { nameOf, records } from '../../git/snapshot.ts';

async function declaredSubmodules({ git }: Repository) {
  const query = git(['config', '--file', '.gitmodules', '-z', '--get-regexp', '^submodule\\..*\\.path$']);
  // Git fails where there is no such file or key.
  const entries = await query.then(records, () => []);
  return entries.map((entry) => entry.slice(entry.indexOf('\n') + 1));
}

async function isOnRemote({ git }: Repository, commit: string) {
  return (await git(['for-each-ref', '--count=1', '--contains', commit, 'refs/remotes'])).length > 0;
}

/** The submodules and nested repositories whose work a merge would lose, or would leave as a link to nothing. */
export async function strandedRepositories(own: Repository, { changes, skipped, submodules }: Changes) {
  const stranded = [
    ...skipped.filter((path) => path.endsWith('/')),
    ...submodules.filter(({ uncommitted }) => uncommitted).map(({ path }) => path),
  ];
  for (const { paths, submodule: link } of changes) {
    const path = paths.at(-1) ?? '';
    const isInner = (outer: { path: string }) => path.startsWith(`${outer.path}/`);
    if (!link || link.before === link.after || submodules.some(isInner)) continue;
    const repository = submodules.find((each) => each.path === path)?.repository;
    const canBeFetched =
      repository && (await declaredSubmodules(own)).includes(path) && (await isOnRemote(repository, link.after));
    if (!canBeFetched) stranded.push(path);
  }
  return [...new Set(stranded.map((path) => path.replace(/\/$/, '')))];
}

/** A folder that is ignored whole is named once. Dependency and build folders come last, since they can be made again. */
export async function ignoredFiles(own: Repository, { submodules }: Changes) {
  const found: string[] = [];
  const places = [{ under: '', repository: own }, ...submodules.map((each) => ({ ...each, under: `${each.path}/` }))];
  for (const { under, repository } of places) {
    const listing = await repository.git([
      'ls-files',
      '-z',
      '--others',
      '--ignored',
      '--exclude-standard',
      '--directory',
    ]);
    let folder: string | undefined;
    for (const path of records(listing)) {
      if (folder && path.startsWith(folder)) continue;
      folder = path.endsWith('/') ? path : undefined;
      found.push(under + path);
    }
  }
  const rank = (path: string) => Number(isDependencyOrBuild(nameOf(path)));
  return found.sort((a, b) => rank(a) - rank(b));
}
