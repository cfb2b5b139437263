// Decides what git ignores in each folder of a scan.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { gitExcludeTexts } from '../../assess/excludes.ts';
import { RuleFile } from '../../assess/rule-file.ts';
import { decodePath, pathBytes } from '../../git/snapshot.ts';
import { ifAccessible, readBytes, statsOf, toFsPath } from '../files/disk.ts';
import { type GitFolders, type Location, pathNamedIn } from '../files/git-folders.ts';
import { type GitIndex, isTracked, parseIndex } from '../files/git-index.ts';

export interface Rules {
  /** A hash of the ignore rules, which tells whether cached matches are still valid. */
  hash: string;
  /** The ignore files, highest precedence first. They are parsed lazily, since most scans never need them. */
  files(): RuleFile[];
  /** Whether the repository tracks this file, or a file in this folder. */
  tracks(path: string): boolean;
  ignoreCase?: boolean;
  /** Overrides the rules for every path: true (ignored) inside an ignored folder, false inside a git folder. */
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

/** Returns the ignore rules that apply inside `folder`. The caller has already found that `folder` is not ignored. */
export const insideFolder = (rules: Rules, folder: string): Rules => ({
  ...rules,
  files: once(() => rules.files().map((file) => file.forSubfolder(decodePath(folder)))),
});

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
function withRuleTexts(rules: Rules, folder: string, texts: string[]): Rules {
  const decodedFolder = decodePath(folder);
  const hash = createHash('sha1').update(JSON.stringify([rules.hash, rules.ignoreCase, decodedFolder, texts]));
  const files = once(() => [
    ...texts.flatMap((text) => RuleFile.parse(decodedFolder, text, rules.ignoreCase)),
    ...rules.files(),
  ]);
  return { ...rules, hash: hash.digest('base64'), files };
}

/** Reads the rules of one checkout. It outlives a scan, so that an index is parsed again only when it has changed. */
export class RuleReader {
  private readonly indexesByGitDir = new Map<string, { stamp: string; indexes: GitIndex[] }>();

  /**
   * Returns the ignore rules that a checkout inherits from the repository around it. Undefined if that repository
   * ignores the whole checkout, as a dotfiles repository in `~` may. The checkout then counts as having no repository.
   */
  inheritedBy({ root, git }: Location) {
    if (!git) return NO_RULES;
    let rules = this.ofRepository(git);
    let folder = git.top;
    for (const name of root.slice(folder.length).split('/').slice(1)) {
      rules = this.withGitignore(rules, folder);
      folder += `/${name}`;
      rules = matchesRule(rules, folder, true) ? insideIgnoredFolder(rules) : insideFolder(rules, folder);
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
    return withRuleTexts(rules, folder, [decodePath(readBytes(`${folder}/.gitignore`))]);
  }

  private ofRepository({ top, gitDir, commonDir }: GitFolders) {
    const folders = { root: decodePath(top), gitDir: decodePath(gitDir), commonDir: decodePath(commonDir) };
    const { ignoreCase, texts } = gitExcludeTexts(folders);
    const indexes = once(() => this.indexesIn(gitDir));
    const tracks = (path: string) => indexes().some((index) => isTracked(index, path.slice(top.length + 1)));
    return withRuleTexts({ ...NO_RULES, ignoreCase, tracks }, top, texts);
  }

  /** Parses a git folder's index files, with a cache. There are several files if git uses a split index. */
  private indexesIn(gitDir: string) {
    const stats = statsOf(`${gitDir}/index`);
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    const cacheEntry = this.indexesByGitDir.get(gitDir);
    if (cacheEntry?.stamp === stamp) return cacheEntry.indexes;
    const indexes = (ifAccessible(() => readdirSync(toFsPath(gitDir), 'latin1')) ?? [])
      .filter((name) => /^(index$|sharedindex\.)/.test(name))
      .flatMap((name) => parseIndex(pathBytes(readBytes(`${gitDir}/${name}`))) ?? []);
    this.indexesByGitDir.set(gitDir, { stamp, indexes });
    return indexes;
  }
}
