// Lists a workspace's folders and finds its files by name. A file that may never be sent is left out of the results.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Service } from '../../../../shared/runtime/service.ts';
import { isCredential, isDependencyOrBuild } from '../../assess/paths.ts';
import { checkSendable } from '../../outbound/filter.ts';

const MAX_LISTED_PATHS = 60;
const MAX_SEARCHED_PATHS = 500_000;

const isFolder = (path: string) => path.endsWith('/');

/** The paths of a folder's entries. A link to a folder is not marked as one, so a search never follows it. */
async function readFolder(workspace: string, folder: string) {
  const entries = await readdir(join(workspace, folder), { withFileTypes: true }).catch(() => []);
  return entries
    .filter(({ name }) => name !== '.git')
    .map((entry) => join(folder, entry.name) + (entry.isDirectory() ? '/' : ''));
}

function listSendablePaths(service: Service, workspace: string, allPaths: string[]) {
  const candidates = allPaths.slice(0, MAX_LISTED_PATHS);
  const paths = candidates.filter(
    (path) => typeof checkSendable(service, workspace, path) !== 'string' && service.scrubber.scrub(path) === path,
  );
  return { paths, total: allPaths.length - (candidates.length - paths.length) };
}

/** Lists subfolders before files, and hidden names last. */
export async function listFolder(service: Service, workspace: string, folder: string) {
  const rankOf = (path: string) => Number(!isFolder(path)) + (/(?:^|\/)\.[^/]*\/?$/.test(path) ? 2 : 0);
  const paths = (await readFolder(workspace, folder)).sort().sort((a, b) => rankOf(a) - rankOf(b));
  return { folder: service.scrubber.scrub(folder), ...listSendablePaths(service, workspace, paths) };
}

/**
 * Finds the paths that end in `query`, ignoring case, shallowest first. If there are none, finds the files and folders
 * whose own name contains `query`. Dependency and build folders are not searched.
 */
export async function findByName(service: Service, workspace: string, query: string) {
  const normalizedQuery = query.toLowerCase().replace(/^\.\/|\/$/g, '');
  const [exactMatches, partialMatches]: [string[], string[]] = [[], []];
  const folders = [''];
  let searchedCount = 0;
  for (const folder of folders) {
    if (searchedCount > MAX_SEARCHED_PATHS) break;
    for (const path of await readFolder(workspace, folder)) {
      searchedCount++;
      const comparedPath = `/${path.toLowerCase().replace(/\/$/, '')}`;
      if (comparedPath.endsWith(`/${normalizedQuery}`)) exactMatches.push(path);
      else if (comparedPath.includes(normalizedQuery, comparedPath.lastIndexOf('/') + 1)) partialMatches.push(path);
      if (isFolder(path) && !isDependencyOrBuild(path) && !isCredential(path)) folders.push(path);
    }
  }
  const isExact = exactMatches.length > 0;
  return { isExact, ...listSendablePaths(service, workspace, isExact ? exactMatches : partialMatches) };
}
