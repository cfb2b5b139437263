// Turns zod's issues into advice on what to change. The advice never quotes a value, since it may be a secret.

import type * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { closestSpelling } from '../base/spelling.ts';
import { hintInLanguage } from './hints.ts';
import { yamlTexts } from './texts.ts';

export type KeyPath = PropertyKey[];
type Issue = z.core.$ZodIssue;

export interface Problem {
  path: KeyPath;
  fix: string;
}

/**
 * Supplies the message for zod issues whose schema defines none. For an unknown key, the message lists the valid keys.
 */
export const errorMapFor =
  (language: Language): z.core.$ZodErrorMap =>
  (issue) => {
    const texts = yamlTexts[language];
    if (issue.code === 'unrecognized_keys') return Object.keys((issue.inst as z.ZodObject).shape).join(', ');
    if (issue.code === 'invalid_value') return texts.oneOf(issue.values.join(', '));
    if (issue.input === undefined) return texts.missing;
    if (issue.input === null) return texts.empty;
    switch (issue.code) {
      case 'invalid_type': {
        const adviceByType: Record<string, string> = { ...texts.expected, record: texts.expected.object };
        return adviceByType[issue.expected] ?? texts.invalid;
      }
      case 'too_small':
        return issue.origin === 'number' ? texts.above(`${issue.minimum}`, Boolean(issue.inclusive)) : texts.empty;
      case 'too_big':
        return texts.atMost(`${issue.maximum}`);
      default:
        return texts.invalid;
    }
  };

function nestedIssuesOf(issue: Issue): Issue[][] {
  if (issue.code === 'invalid_union') return issue.errors;
  return issue.code === 'invalid_key' ? [issue.issues] : [];
}

/**
 * Unwraps zod's nested issues (`invalid_union` and `invalid_key`) into a flat list. For a union, only the issues of the
 * alternative that came closest to matching are kept.
 */
export function flattenIssues(issues: Issue[]): Issue[] {
  const mismatchScore = (alternativeIssues: Issue[]) =>
    alternativeIssues.reduce((sum, issue) => sum + (issue.code === 'invalid_type' && !issue.path.length ? 100 : 1), 0);
  return issues.flatMap((issue) => {
    const [closestIssues] = nestedIssuesOf(issue).toSorted((a, b) => mismatchScore(a) - mismatchScore(b));
    return closestIssues
      ? flattenIssues(closestIssues.map((innerIssue) => ({ ...innerIssue, path: [...issue.path, ...innerIssue.path] })))
      : issue;
  });
}

export function explainIssues(issues: Issue[], language: Language): Problem[] {
  const texts = yamlTexts[language];
  const misspeltPaths = new Set<string>();
  const problems = issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return { path: issue.path, fix: hintInLanguage(issue.message, language) };
    return issue.keys.map((key) => {
      const path = [...issue.path, key];
      if (/token|secret|password|key$/i.test(key)) return { path, fix: texts.secret };
      const intendedKey = closestSpelling(key, issue.message.split(', '), 2);
      if (intendedKey) misspeltPaths.add([...issue.path, intendedKey].join());
      return { path, fix: intendedKey ? texts.didYouMean(intendedKey) : texts.knownKeys(issue.message) };
    });
  });
  // zod reports a misspelt key twice, as an unknown key and as a missing one. Drop the "missing" report.
  return problems.filter(({ path, fix }) => fix !== texts.missing || !misspeltPaths.has(path.join()));
}

/**
 * Formats a path, such as `workspaces[0].path`. A key that looks like neither a word nor an id may be a secret, so it
 * is hidden.
 */
export function formatKeyPath(path: KeyPath) {
  const safeKeyPattern = /^(?:[\p{L} _-]{1,24}\d{0,2}|[-+]?\d{1,20})$/u;
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${safeKeyPattern.test(String(key)) ? String(key) : '…'}`))
    .join('')
    .replace(/^\.(…$)?/, '');
}
