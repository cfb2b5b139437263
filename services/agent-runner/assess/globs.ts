// Wildcards. A bracket stands for any character, so a pattern may match more than it does in a shell, never less.
import { doubt } from './doubt.ts';
import type { Survey } from './survey.ts';

const LONGEST_PATTERN = 1024;
const MOST_ALTERNATIVES = 64;

export const escapeGlob = (text: string) => text.replace(/[\\*?[]/g, '\\$&');
export const unescapeGlob = (pattern: string) => pattern.replace(/\\(.)/gs, '$1');
const isWild = (pattern: string) => /[*?[]/.test(pattern.replace(/\\./gs, ''));

/** Tests one name. Each star takes the first place that fits and never backtracks, which keeps it quick. */
export function nameMatcher(pattern: string, flags = '') {
  if (pattern.length > LONGEST_PATTERN) doubt('large', pattern);
  const pieces = [''];
  for (const [token] of pattern.matchAll(/\\.|\[[\w!^.-]+\]|\[.*|./gsu)) {
    const any = token === '?' || /^\[[\w!^.-]+\]$/.test(token);
    if (token === '*' || (token[0] === '[' && !any)) pieces.push('');
    else pieces[pieces.length - 1] += any ? '.' : unescapeGlob(token).replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
  }
  const [first, ...others] = pieces;
  const last = others.pop();
  const middle = others.map((piece, index) => `(?=(.*?${piece}))(?:\\${index + 1})`).join('');
  const expression = new RegExp(`^${first}${middle}${last === undefined ? '' : `.*${last}`}$`, `su${flags}`);
  return (name: string) => expression.test(name);
}

/** `a{b,c}` as `ab` and `ac`. */
export function alternatives(pattern: string): string[] {
  if (pattern.length > LONGEST_PATTERN) doubt('large', pattern);
  const group = /\{([^{}]*)\}/.exec(pattern);
  if (!group) return [pattern];
  const endings = alternatives(pattern.slice(group.index + group[0].length));
  const choices = (group[1] ?? '').split(',');
  const start = pattern.slice(0, group.index);
  if (start.includes('{') || choices.length * endings.length > MOST_ALTERNATIVES) doubt('large', pattern);
  return choices.flatMap((choice) => endings.map((ending) => start + choice + ending));
}

/** The paths that a shell could put in place of a pattern, with `**` as deep as any shell takes it. */
export function expandGlob(survey: Survey, cwd: string, pattern: string) {
  const shown = unescapeGlob(pattern);
  if (pattern.length > LONGEST_PATTERN) doubt('large', shown);
  if (/\*\*\*|\[[^\]]{0,64}\/|[*?\]]\/\.\.(\/|$)/.test(pattern)) doubt('syntax', shown);
  const list = (folder: string) => [...survey.entries(survey.look(cwd, folder || '.'), shown)];
  const andBelow = (folder: string): string[] => [
    folder,
    ...list(folder).flatMap(([name, kind]) =>
      kind === 'folder' && name[0] !== '.' ? andBelow(`${folder}${name}/`) : [],
    ),
  ];
  const names = pattern.split('/');
  let found = [''];
  for (const [index, name] of names.entries()) {
    const end = index < names.length - 1 ? '/' : '';
    survey.spend(found.length, shown);
    if (name === '**' && end) found = found.flatMap(andBelow);
    else if (!isWild(name)) found = found.map((folder) => folder + unescapeGlob(name) + end);
    else {
      const matches = nameMatcher(name);
      // Older shells let `.*` match `..` too.
      if (name[0] === '.' && matches('..')) found.forEach((folder) => void survey.look(cwd, `${folder}..`));
      found = found.flatMap((folder) =>
        list(folder)
          .filter(
            ([entry, kind]) => (entry[0] !== '.' || name[0] === '.') && !(end && kind === 'file') && matches(entry),
          )
          .map(([entry]) => folder + entry + end),
      );
    }
  }
  return found;
}
