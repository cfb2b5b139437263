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
  const regexSource = (literals.findLast(Boolean) ?? '').replace(/[$()+.^{|}\]]/g, '\\$&').replaceAll('?', '.');
  return literals.at(-1) ? `${regexSource}$` : regexSource;
}

export class RuleFile {
  private constructor(
    /** The folder that the rules are relative to, with a separator at its end. */
    private readonly base: string,
    private readonly ignoreCase: boolean,
    private readonly patterns: Ignore,
    /** One regex that quickly rejects most paths, so that a search need not try every rule on every file. */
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
   * Returns whether the rules ignore the absolute `path`, re-include it with `!`, or do neither. Like git, the caller
   * must skip paths inside an ignored folder, since no rule can re-include those.
   */
  verdict(path: string, kind: 'file' | 'folder') {
    const relativePath = path.slice(this.base.length).replaceAll(sep, '/');
    if (!this.prefilter.test(relativePath)) return undefined;
    const { ignored, unignored } = this.patterns.test(kind === 'folder' ? `${relativePath}/` : relativePath);
    if (ignored) return 'ignored';
    return unignored ? 'reincluded' : undefined;
  }

  /**
   * Returns the rules for testing the entries of `folder`. If the folder itself is ignored, a `!folder/` rule is added,
   * so that each entry is judged by its own name.
   */
  forSubfolder(folder: string) {
    if (this.verdict(folder, 'folder') !== 'ignored') return this;
    const relativePath = folder.slice(this.base.length).replaceAll(sep, '/');
    const patterns = ignore({ ignoreCase: this.ignoreCase, allowRelativePaths: true });
    patterns.add(this.patterns).add([`!/${escapeGlob(relativePath)}/`]);
    return new RuleFile(this.base, this.ignoreCase, patterns, this.prefilter);
  }
}
