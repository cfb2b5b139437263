// Finds the work in a fork that a merge cannot carry over.
import { isDependencyOrBuild } from '../../assess/paths.ts';
import type { Changes } from '../../git/changes.ts';
import type { Repository } from '../../git/git.ts';
import { decodePath, splitRecords } from '../../git/snapshot.ts';

async function declaredSubmodules({ git }: Repository) {
  const query = git(['config', '--file', '.gitmodules', '-z', '--get-regexp', '^submodule\\..*\\.path$']);
  // Git fails where there is no such file or key.
  const entries = await query.then(splitRecords, () => []);
  return entries.map((entry) => entry.slice(entry.indexOf('\n') + 1));
}

async function isOnRemote({ git }: Repository, commit: string) {
  return (await git(['for-each-ref', '--count=1', '--contains', commit, 'refs/remotes'])).length > 0;
}

/**
 * The submodules and nested repositories whose work a merge would lose, or whose commit could not be fetched
 * afterwards.
 */
export async function unmergeableRepositories(worktree: Repository, { changes, skipped, submodules }: Changes) {
  const unmergeable = [
    ...skipped.filter((path) => path.endsWith('/')),
    ...submodules.filter(({ uncommitted }) => uncommitted).map(({ path }) => path),
  ];
  for (const { paths, submodule: gitlink } of changes) {
    const path = paths.at(-1) ?? '';
    const isInner = (outer: { path: string }) => path.startsWith(`${outer.path}/`);
    if (!gitlink || gitlink.before === gitlink.after || submodules.some(isInner)) continue;
    const repository = submodules.find((each) => each.path === path)?.repository;
    const canBeFetched =
      repository &&
      (await declaredSubmodules(worktree)).includes(path) &&
      (await isOnRemote(repository, gitlink.after));
    if (!canBeFetched) unmergeable.push(path);
  }
  return [...new Set(unmergeable.map((path) => path.replace(/\/$/, '')))];
}

/**
 * Lists the git-ignored files, with a wholly ignored folder as one entry. Dependency and build folders come last, since
 * they can be recreated.
 */
export async function ignoredFiles(worktree: Repository, { submodules }: Changes) {
  const found: string[] = [];
  const places = [
    { prefix: '', repository: worktree },
    ...submodules.map((each) => ({ ...each, prefix: `${each.path}/` })),
  ];
  for (const { prefix, repository } of places) {
    const listing = await repository.git([
      'ls-files',
      '-z',
      '--others',
      '--ignored',
      '--exclude-standard',
      '--directory',
    ]);
    let folder: string | undefined;
    for (const path of splitRecords(listing)) {
      if (folder && path.startsWith(folder)) continue;
      folder = path.endsWith('/') ? path : undefined;
      found.push(prefix + path);
    }
  }
  const rank = (path: string) => Number(isDependencyOrBuild(decodePath(path)));
  return found.sort((a, b) => rank(a) - rank(b));
}
