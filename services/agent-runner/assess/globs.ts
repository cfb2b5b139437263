// Matches and expands shell globs. A character class such as `[a-c]` is treated like `?`. That may match more files
// than a shell would, which is safe, because every match is then checked.

import type { AccessChecker } from './access-checker.ts';
import { throwDanger } from './findings.ts';

const MAX_PATTERN_LENGTH = 1024;
const MAX_BRACE_ALTERNATIVES = 64;

export const escapeGlob = (text: string) => text.replace(/[\\*?[]/g, '\\$&');
export const unescapeGlob = (pattern: string) => pattern.replace(/\\(.)/gs, '$1');
export const hasWildcard = (pattern: string) => /[*?[]/.test(pattern.replace(/\\./gs, ''));

/** Turns a glob into a function that tests a file name. Its regex never backtracks into a `*`, so it stays fast. */
export function nameMatcher(pattern: string, flags = '') {
  if (pattern.length > MAX_PATTERN_LENGTH) throwDanger('tooLarge', pattern);
  const regexesBetweenStars = [''];
  for (const [token] of pattern.matchAll(/\\.|\[[\w!^.-]+\]|\[.*|./gsu)) {
    const matchesOneCharacter = token === '?' || /^\[[\w!^.-]+\]$/.test(token);
    if (token === '*' || (token[0] === '[' && !matchesOneCharacter)) regexesBetweenStars.push('');
    else
      regexesBetweenStars[regexesBetweenStars.length - 1] += matchesOneCharacter
        ? '.'
        : unescapeGlob(token).replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  }
  const [firstRegex, ...laterRegexes] = regexesBetweenStars;
  const lastRegex = laterRegexes.pop();
  const middleRegex = laterRegexes.map((piece, index) => `(?=(.*?${piece}))(?:\\${index + 1})`).join('');
  const nameRegex = new RegExp(
    `^${firstRegex}${middleRegex}${lastRegex === undefined ? '' : `.*${lastRegex}`}$`,
    `su${flags}`,
  );
  return (name: string) => nameRegex.test(name);
}

/** Expands `a{b,c}` to `ab` and `ac`. */
export function expandBraces(pattern: string): string[] {
  if (pattern.length > MAX_PATTERN_LENGTH) throwDanger('tooLarge', pattern);
  const braceGroup = /\{([^{}]*)\}/.exec(pattern);
  if (!braceGroup) return [pattern];
  const expandedSuffixes = expandBraces(pattern.slice(braceGroup.index + braceGroup[0].length));
  const alternatives = (braceGroup[1] ?? '').split(',');
  const prefix = pattern.slice(0, braceGroup.index);
  if (prefix.includes('{') || alternatives.length * expandedSuffixes.length > MAX_BRACE_ALTERNATIVES)
    throwDanger('tooLarge', pattern);
  return alternatives.flatMap((alternative) => expandedSuffixes.map((ending) => prefix + alternative + ending));
}

/** Every path that a shell could expand the pattern to. `**` is taken as recursive, as it is in zsh. */
export function expandGlob(checker: AccessChecker, cwd: string, pattern: string) {
  const displayPattern = unescapeGlob(pattern);
  if (pattern.length > MAX_PATTERN_LENGTH) throwDanger('tooLarge', displayPattern);
  if (/\*\*\*|\[[^\]]{0,64}\/|[*?\]]\/\.\.(\/|$)/.test(pattern))
    checker.findings.noteUnknown('unsupportedSyntax', displayPattern);
  const entriesOf = (folder: string) => [
    ...checker.listFolder(checker.checkListed(cwd, folder || '.'), displayPattern),
  ];
  const withSubfolders = (folder: string): string[] => [
    folder,
    ...entriesOf(folder).flatMap(([name, kind]) =>
      kind === 'folder' && name[0] !== '.' ? withSubfolders(`${folder}${name}/`) : [],
    ),
  ];
  const segments = pattern.split('/');
  let matchedPaths = [''];
  for (const [index, name] of segments.entries()) {
    const separator = index < segments.length - 1 ? '/' : '';
    checker.countSteps(matchedPaths.length, displayPattern);
    if (name === '**' && separator) matchedPaths = matchedPaths.flatMap(withSubfolders);
    else if (!hasWildcard(name)) matchedPaths = matchedPaths.map((folder) => folder + unescapeGlob(name) + separator);
    else {
      const matchesSegment = nameMatcher(name);
      // Older shells let `.*` match `..` too.
      if (name[0] === '.' && matchesSegment('..')) {
        for (const folder of matchedPaths) checker.checkListed(cwd, `${folder}..`);
      }
      matchedPaths = matchedPaths.flatMap((folder) =>
        entriesOf(folder)
          .filter(
            ([entry, kind]) =>
              (entry[0] !== '.' || name[0] === '.') && !(separator && kind === 'file') && matchesSegment(entry),
          )
          .map(([entry]) => folder + entry + separator),
      );
    }
  }
  return matchedPaths;
}
