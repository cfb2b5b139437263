// Finds git-ignored files that may hold secrets. People keep secrets in ignored files of any name, so a list of
// credential file names is not enough.
import { basename, dirname, join, sep } from 'node:path';
import type { AccessChecker } from './access-checker.ts';
import { gitExcludeTexts } from './excludes.ts';
import { isCompiledFile, isDependencyOrBuild } from './paths.ts';
import { isTracked, repositoryRootedAt } from './repository.ts';
import { RuleFile } from './rule-file.ts';

/** A made-up file name, to test whether a rule such as `dist/*` ignores every file in a folder. */
const PROBE_FILE_NAME = '\u0001';

/** The ignore rules that apply to the entries of one folder. */
interface FolderRules {
  /** The ignore files that apply to the folder, highest precedence first. */
  rules: RuleFile[];
  ignoreCase?: boolean;
  /**
   * Whether git ignores the folder:
   * - `notIgnored`: it does not, so `rules` decide for each entry.
   * - `ignored`: the whole folder is ignored.
   * - `generated`: it is an ignored dependency or build folder, or inside one. Its files count as harmless.
   */
  state: 'notIgnored' | 'ignored' | 'generated';
  /** Whether the folder is in a nested repository that the outer repository ignores. */
  inIgnoredRepository?: boolean;
}

function isIgnoredBy(rules: RuleFile[], path: string, kind: 'file' | 'folder') {
  for (const file of rules) {
    const verdict = file.verdict(path, kind);
    if (verdict) return verdict === 'ignored';
  }
  return false;
}

export class IgnoredFiles {
  private readonly rulesByFolder = new Map<string, FolderRules>();

  constructor(private readonly checker: AccessChecker) {}

  /**
   * Returns a function that tells whether a file in `folder` may hold secrets: it is git-ignored, and is neither a
   * dependency nor build output. To save disk lookups, pass `mayContain`, which says whether the folder has a given
   * entry.
   */
  secretTestFor(folder: string, mayContain?: (name: string) => boolean) {
    const { rules, state } = this.rulesOf(folder, mayContain);
    return (file: string) =>
      (state === 'ignored' || (state === 'notIgnored' && isIgnoredBy(rules, file, 'file'))) && !isCompiledFile(file);
  }

  /** Whether the file at a real path is ignored and may hold secrets. A file that git tracks is never ignored. */
  mayHoldSecrets(file: string) {
    const mayBeSecret = this.secretTestFor(dirname(file));
    if (!mayBeSecret(file) || this.checker.kindOnDisk(file) !== 'file') return false;
    return this.rulesOf(dirname(file)).inIgnoredRepository || !isTracked(this.checker, file);
  }

  private rulesOf(folder: string, mayContain = (_name: string) => true) {
    const folderRules = this.rulesByFolder.get(folder) ?? this.readRules(folder, mayContain);
    this.rulesByFolder.set(folder, folderRules);
    return folderRules;
  }

  private readRules(folder: string, mayContain: (name: string) => boolean): FolderRules {
    const { checker } = this;
    const repository = mayContain('.git') ? repositoryRootedAt(checker, folder) : undefined;
    const isBelowRoot = folder.startsWith(checker.root + sep);
    const isOutermost = dirname(folder) === folder || (repository && !isBelowRoot);
    const parent: FolderRules = isOutermost ? { rules: [], state: 'notIgnored' } : this.rulesOf(dirname(folder));
    if (parent.state === 'generated') return parent;

    const isIgnored = parent.state === 'ignored' || isIgnoredBy(parent.rules, folder, 'folder');
    const holdsWorkspace = (checker.root + sep).startsWith(folder + sep);
    const hasGeneratedFolderName = !holdsWorkspace && isDependencyOrBuild(basename(folder));
    if (isIgnored && folder !== checker.root) {
      const inIgnoredRepository = parent.inIgnoredRepository || Boolean(repository);
      return { rules: [], state: hasGeneratedFolderName ? 'generated' : 'ignored', inIgnoredRepository };
    }

    // If an outer repository ignores the workspace itself, that repository's rules do not apply inside it.
    let rules = isIgnored ? [] : parent.rules.map((file) => file.forSubfolder(folder));
    let { ignoreCase } = parent;
    if (repository) {
      const excludes = gitExcludeTexts(repository);
      ignoreCase = excludes.ignoreCase;
      rules = excludes.texts.flatMap((text) => RuleFile.parse(folder, text, ignoreCase));
    }
    const gitignore = join(folder, '.gitignore');
    if (mayContain('.gitignore') && checker.kindOnDisk(gitignore) === 'file')
      rules = [...RuleFile.parse(folder, checker.readText(gitignore), ignoreCase), ...rules];
    const isGeneratedFolder = hasGeneratedFolderName && isIgnoredBy(rules, join(folder, PROBE_FILE_NAME), 'file');
    return { rules, ignoreCase, state: isGeneratedFolder ? 'generated' : 'notIgnored' };
  }
}
