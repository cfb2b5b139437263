// Lists the files that tools obey (hooks, settings, instructions) and that a sandboxed command could still change. The
// sandbox protects only the paths known when the agent starts, so a command can create such files elsewhere.
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { sha256 } from '../../../shared/base/ids.ts';
import { isFile } from '../../../shared/presets/overrides.ts';
import { isDependencyOrBuild } from '../assess/paths.ts';
import { isRealPath, isWithin } from './outside.ts';
import { gitlinksOf, readIfFile, repositoryAt } from './repository.ts';
import { exists, isAbsentOrStandIn } from './stand-ins.ts';
import { changeStampOf, type Survey } from './survey.ts';

const MAX_HASHED_BYTES = 2 ** 20;
/** Matches a harmless git config line, such as `git init` or `git clone` writes. No such line can name a program. */
const HARMLESS_CONFIG_LINE =
  /^\s*(?:\[(?:core|user|(?:remote|branch) "[^"\\]*")\]|(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|url|fetch|remote|merge|name|email) = [^\\]*|)$/;

/** The part of the file system that a sandboxed command can write to. All paths have their symlinks resolved. */
export interface WritableArea {
  /** The root of the checkout's repository, or else the checkout. */
  root: string;
  writable: string[];
  readOnly: string[];
}

/** A fingerprint of each file or folder, by its path. */
export type Fingerprints = Record<string, string>;

/** Whether the path had invalid UTF-8 in it. Node cannot open it by its decoded name, so it can only be reported. */
export const hasInvalidUtf8 = (path: string) => path.includes('\ufffd');

/** A fingerprint of a file or a whole folder, which changes whenever the content does. Symlinks are not followed. */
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

function isHarmlessGitConfig(path: string) {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_HASHED_BYTES) return false;
  return readIfFile(path)
    .split('\n')
    .every((line) => HARMLESS_CONFIG_LINE.test(line));
}

/** Whether the folder holds a hook, or cannot be listed. */
function mayHoldHooks(folder: string) {
  try {
    return exists(folder) && readdirSync(folder).some((name) => !name.endsWith('.sample'));
  } catch {
    return true;
  }
}

/**
 * The paths in a git folder that could make git run a program, such as `hooks` and `config`. If `gitFolder` is a file
 * or a link, it is returned itself, because it can point git at any other folder.
 */
function hookAndConfigPaths(gitFolder: string) {
  try {
    if (!lstatSync(gitFolder).isDirectory()) return [gitFolder];
    const [config, hooks] = [join(gitFolder, 'config'), join(gitFolder, 'hooks')];
    return [
      join(gitFolder, 'commondir'),
      isHarmlessGitConfig(config) ? [] : config,
      mayHoldHooks(hooks) ? hooks : [],
    ].flat();
  } catch {
    return [gitFolder];
  }
}

export class ObeyedFiles {
  private readonly readOnly: Set<string>;
  /** Caches each repository's submodule paths by its root, until its git index changes. */
  private readonly gitlinks = new Map<string, { indexVersion?: string; paths: string[] }>();

  constructor(
    readonly area: WritableArea,
    private readonly survey: Survey,
  ) {
    this.readOnly = new Set(area.readOnly);
  }

  async list(): Promise<Fingerprints> {
    const { root, writable } = this.area;
    const { obeyed: obeyedPaths, gitFolders } = await this.survey.take();
    const isDotGit = (path: string) => basename(path) === '.git';
    // Skip dependency and build folders, since a build may copy settings files into its output.
    const toolConfigPaths = obeyedPaths.filter(
      (path) => !isDotGit(path) && !isDependencyOrBuild(relative(root, dirname(path))),
    );
    const repositoryRoots = await this.withGitlinks([root, ...obeyedPaths.filter(isDotGit).map(dirname)]);
    const allGitFolders = [
      ...repositoryRoots.map((repositoryRoot) => join(repositoryRoot, '.git')),
      ...gitFolders,
      ...this.sharedGitFolder(),
    ];
    const paths = [...toolConfigPaths, ...allGitFolders.flatMap(hookAndConfigPaths)].filter(
      (path) => !this.isReadOnly(path) && isWithin(writable, path) && !isAbsentOrStandIn(path),
    );
    const invalidUtf8Gitlinks = repositoryRoots
      .flatMap((repositoryRoot) => this.gitlinks.get(repositoryRoot)?.paths ?? [])
      .filter(hasInvalidUtf8);
    return Object.fromEntries([...paths, ...invalidUtf8Gitlinks].map((path) => [path, fingerprintOf(path)]));
  }

  private isReadOnly = (path: string): boolean =>
    this.readOnly.has(path) || (path !== dirname(path) && this.isReadOnly(dirname(path)));

  /** The git folder that a worktree shares with its main checkout. */
  private sharedGitFolder() {
    const { root } = this.area;
    return this.isReadOnly(join(root, '.git')) ? [repositoryAt(root).commonDir] : [];
  }

  /**
   * Returns `knownRoots` plus their submodules, recursively. `git status` enters those, even in folders not surveyed.
   */
  private async withGitlinks(knownRoots: string[]) {
    const repositoryRoots = new Set(knownRoots);
    for (const root of repositoryRoots) {
      const repository = repositoryAt(root);
      const indexFile = join(repository.gitDir, 'index');
      if (!isFile(indexFile)) continue;
      const indexVersion = changeStampOf(indexFile);
      if (!indexVersion || indexVersion !== this.gitlinks.get(root)?.indexVersion)
        this.gitlinks.set(root, { indexVersion, paths: await gitlinksOf(repository) });
      // Skip a submodule whose path goes through a symlink, as git does.
      for (const path of this.gitlinks.get(root)?.paths ?? []) if (isRealPath(path)) repositoryRoots.add(path);
    }
    return [...repositoryRoots];
  }
}
