// Finds the git repositories under the config's `projectRoots`.
import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, relative, resolve } from 'node:path';
import { expandTilde } from '../../../../shared/base/home.ts';
import { containsPath, realFolder } from '../../../../shared/cli-kit/paths.ts';
import type { Service } from '../../../../shared/runtime/service.ts';

const MAX_DEPTH = 4;
const MAX_FOLDERS = 20_000;

export interface Project {
  /** The repository's real path. */
  path: string;
  /** The repository's path relative to the `projectRoots` folder that holds it. */
  name: string;
}

/**
 * Lists the repositories, sorted by name. The search follows no symlink below a root, so it cannot leave the roots.
 * It does not look inside a repository, where an agent could have made another one.
 */
export async function findProjects({ config, home }: Service) {
  const roots = (config.projectRoots ?? []).map((root) => realFolder(resolve(home.root, expandTilde(root))));
  const folders = roots.map((root) => ({ root, path: root, depth: 0 }));
  const projects = new Map<string, Project>();
  for (const { root, path, depth } of folders) {
    if (containsPath(home.root, path)) continue;
    if (existsSync(join(path, '.git')) && !containsPath(path, homedir())) {
      projects.set(path, { path, name: relative(root, path) || basename(path) });
    } else if (depth < MAX_DEPTH && folders.length < MAX_FOLDERS) {
      for (const entry of await readdir(path, { withFileTypes: true }).catch(() => []))
        if (entry.isDirectory() && !entry.name.startsWith('.') && entry.name !== 'node_modules')
          folders.push({ root, path: join(path, entry.name), depth: depth + 1 });
    }
  }
  return [...projects.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** The projects whose path or name is the query. If there are none, those whose name contains it. */
export function matchProjects(projects: Project[], query: string) {
  const lowerCaseQuery = query.toLowerCase();
  const queryPath = expandTilde(query);
  const exactMatches = projects.filter(
    ({ path, name }) =>
      path === queryPath || [name, basename(name)].some((text) => text.toLowerCase() === lowerCaseQuery),
  );
  return exactMatches.length
    ? exactMatches
    : projects.filter(({ name }) => name.toLowerCase().includes(lowerCaseQuery));
}
