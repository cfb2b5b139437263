// What a recursive search would open. It passes only if no credential file, and no ignored file that may hold secrets, is among that.
import { basename, dirname, join, sep } from 'node:path';
import { doubt } from './doubt.ts';
import { searchExcludes } from './excludes.ts';
import { alternatives, nameMatcher } from './globs.ts';
import { isCredential, isOftenHarmless } from './paths.ts';
import { repositoryAround, repositoryIn } from './repository.ts';
import { RuleFile } from './rule-file.ts';
import type { Survey } from './survey.ts';

export interface Filter {
  takes: boolean;
  of: 'file' | 'folder' | 'both';
  matches(name: string): boolean;
}

export interface Reach {
  skipsHidden?: boolean;
  skipsIgnored?: boolean;
  followsLinks?: boolean;
  filters: Filter[];
}

/** Errs towards opening a file: a pattern that takes is read widely, and one that skips counts only if it is plain. */
export function filterFor(pattern: string, takes: boolean, of: Filter['of']): Filter {
  if (takes) {
    // Only the last name counts, and a slash in brackets hides where that starts.
    const lastName = (choice: string) => (/\[[^\]]*\//.test(choice) ? '*' : basename(choice));
    const matchers = alternatives(pattern).map((choice) => nameMatcher(lastName(choice), 'i'));
    return { takes, of, matches: (name) => matchers.some((matches) => matches(name)) };
  }
  return { takes, of, matches: /^[\w.*-]+$/.test(pattern) ? nameMatcher(pattern) : () => false };
}

/** A glob as ripgrep reads it, where `!` skips. */
export const globFilter = (glob: string) =>
  glob.startsWith('!') ? filterFor(glob.replace(/^!(\*\*\/)?/, ''), false, 'both') : filterFor(glob, true, 'both');

const SECRET = /auth(?!or)|token|password|extraheader|https?:\/\/[^/\s]{1,512}@/i;
export const holdsSecret = (survey: Survey, file: string) =>
  SECRET.test(survey.textOf(file).replace(/^\[branch .*|^\s*merge =.*/gm, ''));

/** For a file that is read only because it is among many. */
export function passOver(survey: Survey, file: string) {
  const name = survey.name(file);
  if (isCredential(name) && (!isOftenHarmless(name) || survey.kindOf(file) !== 'file' || holdsSecret(survey, file)))
    doubt('credential', name);
  survey.reveal(file);
}

function rulesIn(survey: Survey, folder: string, above: RuleFile[], has: (name: string) => boolean) {
  const own = ['.rgignore', '.ignore', '.gitignore']
    .filter((name) => has(name) && (name !== '.gitignore' || repositoryAround(survey, folder)))
    .flatMap((name) => {
      const file = join(folder, name);
      if (survey.madeAs(file)) doubt('made', survey.name(file));
      // Some searches follow it and some do not, and its rules could bring an ignored file back.
      if (survey.kindOf(file) === 'link') doubt('settings', survey.name(file));
      const text = survey.kindOf(file) === 'file' ? survey.textOf(file) : '';
      return RuleFile.parse(folder, text);
    });
  // A repository inside another does not inherit what that one ignores.
  const repository = has('.git') && repositoryIn(survey, folder);
  if (repository) return [...own, ...searchExcludes(repository).flatMap((text) => RuleFile.parse(folder, text))];
  return [...own, ...above.map((file) => file.entering(folder))];
}

function rulesAbove(survey: Survey, folder: string): RuleFile[] {
  const parent = dirname(folder);
  if (folder === (repositoryAround(survey, folder)?.top ?? survey.root)) return [];
  const has = (name: string) => Boolean(survey.kindOf(join(parent, name)) ?? survey.madeAs(join(parent, name)));
  return rulesIn(survey, parent, rulesAbove(survey, parent), has);
}

/** Whether the search opens an entry. One rule that brings it back outweighs every rule that ignores it. */
function opens(start: string, path: string, of: 'file' | 'folder', rules: RuleFile[], { filters, skipsHidden }: Reach) {
  const applicable = filters.filter((filter) => filter.of === of || filter.of === 'both');
  const filter = applicable.findLast(({ matches }) => matches(basename(path)));
  if (filter) return filter.takes;
  if (of === 'file' && applicable[0]?.takes) return false;
  if (rules.some((file) => file.verdict(path, of) === 'kept')) return true;
  // ripgrep 14 tests a rule from above its starting folder as if the entry lay directly in that folder.
  const ignores = (file: RuleFile) =>
    file.verdict(path, of) === 'ignored' &&
    (!file.isAbove(start) || file.verdict(join(start, basename(path)), of) === 'ignored');
  return !rules.some(ignores) && !(skipsHidden && basename(path).startsWith('.'));
}

export function search(survey: Survey, cwd: string, path: string, reach: Reach) {
  const start = survey.read(cwd, path);
  if ((survey.kindOf(start) ?? survey.madeAs(start)) !== 'folder') return;
  // A folder that is named is searched even if it is ignored.
  const queue = new Map([[start, reach.skipsIgnored ? rulesAbove(survey, start) : []]]);
  for (const [folder, inherited] of queue) {
    const entries = survey.entries(folder, path);
    survey.spend(entries.size * reach.filters.length * 0.1, path);
    const has = (name: string) => entries.has(name);
    const isSuspect = survey.ignored.suspectsIn(folder, has);
    const rules = reach.skipsIgnored ? rulesIn(survey, folder, inherited, has) : [];
    const route = survey.name(folder);
    for (const [name, kind] of entries) {
      const entry = folder + sep + name;
      if (kind === 'link' && !reach.followsLinks) continue;
      if (kind === 'file' && !isCredential(`${route}/${name}`) && !isSuspect(entry)) continue;
      if (kind === 'link') {
        const real = survey.read(survey.root, survey.name(entry));
        if (!queue.has(real)) queue.set(real, []);
      } else if (!opens(start, entry, kind, rules, reach)) continue;
      else if (kind === 'file') passOver(survey, entry);
      else if (name === '.git') passOver(survey, join(entry, 'config'));
      else queue.set(entry, rules);
    }
  }
}
