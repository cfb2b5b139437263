// Turns zod's issues into advice on what to change. No value is repeated, since it may be a secret.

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

/** Gives a message to each issue that the schema has none for. For an unknown key, the message lists the known keys. */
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

function membersOf(issue: Issue): Issue[][] {
  if (issue.code === 'invalid_union') return issue.errors;
  return issue.code === 'invalid_key' ? [issue.issues] : [];
}

/**
 * Replaces the issue of a union or of a record's key with the issues inside it. For a union, it takes the closest
 * member's.
 */
export function flatten(issues: Issue[]): Issue[] {
  const distance = (member: Issue[]) =>
    member.reduce((sum, issue) => sum + (issue.code === 'invalid_type' && !issue.path.length ? 100 : 1), 0);
  return issues.flatMap((issue) => {
    const [closest] = membersOf(issue).toSorted((a, b) => distance(a) - distance(b));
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

/**
 * Formats a path, such as `workspaces[0].path`. A key that looks like neither a word nor an id may be a secret, so it
 * is hidden.
 */
export function showPath(path: Path) {
  const showable = /^(?:[\p{L} _-]{1,24}\d{0,2}|[-+]?\d{1,20})$/u;
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${showable.test(String(key)) ? String(key) : '…'}`))
    .join('')
    .replace(/^\.(…$)?/, '');
}
