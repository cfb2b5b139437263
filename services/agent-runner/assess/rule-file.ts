// One file of rules in the syntax of `.gitignore`.
import { sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { escapeGlob } from './globs.ts';

const SIMPLE_BRACKET = /\[[\w!^.-]+\]/g;

/** A regular expression for the last run of plain characters in a rule, which every path that it matches must have. */
function hintOf(rule: string) {
  const pattern = rule.replace(/^!/, '').trimEnd().replace(/\/$/, '').replace(SIMPLE_BRACKET, '?');
  if (/[[\\]/.test(pattern)) return '';
  const runs = pattern.split('*').map((run) => run.replace(/^\/|\/$/g, ''));
  const source = (runs.findLast(Boolean) ?? '').replace(/[$()+.^{|}\]]/g, '\\$&').replaceAll('?', '.');
  return runs.at(-1) ? `${source}$` : source;
}

export class RuleFile {
  private constructor(
    /** The folder that the rules are relative to, with a separator at its end. */
    private readonly base: string,
    private readonly ignoreCase: boolean,
    private readonly patterns: Ignore,
    /** Clears most paths in one test. A search would otherwise try every rule on each of thousands of files. */
    private readonly hints: RegExp,
  ) {}

  /** A list of one, or of none if the text has no rule. */
  static parse(folder: string, text: string, ignoreCase = false) {
    const rules = text.replace(/^\ufeff/, '').match(/^[^#\r\n].*/gm);
    if (!rules) return [];
    const patterns = ignore({ ignoreCase, allowRelativePaths: true }).add(text);
    const hints = new RegExp(
      rules
        .filter((rule) => rule.trim())
        .map(hintOf)
        .join('|'),
      ignoreCase ? 'si' : 's',
    );
    return [new RuleFile(folder.endsWith(sep) ? folder : folder + sep, ignoreCase, patterns, hints)];
  }

  isAbove = (folder: string) => folder.startsWith(this.base);

  /** What the rules say of an absolute path in a folder that is not ignored. */
  verdict(path: string, kind: 'file' | 'folder') {
    const route = path.slice(this.base.length).replaceAll(sep, '/');
    if (!this.hints.test(route)) return undefined;
    const { ignored, unignored } = this.patterns.test(kind === 'folder' ? `${route}/` : route);
    if (ignored) return 'ignored';
    return unignored ? 'kept' : undefined;
  }

  /** The rules for what is in a folder that is entered, though they may ignore the folder itself. */
  entering(folder: string) {
    if (this.verdict(folder, 'folder') !== 'ignored') return this;
    const route = folder.slice(this.base.length).replaceAll(sep, '/');
    const patterns = ignore({ ignoreCase: this.ignoreCase, allowRelativePaths: true });
    patterns.add(this.patterns).add([`!/${escapeGlob(route)}/`]);
    return new RuleFile(this.base, this.ignoreCase, patterns, this.hints);
  }
}
