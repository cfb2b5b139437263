// Lists the files that tools obey, and that the sandbox does not keep a command from changing. A sandbox can protect
// only the paths that it is given when the agent starts, so a command can make such files in any other place.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { sha256 } from '../../../shared/base/ids.ts';
import { isFile } from '../../../shared/presets/overrides.ts';
import { isDependencyOrBuild } from '../assess/paths.ts';
import { isRealPath, isWithin } from './outside.ts';
import { gitlinksOf, readIfFile, repositoryAt } from './repository.ts';
import { exists, isAbsentOrStandIn } from './stand-ins.ts';
import { type Survey, versionOf } from './survey.ts';

const MAX_HASHED_BYTES = 2 ** 20;
/** A line that `git init` or `git clone` writes to a config, or that gives the user's name. None names a program. */
const PLAIN_CONFIG_LINE =
  /^\s*(?:\[(?:core|user|(?:remote|branch) "[^"\\]*")\]|(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|url|fetch|remote|merge|name|email) = [^\\]*|)$/;

/** Where a command can write. The paths are real ones. */
export interface WritableArea {
  /** The root of the checkout's repository, or else the checkout. */
  root: string;
  writable: string[];
  readOnly: string[];
}

/** A fingerprint of each file or folder, by its path. */
export type Fingerprints = Record<string, string>;

/** Whether a name in the path is not valid UTF-8. Such a path can only be reported, since no string leads to it. */
export const isUnreachable = (path: string) => path.includes('\ufffd');

/** Changes whenever the content of the file, or of anything in the folder, changes. Follows no links. */
function fingerprintOf(path: string): string {
  try {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
    if (stats.isDirectory())
      return sha256(JSON.stringify(readdirSync(path).map((name) => [name, fingerprintOf(join(path, name))])));
    return stats.isFile() && stats.size <= MAX_HASHED_BYTES ? sha256(readFileSync(path, 'latin1')) : `${stats.ctimeMs}`;
  } catch {
    return 'unreadable';
  }
}

function isPlainConfig(path: string) {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_HASHED_BYTES) return false;
  return readIfFile(path)
    .split('\n')
    .every((line) => PLAIN_CONFIG_LINE.test(line));
}

/** Whether the folder holds a hook, or cannot be listed. */
function mayHoldHooks(folder: string) {
  try {
    return exists(folder) && readdirSync(folder).some((name) => !name.endsWith('.sample'));
  } catch {
    return true;
  }
}

/** What could make git run a program in this git folder. A `.git` file or link counts, since it names another folder. */
function pathsObeyedIn(gitFolder: string) {
  try {
    if (!lstatSync(gitFolder).isDirectory()) return [gitFolder];
    const [config, hooks] = [join(gitFolder, 'config'), join(gitFolder, 'hooks')];
    return [join(gitFolder, 'commondir'), isPlainConfig(config) ? [] : config, mayHoldHooks(hooks) ? hooks : []].flat();
  } catch {
    return [gitFolder];
  }
}

export class ObeyedFiles {
  private readonly readOnly: Set<string>;
  /** Each repository's gitlinks, by its root. They are listed again only once its index has changed. */
  private readonly gitlinks = new Map<string, { indexVersion?: string; paths: string[] }>();

  constructor(
    readonly area: WritableArea,
    private readonly survey: Survey,
  ) {
    this.readOnly = new Set(area.readOnly);
  }

  async list(): Promise<Fingerprints> {
    const { root, writable } = this.area;
    const { obeyed, gitFolders } = await this.survey.take();
    const isDotGit = (path: string) => basename(path) === '.git';
    // A build may copy such files into its output.
    const files = obeyed.filter((path) => !isDotGit(path) && !isDependencyOrBuild(relative(root, dirname(path))));
    const roots = await this.withGitlinks([root, ...obeyed.filter(isDotGit).map(dirname)]);
    const allGitFolders = [...roots.map((each) => join(each, '.git')), ...gitFolders, ...this.sharedGitFolder()];
    const paths = [...files, ...allGitFolders.flatMap(pathsObeyedIn)].filter(
      (path) => !this.isReadOnly(path) && isWithin(writable, path) && !isAbsentOrStandIn(path),
    );
    const unreachableGitlinks = roots.flatMap((each) => this.gitlinks.get(each)?.paths ?? []).filter(isUnreachable);
    return Object.fromEntries([...paths, ...unreachableGitlinks].map((path) => [path, fingerprintOf(path)]));
  }

  private isReadOnly = (path: string): boolean =>
    this.readOnly.has(path) || (path !== dirname(path) && this.isReadOnly(dirname(path)));

  /** The git folder that a worktree shares with its main checkout. */
  private sharedGitFolder() {
    const { root } = this.area;
    return this.isReadOnly(join(root, '.git')) ? [repositoryAt(root).commonDir] : [];
  }

  /** Adds the repositories that `git status` would enter from these. They may be in a folder that is not surveyed. */
  private async withGitlinks(knownRoots: string[]) {
    const roots = new Set(knownRoots);
    for (const root of roots) {
      const repository = repositoryAt(root);
      const index = join(repository.gitDir, 'index');
      if (!isFile(index)) continue;
      const indexVersion = versionOf(index);
      if (!indexVersion || indexVersion !== this.gitlinks.get(root)?.indexVersion)
        this.gitlinks.set(root, { indexVersion, paths: await gitlinksOf(repository) });
      // Git does not enter a gitlink through a symlink.
      for (const path of this.gitlinks.get(root)?.paths ?? []) if (isRealPath(path)) roots.add(path);
    }
    return [...roots];
  }
}
