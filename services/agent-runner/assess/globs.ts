// Glob matching. `[…]` is taken to match any character, so a pattern may match more than in a shell, but never less.

import type { AccessChecker } from './access-checker.ts';
import { throwHighRisk } from './high-risk.ts';

const MAX_PATTERN_LENGTH = 1024;
const MAX_ALTERNATIVES = 64;

export const escapeGlob = (text: string) => text.replace(/[\\*?[]/g, '\\$&');
export const unescapeGlob = (pattern: string) => pattern.replace(/\\(.)/gs, '$1');
const hasWildcard = (pattern: string) => /[*?[]/.test(pattern.replace(/\\./gs, ''));

/** Returns a test for one file name. The regex never backtracks into a `*`, so no pattern can make it slow. */
export function nameMatcher(pattern: string, flags = '') {
  if (pattern.length > MAX_PATTERN_LENGTH) throwHighRisk('tooLarge', pattern);
  const pieces = [''];
  for (const [token] of pattern.matchAll(/\\.|\[[\w!^.-]+\]|\[.*|./gsu)) {
    const matchesOneCharacter = token === '?' || /^\[[\w!^.-]+\]$/.test(token);
    if (token === '*' || (token[0] === '[' && !matchesOneCharacter)) pieces.push('');
    else
      pieces[pieces.length - 1] += matchesOneCharacter
        ? '.'
        : unescapeGlob(token).replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  }
  const [first, ...others] = pieces;
  const last = others.pop();
  const middle = others.map((piece, index) => `(?=(.*?${piece}))(?:\\${index + 1})`).join('');
  const expression = new RegExp(`^${first}${middle}${last === undefined ? '' : `.*${last}`}$`, `su${flags}`);
  return (name: string) => expression.test(name);
}

/** Expands `a{b,c}` to `ab` and `ac`. */
export function expandBraces(pattern: string): string[] {
  if (pattern.length > MAX_PATTERN_LENGTH) throwHighRisk('tooLarge', pattern);
  const group = /\{([^{}]*)\}/.exec(pattern);
  if (!group) return [pattern];
  const endings = expandBraces(pattern.slice(group.index + group[0].length));
  const choices = (group[1] ?? '').split(',');
  const start = pattern.slice(0, group.index);
  if (start.includes('{') || choices.length * endings.length > MAX_ALTERNATIVES) throwHighRisk('tooLarge', pattern);
  return choices.flatMap((choice) => endings.map((ending) => start + choice + ending));
}

/** Every path that a shell could expand the pattern to. `**` is taken as recursive, as it is in zsh. */
export function expandGlob(checker: AccessChecker, cwd: string, pattern: string) {
  const shown = unescapeGlob(pattern);
  if (pattern.length > MAX_PATTERN_LENGTH) throwHighRisk('tooLarge', shown);
  if (/\*\*\*|\[[^\]]{0,64}\/|[*?\]]\/\.\.(\/|$)/.test(pattern)) throwHighRisk('unsupportedSyntax', shown);
  const entriesOf = (folder: string) => [...checker.listFolder(checker.checkInside(cwd, folder || '.'), shown)];
  const withSubfolders = (folder: string): string[] => [
    folder,
    ...entriesOf(folder).flatMap(([name, kind]) =>
      kind === 'folder' && name[0] !== '.' ? withSubfolders(`${folder}${name}/`) : [],
    ),
  ];
  const segments = pattern.split('/');
  let found = [''];
  for (const [index, name] of segments.entries()) {
    const separator = index < segments.length - 1 ? '/' : '';
    checker.countSteps(found.length, shown);
    if (name === '**' && separator) found = found.flatMap(withSubfolders);
    else if (!hasWildcard(name)) found = found.map((folder) => folder + unescapeGlob(name) + separator);
    else {
      const matches = nameMatcher(name);
      // Older shells let `.*` match `..` too.
      if (name[0] === '.' && matches('..')) {
        for (const folder of found) checker.checkInside(cwd, `${folder}..`);
      }
      found = found.flatMap((folder) =>
        entriesOf(folder)
          .filter(
            ([entry, kind]) =>
              (entry[0] !== '.' || name[0] === '.') && !(separator && kind === 'file') && matches(entry),
          )
          .map(([entry]) => folder + entry + separator),
      );
    }
  }
  return found;
}
