// Turns what zod found into what to change, without repeating any value.

import type * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { nearest } from '../base/spelling.ts';
import { inLanguage } from './hints.ts';
import { yamlTexts } from './texts.ts';

export type Path = PropertyKey[];
type Issue = z.core.$ZodIssue;

export interface Problem {
  path: Path;
  fix: string;
}

/** Words each issue for which the schema has no message of its own. An unknown key gets the known ones. */
export const errorMapFor =
  (language: Language): z.core.$ZodErrorMap =>
  (issue) => {
    const t = yamlTexts[language];
    if (issue.code === 'unrecognized_keys') return Object.keys((issue.inst as z.ZodObject).shape).join(', ');
    if (issue.code === 'invalid_value') return t.oneOf(issue.values.join(', '));
    if (issue.input === undefined) return t.missing;
    if (issue.input === null) return t.empty;
    switch (issue.code) {
      case 'invalid_type': {
        const expected: Record<string, string> = { ...t.expected, record: t.expected.object };
        return expected[issue.expected] ?? t.invalid;
      }
      case 'too_small':
        return issue.origin === 'number' ? t.above(`${issue.minimum}`, Boolean(issue.inclusive)) : t.empty;
      case 'too_big':
        return t.atMost(`${issue.maximum}`);
      default:
        return t.invalid;
    }
  };

/** Replaces the issue of a union or of a record's key by those inside it. Of a union, the closest member counts. */
export function flatten(issues: Issue[]): Issue[] {
  const misfit = (member: Issue[]) =>
    member.reduce((sum, issue) => sum + (issue.code === 'invalid_type' && !issue.path.length ? 100 : 1), 0);
  return issues.flatMap((issue) => {
    const members = issue.code === 'invalid_union' ? issue.errors : issue.code === 'invalid_key' ? [issue.issues] : [];
    const [closest] = members.toSorted((a, b) => misfit(a) - misfit(b));
    return closest ? flatten(closest.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] }))) : issue;
  });
}

export function explain(issues: Issue[], language: Language): Problem[] {
  const t = yamlTexts[language];
  const misspelt = new Set<string>();
  const problems = issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return { path: issue.path, fix: inLanguage(issue.message, language) };
    return issue.keys.map((key) => {
      const path = [...issue.path, key];
      if (/token|secret|password|key$/i.test(key)) return { path, fix: t.secret };
      const meant = nearest(key, issue.message.split(', '), 2);
      if (meant) misspelt.add([...issue.path, meant].join());
      return { path, fix: meant ? t.didYouMean(meant) : t.knownKeys(issue.message) };
    });
  });
  // A misspelt key is one mistake, not an unknown key and a missing one.
  return problems.filter(({ path, fix }) => fix !== t.missing || !misspelt.has(path.join()));
}

/** Such as `workspaces[0].path`. A key that reads like neither a word nor an id may be a secret, and is left out. */
export function showPath(path: Path) {
  const showable = /^(?:[\p{L} _-]{1,24}\d{0,2}|[-+]?\d{1,20})$/u;
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${showable.test(String(key)) ? String(key) : '…'}`))
    .join('')
    .replace(/^\.(…$)?/, '');
}
