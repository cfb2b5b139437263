// One parsed file of ignore rules, in the syntax of `.gitignore`.
import { sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { escapeGlob } from './globs.ts';

const SIMPLE_BRACKET = /\[[\w!^.-]+\]/g;

/**
 * A cheap regex source for a quick first test of an ignore rule, made from its last literal part: `*.log` gives
 * `\.log$`. It matches every path that the rule matches, and maybe more.
 */
function prefilterOf(rule: string) {
  const pattern = rule.replace(/^!/, '').trimEnd().replace(/\/$/, '').replace(SIMPLE_BRACKET, '?');
  if (/[[\\]/.test(pattern)) return '';
  const literals = pattern.split('*').map((literal) => literal.replace(/^\/|\/$/g, ''));
  const source = (literals.findLast(Boolean) ?? '').replace(/[$()+.^{|}\]]/g, '\\$&').replaceAll('?', '.');
  return literals.at(-1) ? `${source}$` : source;
}

export class RuleFile {
  private constructor(
    /** The folder that the rules are relative to, with a separator at its end. */
    private readonly base: string,
    private readonly ignoreCase: boolean,
    private readonly patterns: Ignore,
    /** Rules out most paths with one regex. Otherwise a search would try every rule on each of thousands of files. */
    private readonly prefilter: RegExp,
  ) {}

  /** Parses an ignore file. Returns `[ruleFile]`, or `[]` if the text has no rules, so that callers can spread it. */
  static parse(folder: string, text: string, ignoreCase = false) {
    const rules = text.replace(/^\ufeff/, '').match(/^[^#\r\n].*/gm);
    if (!rules) return [];
    const patterns = ignore({ ignoreCase, allowRelativePaths: true }).add(text);
    const prefilter = new RegExp(
      rules
        .filter((rule) => rule.trim())
        .map(prefilterOf)
        .join('|'),
      ignoreCase ? 'si' : 's',
    );
    return [new RuleFile(folder.endsWith(sep) ? folder : folder + sep, ignoreCase, patterns, prefilter)];
  }

  /** Whether this ignore file lies in an ancestor of `folder`. */
  isAbove = (folder: string) => folder.startsWith(this.base);

  /**
   * Whether the rules ignore an absolute path, re-include it with `!`, or neither. Call it only for a path whose parent
   * folder is not ignored.
   */
  verdict(path: string, kind: 'file' | 'folder') {
    const relativePath = path.slice(this.base.length).replaceAll(sep, '/');
    if (!this.prefilter.test(relativePath)) return undefined;
    const { ignored, unignored } = this.patterns.test(kind === 'folder' ? `${relativePath}/` : relativePath);
    if (ignored) return 'ignored';
    return unignored ? 'reincluded' : undefined;
  }

  /**
   * The rules to use inside `folder`. If they ignore the folder itself, a `!folder/` rule is added. Otherwise every
   * entry would count as ignored just because its parent is.
   */
  forSubfolder(folder: string) {
    if (this.verdict(folder, 'folder') !== 'ignored') return this;
    const relativePath = folder.slice(this.base.length).replaceAll(sep, '/');
    const patterns = ignore({ ignoreCase: this.ignoreCase, allowRelativePaths: true });
    patterns.add(this.patterns).add([`!/${escapeGlob(relativePath)}/`]);
    return new RuleFile(this.base, this.ignoreCase, patterns, this.prefilter);
  }
}
