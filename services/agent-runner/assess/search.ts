// Checks the files that a recursive search such as `grep -r` or `rg` would open. The search is dangerous if one of them
// is a credential file, or a git-ignored file that may hold secrets.
import { basename, dirname, join, sep } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import { ripgrepExcludeTexts } from './excludes.ts';
import { throwDanger } from './findings.ts';
import { expandBraces, nameMatcher } from './globs.ts';
import { isCredential, mayBeCredentialFile } from './paths.ts';
import { enclosingRepository, repositoryRootedAt } from './repository.ts';
import { RuleFile } from './rule-file.ts';

export interface Filter {
  /** True for an include pattern, false for an exclude pattern. */
  includes: boolean;
  appliesTo: 'file' | 'folder' | 'both';
  matches(name: string): boolean;
}

export interface SearchOptions {
  skipsHidden?: boolean;
  skipsIgnored?: boolean;
  followsLinks?: boolean;
  filters: Filter[];
}

/**
 * Makes a filter from an include or exclude pattern. When unsure, it assumes that the file is opened: an include
 * pattern matches generously, and an exclude pattern counts only if it is a simple name.
 */
export function filterFor(pattern: string, includes: boolean, appliesTo: Filter['appliesTo']): Filter {
  if (includes) {
    // Use only the glob's last path segment. A slash inside `[…]` makes that ambiguous, so then match every name.
    const lastSegment = (alternative: string) => (/\[[^\]]*\//.test(alternative) ? '*' : basename(alternative));
    const matchers = expandBraces(pattern).map((alternative) => nameMatcher(lastSegment(alternative), 'i'));
    return { includes, appliesTo, matches: (name) => matchers.some((matches) => matches(name)) };
  }
  return { includes, appliesTo, matches: /^[\w.*-]+$/.test(pattern) ? nameMatcher(pattern) : () => false };
}

/** Makes a filter from ripgrep's `--glob`, where a leading `!` excludes. */
export const globFilter = (glob: string) =>
  glob.startsWith('!') ? filterFor(glob.replace(/^!(\*\*\/)?/, ''), false, 'both') : filterFor(glob, true, 'both');

const SECRET_IN_CONFIG = /auth(?!or)|token|password|extraheader|https?:\/\/[^/\s]{1,512}@/i;
/** Whether a config file seems to hold a token or a password. Git's branch names are left out of the test. */
export const configHoldsSecret = (checker: AccessChecker, file: string) =>
  SECRET_IN_CONFIG.test(checker.readText(file).replace(/^\[branch .*|^\s*merge =.*/gm, ''));

/** Checks a file that a recursive search would open. A file like `.npmrc` is allowed if it holds no secret. */
export function checkSearchedFile(checker: AccessChecker, file: string) {
  const name = checker.relativePath(file);
  if (
    isCredential(name) &&
    (!mayBeCredentialFile(name) || checker.kindOnDisk(file) !== 'file' || configHoldsSecret(checker, file))
  )
    throwDanger('credentialFile', name);
  checker.checkNotIgnoredSecret(file);
}

/** The ignore rules that a search applies in `folder`: its own, then those inherited from its parents. */
function ignoreRulesIn(
  checker: AccessChecker,
  folder: string,
  inheritedRules: RuleFile[],
  folderContains: (name: string) => boolean,
) {
  const ownRules = ['.rgignore', '.ignore', '.gitignore']
    .filter((name) => folderContains(name) && (name !== '.gitignore' || enclosingRepository(checker, folder)))
    .flatMap((name) => {
      const file = join(folder, name);
      if (checker.kindWritten(file)) throwDanger('createdByCommand', checker.relativePath(file));
      // Only some search tools follow a symlinked ignore file, and its `!` rules could re-include an ignored file.
      if (checker.kindOnDisk(file) === 'link') throwDanger('settingsFile', checker.relativePath(file));
      const text = checker.kindOnDisk(file) === 'file' ? checker.readText(file) : '';
      return RuleFile.parse(folder, text);
    });
  // A nested repository does not inherit the ignore rules of the outer one.
  const repository = folderContains('.git') ? repositoryRootedAt(checker, folder) : undefined;
  if (repository)
    return [...ownRules, ...ripgrepExcludeTexts(repository).flatMap((text) => RuleFile.parse(folder, text))];
  return [...ownRules, ...inheritedRules.map((file) => file.forSubfolder(folder))];
}

/** The ignore rules that `folder` inherits from its parents. */
function inheritedIgnoreRules(checker: AccessChecker, folder: string): RuleFile[] {
  const parent = dirname(folder);
  const outermostFolder =
    enclosingRepository(checker, folder)?.root ?? (checker.isInside(folder) ? checker.root : folder);
  if (folder === outermostFolder) return [];
  const folderContains = (name: string) =>
    Boolean(checker.kindOnDisk(join(parent, name)) ?? checker.kindWritten(join(parent, name)));
  return ignoreRulesIn(checker, parent, inheritedIgnoreRules(checker, parent), folderContains);
}

/** Whether the search opens an entry. To be safe, any `!` rule that re-includes it wins over all that ignore it. */
function searchOpensEntry(
  searchRoot: string,
  path: string,
  kind: 'file' | 'folder',
  rules: RuleFile[],
  { filters, skipsHidden }: SearchOptions,
) {
  const applicableFilters = filters.filter((filter) => filter.appliesTo === kind || filter.appliesTo === 'both');
  const filter = applicableFilters.findLast(({ matches }) => matches(basename(path)));
  if (filter) return filter.includes;
  if (kind === 'file' && applicableFilters[0]?.includes) return false;
  if (rules.some((file) => file.verdict(path, kind) === 'reincluded')) return true;
  // Works around a ripgrep 14 quirk: rules from an ignore file above the search root are matched against
  // `searchRoot/<file name>`, not the entry's real path. To be safe, such rules must ignore both paths.
  const ignoresEntry = (file: RuleFile) =>
    file.verdict(path, kind) === 'ignored' &&
    (!file.isAbove(searchRoot) || file.verdict(join(searchRoot, basename(path)), kind) === 'ignored');
  return !rules.some(ignoresEntry) && !(skipsHidden && basename(path).startsWith('.'));
}

export function checkSearch(checker: AccessChecker, cwd: string, path: string, options: SearchOptions) {
  const searchRoot = checker.checkRead(cwd, path);
  if ((checker.kindOnDisk(searchRoot) ?? checker.kindWritten(searchRoot)) !== 'folder') return;
  if (!checker.isInside(searchRoot) && !checker.outside.isGrantable(searchRoot))
    throwDanger('credentialFile', searchRoot);
  // The starting folder is searched even if it is ignored.
  const folderQueue = new Map([[searchRoot, options.skipsIgnored ? inheritedIgnoreRules(checker, searchRoot) : []]]);
  for (const [folder, inheritedRules] of folderQueue) {
    const entries = checker.listFolder(folder, path);
    checker.countSteps(entries.size * options.filters.length * 0.1, path);
    const folderContains = (name: string) => entries.has(name);
    const mayBeSecret = checker.ignored.secretTestFor(folder, folderContains);
    const rules = options.skipsIgnored ? ignoreRulesIn(checker, folder, inheritedRules, folderContains) : [];
    const relativeFolder = checker.relativePath(folder);
    for (const [name, kind] of entries) {
      const entryPath = folder + sep + name;
      if (kind === 'link' && !options.followsLinks) continue;
      if (kind === 'file' && !isCredential(`${relativeFolder}/${name}`) && !mayBeSecret(entryPath)) continue;
      if (kind === 'link') {
        const realPath = checker.checkRead(checker.root, checker.relativePath(entryPath));
        if (!folderQueue.has(realPath)) folderQueue.set(realPath, []);
      } else if (!searchOpensEntry(searchRoot, entryPath, kind, rules, options)) continue;
      else if (kind === 'file') checkSearchedFile(checker, entryPath);
      else if (name === '.git') checkSearchedFile(checker, join(entryPath, 'config'));
      else folderQueue.set(entryPath, rules);
    }
  }
}
