// Finds the work in a fork that a merge cannot carry over.
import { isDependencyOrBuild } from '../../assess/paths.ts';
import type { Changes } from '../../git/changes.ts';
import type { Repository } from '../../git/git.ts';
import { decodePath, splitRecords } from '../../git/snapshot.ts';

async function declaredSubmodules({ git }: Repository) {
  const configLookup = git(['config', '--file', '.gitmodules', '-z', '--get-regexp', '^submodule\\..*\\.path$']);
  // Git fails if `.gitmodules` is missing or lists no paths, which means that there are no submodules.
  const entries = await configLookup.then(splitRecords, () => []);
  return entries.map((entry) => entry.slice(entry.indexOf('\n') + 1));
}

async function isOnRemote({ git }: Repository, commit: string) {
  return (await git(['for-each-ref', '--count=1', '--contains', commit, 'refs/remotes'])).length > 0;
}

/**
 * Lists the submodules and nested repositories that block a merge: those with uncommitted work, and those at a commit
 * that the main checkout could not fetch.
 */
export async function unmergeableRepositories(worktree: Repository, { changes, skipped, submodules }: Changes) {
  const unmergeablePaths = [
    ...skipped.filter((path) => path.endsWith('/')),
    ...submodules.filter(({ uncommitted }) => uncommitted).map(({ path }) => path),
  ];
  for (const { paths, submodule: gitlink } of changes) {
    const path = paths.at(-1) ?? '';
    const containsPath = (outerSubmodule: { path: string }) => path.startsWith(`${outerSubmodule.path}/`);
    if (!gitlink || gitlink.before === gitlink.after || submodules.some(containsPath)) continue;
    const repository = submodules.find((submodule) => submodule.path === path)?.repository;
    const canBeFetched =
      repository &&
      (await declaredSubmodules(worktree)).includes(path) &&
      (await isOnRemote(repository, gitlink.after));
    if (!canBeFetched) unmergeablePaths.push(path);
  }
  return [...new Set(unmergeablePaths.map((path) => path.replace(/\/$/, '')))];
}

/**
 * Lists the git-ignored files, with a wholly ignored folder as one entry. Dependency and build folders come last, since
 * they can be recreated.
 */
export async function ignoredFiles(worktree: Repository, { submodules }: Changes) {
  const ignoredPaths: string[] = [];
  const repositories = [
    { prefix: '', repository: worktree },
    ...submodules.map((submodule) => ({ ...submodule, prefix: `${submodule.path}/` })),
  ];
  for (const { prefix, repository } of repositories) {
    const ignoredListing = await repository.git([
      'ls-files',
      '-z',
      '--others',
      '--ignored',
      '--exclude-standard',
      '--directory',
    ]);
    let ignoredFolder: string | undefined;
    for (const path of splitRecords(ignoredListing)) {
      if (ignoredFolder && path.startsWith(ignoredFolder)) continue;
      ignoredFolder = path.endsWith('/') ? path : undefined;
      ignoredPaths.push(prefix + path);
    }
  }
  const sortRank = (path: string) => Number(isDependencyOrBuild(decodePath(path)));
  return ignoredPaths.sort((firstPath, secondPath) => sortRank(firstPath) - sortRank(secondPath));
}
