// Which files git ignores. People keep secrets out of a repository that way, under names that no list can know.
import { basename, dirname, join, sep } from 'node:path';
import { gitExcludes } from './excludes.ts';
import { isBuildFile, isDependencyOrBuild } from './paths.ts';
import { repositoryIn, tracks } from './repository.ts';
import { RuleFile } from './rule-file.ts';
import type { Survey } from './survey.ts';

/** A name that only a rule for all of a folder's content matches, such as `dist/*`. */
const ANY_NAME = '\u0001';

/** What holds for the entries of one folder. */
interface Scope {
  /** The one that wins comes first. */
  rules: RuleFile[];
  ignoreCase?: boolean;
  /** `generated`: it is, or is in, a dependency or build folder that is ignored as a whole. */
  state: 'open' | 'ignored' | 'generated';
  /** Whether the folder is ignored by a repository around the one that it is in. */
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
  private readonly scopes = new Map<string, Scope>();

  constructor(private readonly survey: Survey) {}

  /**
   * Tests the files of a real folder: whether the rules ignore one that is no dependency, and that no build made.
   * `mayHave` spares a caller that has listed the folder from having it looked at again.
   */
  suspectsIn(folder: string, mayHave?: (name: string) => boolean) {
    const { rules, state } = this.scopeOf(folder, mayHave);
    return (file: string) =>
      (state === 'ignored' || (state === 'open' && isIgnoredBy(rules, file, 'file'))) && !isBuildFile(file);
  }

  /** Whether a real path is such a file. No rule applies to one that git tracks. */
  mayHoldSecrets(file: string) {
    const isSuspect = this.suspectsIn(dirname(file));
    if (!isSuspect(file) || this.survey.kindOf(file) !== 'file') return false;
    return this.scopeOf(dirname(file)).inIgnoredRepository || !tracks(this.survey, file);
  }

  private scopeOf(folder: string, mayHave = (_name: string) => true) {
    const scope = this.scopes.get(folder) ?? this.readScope(folder, mayHave);
    this.scopes.set(folder, scope);
    return scope;
  }

  private readScope(folder: string, mayHave: (name: string) => boolean): Scope {
    const { survey } = this;
    const repository = mayHave('.git') && repositoryIn(survey, folder);
    const isBelowRoot = folder.startsWith(survey.root + sep);
    const isOutermost = dirname(folder) === folder || (repository && !isBelowRoot);
    const parent: Scope = isOutermost ? { rules: [], state: 'open' } : this.scopeOf(dirname(folder));
    if (parent.state === 'generated') return parent;

    const isIgnored = parent.state === 'ignored' || isIgnoredBy(parent.rules, folder, 'folder');
    const isNamedGenerated = isBelowRoot && isDependencyOrBuild(basename(folder));
    if (isIgnored && folder !== survey.root) {
      const inIgnoredRepository = parent.inIgnoredRepository || Boolean(repository);
      return { rules: [], state: isNamedGenerated ? 'generated' : 'ignored', inIgnoredRepository };
    }

    // A workspace that a repository around it ignores is no part of that repository, so only its own rules count.
    let rules = isIgnored ? [] : parent.rules.map((file) => file.entering(folder));
    let { ignoreCase } = parent;
    if (repository) {
      const excludes = gitExcludes(repository);
      ignoreCase = excludes.ignoreCase;
      rules = excludes.texts.flatMap((text) => RuleFile.parse(folder, text, ignoreCase));
    }
    const own = join(folder, '.gitignore');
    if (mayHave('.gitignore') && survey.kindOf(own) === 'file')
      rules = [...RuleFile.parse(folder, survey.textOf(own), ignoreCase), ...rules];
    const isGenerated = isNamedGenerated && isIgnoredBy(rules, join(folder, ANY_NAME), 'file');
    return { rules, ignoreCase, state: isGenerated ? 'generated' : 'open' };
  }
}
