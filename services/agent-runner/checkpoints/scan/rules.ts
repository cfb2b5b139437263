// Decides what git ignores in each folder of a scan.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { gitExcludeTexts } from '../../assess/excludes.ts';
import { RuleFile } from '../../assess/rule-file.ts';
import { decodePath, pathBytes } from '../../git/snapshot.ts';
import { ifAccessible, onDisk, readBytes, statsOf } from '../files/disk.ts';
import { type GitFolders, type Location, pathNamedIn } from '../files/git-folders.ts';
import { parseIndex } from '../files/git-index.ts';
import { parentOf } from '../files/snapshot.ts';

export interface Rules {
  /** Changes when the rules do. */
  hash: string;
  /** The ignore files, highest precedence first. They are parsed on first use, which most scans never come to. */
  files(): RuleFile[];
  /** Whether the repository tracks this file, or a file in this folder. */
  tracks(path: string): boolean;
  ignoreCase?: boolean;
  /** Set inside an ignored folder, where everything is ignored, and inside a git folder, where nothing is. */
  verdictForAll?: boolean;
}

const NO_RULES: Rules = { hash: '', files: () => [], tracks: () => false };
export const GIT_FOLDER_RULES: Rules = { ...NO_RULES, hash: 'git', verdictForAll: false };

export const insideIgnoredFolder = (rules: Rules): Rules => ({ ...rules, hash: 'ignored', verdictForAll: true });

function once<Value>(compute: () => Value) {
  let value: Value | undefined;
  return () => {
    value ??= compute();
    return value;
  };
}

export function matchesRule(rules: Rules, path: string, isFolder: boolean) {
  if (rules.verdictForAll !== undefined) return rules.verdictForAll;
  if (path.endsWith('/.git')) return false;
  for (const file of rules.files()) {
    const verdict = file.verdict(decodePath(path), isFolder ? 'folder' : 'file');
    if (verdict) return verdict === 'ignored';
  }
  return false;
}

/** Adds the rules in `texts`, which are relative to `folder`. */
function withTexts(rules: Rules, folder: string, texts: string[]): Rules {
  const name = decodePath(folder);
  const hash = createHash('sha1').update(JSON.stringify([rules.hash, rules.ignoreCase, name, texts]));
  const files = once(() => [
    ...texts.flatMap((text) => RuleFile.parse(name, text, rules.ignoreCase)),
    ...rules.files(),
  ]);
  return { ...rules, hash: hash.digest('base64'), files };
}

/** The tracked files and their folders, as paths from the repository's root. */
function readTrackedPaths(indexFiles: string[]) {
  const tracked = new Set<string>();
  for (const file of indexFiles)
    for (const name of parseIndex(pathBytes(readBytes(file)))?.records.keys() ?? [])
      for (let path = `/${name}`; path && !tracked.has(path); path = parentOf(path)) tracked.add(path);
  return tracked;
}

/** Reads the rules of one checkout. It outlives a scan, so that an index is parsed again only when it has changed. */
export class RuleReader {
  private readonly trackedByGitDir = new Map<string, { stamp: string; paths: () => Set<string> }>();

  /**
   * The rules that a checkout's root inherits. Undefined if the repository around it ignores all of it, as one for the
   * home folder's dotfiles does: the checkout is then no part of that repository.
   */
  inheritedBy({ root, git }: Location) {
    if (!git) return NO_RULES;
    let rules = this.ofRepository(git);
    let folder = git.top;
    for (const name of root.slice(folder.length).split('/').slice(1)) {
      rules = this.withGitignore(rules, folder);
      folder += `/${name}`;
      if (matchesRule(rules, folder, true)) rules = insideIgnoredFolder(rules);
    }
    return rules.verdictForAll && !rules.tracks(root) ? undefined : rules;
  }

  /** The rules of a submodule or a nested repository, to which those of the outer repository do not apply. */
  ofNestedRepository(top: string) {
    const gitDir = pathNamedIn(`${top}/.git`) || `${top}/.git`;
    return this.ofRepository({ top, gitDir, commonDir: gitDir });
  }

  withGitignore(rules: Rules, folder: string) {
    if (rules.verdictForAll !== undefined) return rules;
    return withTexts(rules, folder, [decodePath(readBytes(`${folder}/.gitignore`))]);
  }

  private ofRepository({ top, gitDir, commonDir }: GitFolders) {
    const folders = { root: decodePath(top), gitDir: decodePath(gitDir), commonDir: decodePath(commonDir) };
    const { ignoreCase, texts } = gitExcludeTexts(folders);
    const tracked = once(() => this.trackedIn(gitDir));
    const tracks = (path: string) => tracked().has(path.slice(top.length));
    return withTexts({ ...NO_RULES, ignoreCase, tracks }, top, texts);
  }

  private trackedIn(gitDir: string) {
    const names = ifAccessible(() => readdirSync(onDisk(gitDir), 'latin1')) ?? [];
    const files = names.filter((name) => /^(index$|sharedindex\.)/.test(name)).map((name) => `${gitDir}/${name}`);
    const stats = statsOf(`${gitDir}/index`);
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    const cached = this.trackedByGitDir.get(gitDir);
    const tracked = cached?.stamp === stamp ? cached : { stamp, paths: once(() => readTrackedPaths(files)) };
    this.trackedByGitDir.set(gitDir, tracked);
    return tracked.paths();
  }
}
