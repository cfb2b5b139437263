// The files of a change as people see them: their names, and which of them may be shown. `/diff`, a fork's card, the
// review page and the undo of one file all go by these.
import type { Service } from '../../../shared/runtime/service.ts';
import { makeVisible } from '../base/visible.ts';
import type { Changes } from '../git/changes.ts';
import { type Change, decodePath } from '../git/snapshot.ts';
import { checkSendable, MAX_SEND_MEGABYTES, refusalReasonForPath } from './filter.ts';
import { diffTexts } from './texts.ts';

export type Omission = keyof typeof diffTexts.en.omitted;

/** A file name or a symlink's target for display: scrubbed, on one line, and with invisible characters shown. */
export const displayName = ({ scrubber }: Service, name: string) =>
  makeVisible(scrubber.scrub(name)).replaceAll('\n', '␊');

export interface NamedFile {
  /** The file's path for display. No other file of the change has it. */
  name: string;
  /** The same for its path before a rename. */
  oldName?: string;
  /** Its real path, or for a rename the old one and then the new. */
  paths: string[];
  /** Absent if the file was not read. */
  change?: Change;
}

/** Names each changed file, and then each one that was not read. */
export function* nameFiles(service: Service, { changes, skipped }: Pick<Changes, 'changes' | 'skipped'>) {
  const takenNames = new Set<string>();
  const copyCounts = new Map<string, number>();
  function named(paths: string[], change?: Change): NamedFile {
    const shownPath = displayName(service, decodePath(paths.at(-1) || '.'));
    let name = shownPath;
    // Two paths look the same if they differ only in a secret, or in bytes that are not UTF-8.
    for (let copy = copyCounts.get(shownPath) ?? 1; takenNames.has(name); copyCounts.set(shownPath, copy))
      name = `${shownPath} (${++copy})`;
    takenNames.add(name);
    const [oldName] = paths.slice(0, -1).map((path) => displayName(service, decodePath(path)));
    return { name, oldName, paths, change };
  }
  for (const change of changes) yield named(change.paths, change);
  for (const path of skipped) yield named([path]);
}

/** Why a path that was not read is not shown. A submodule or a nested repository ends in a slash. */
export const omissionOfUnread = (path: string) => (path.endsWith('/') ? 'repository' : 'unread');

/** Why nothing in a changed file may be shown, whatever it holds. */
export function omissionOf(service: Service, folder: string, { paths, regular, submodule }: Change) {
  if (submodule) return 'repository';
  if (!regular) return 'special';
  for (const path of paths.map(decodePath)) {
    // The name is checked by itself too, since the path may by now be a link to a harmless file.
    const verdict = refusalReasonForPath(path) ?? checkSendable(service, folder, path);
    if (typeof verdict === 'string') return verdict === 'outside' ? 'special' : 'credential';
  }
  return undefined;
}

/** Says in plain text why a file is not shown. For a symlink, it says where the link leads. */
export function describeOmission(
  service: Service,
  omission: Omission,
  linkTarget?: string,
  megabytes = MAX_SEND_MEGABYTES,
) {
  const texts = diffTexts[service.config.language];
  return linkTarget === undefined ? texts.omitted[omission](megabytes) : texts.linkTo(displayName(service, linkTarget));
}

/**
 * Splits a patch into one section for each change. When a file changes type, say into a symlink, git writes two
 * sections, and they are joined here.
 */
export function splitPatch({ patch, changes }: Changes) {
  const endOfSection = (start: number) => patch.indexOf('\ndiff --git ', start) + 1 || patch.length;
  const sections = new Map<Change, Buffer>();
  let start = 0;
  for (const change of changes) {
    const end = change.status === 'T' ? endOfSection(endOfSection(start)) : endOfSection(start);
    sections.set(change, patch.subarray(start, end));
    start = end;
  }
  return sections;
}

/**
 * A section of a patch as a Latin-1 string, without the source line that git quotes after each `@@ … @@` hunk header.
 * The scrubber could miss a secret in that line without the lines around it.
 */
export const withoutHunkContext = (section?: Buffer) =>
  section?.toString('latin1').replace(/(?<=\n)(@@ [-+\d, ]+ @@)[^\n]*/g, '$1') ?? '';
