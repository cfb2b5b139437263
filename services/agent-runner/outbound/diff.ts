import { isUtf8 } from 'node:buffer';
import { basename } from 'node:path';
import { code, fence, lines, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { OutgoingResult } from '../../../shared/wire/messages.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { makeVisible } from '../base/visible.ts';
import type { Changes } from '../git/changes.ts';
import { type Change, decodePath, sumChanges } from '../git/snapshot.ts';
import {
  describeOmission,
  displayName,
  type Omission,
  omissionOf,
  omissionOfUnread,
  splitPatch,
  withoutHunkContext,
} from './changed-files.ts';
import { MAX_SEND_BYTES, scrubContent } from './filter.ts';
import { diffTexts } from './texts.ts';

const MAX_LISTED_FILES = 20;
/** A patch of up to this size is shown in the message. With its summary, it then fits in one message on a phone. */
const MAX_INLINE_BYTES = 1500;

const bulletList = (rows: string[], describeOverflow: (count: number) => string) =>
  lines(
    ...rows.slice(0, MAX_LISTED_FILES).map((row) => `- ${row}`),
    rows.length > MAX_LISTED_FILES && `- ${describeOverflow(rows.length - MAX_LISTED_FILES)}`,
  );

const shortName = (name: string) => code(shorten(name, 160));

/** Matches a hunk that starts inside a private key, after the BEGIN marker that the scrubber looks for. */
const PRIVATE_KEY_TAIL = /@@\n(?: [^\n]*\n){1,2} [^\n]{0,80}-----END [A-Z ]*PRIVATE KEY/;

/**
 * Returns a markdown summary, the part of the patch that may be sent, and each omitted file with the reason in plain
 * text.
 */
export function describeChanges(service: Service, folder: string, changeSet: Changes) {
  const { changes, skipped, targets } = changeSet;
  const texts = diffTexts[service.config.language];
  const displayPaths = (paths: string[]) => paths.map((path) => displayName(service, decodePath(path))).join(' → ');
  function withStatus(text: string, { status }: Change) {
    if (status === 'A') return `${text} (${texts.added})`;
    return status === 'D' ? `${text} (${texts.deleted})` : text;
  }
  const sendableSections: Buffer[] = [];
  let bytesLeft = MAX_SEND_BYTES;

  function addToPatch({ binary }: Change, section: string): Omission | undefined {
    if (binary) return 'binary';
    const content = Buffer.from(section, 'latin1');
    const scrubResult = scrubContent(service.scrubber, content);
    // Leave a file with a secret out of the patch. If the secret were redacted instead, applying the patch would write
    // `[redacted]` into the user's source code.
    if (!scrubResult || scrubResult.redacted || PRIVATE_KEY_TAIL.test(section)) return 'secret';
    if (content.length > bytesLeft) return 'large';
    bytesLeft -= content.length;
    sendableSections.push(content);
  }

  const patchSections = splitPatch(changeSet);
  const fileRows: string[] = [];
  const omittedFiles: { name: string; why: string }[] = [];
  for (const change of changes) {
    const { paths, link = '', added, removed } = change;
    const name = displayPaths(paths);
    const omission =
      omissionOf(service, folder, change) ?? addToPatch(change, withoutHunkContext(patchSections.get(change)));
    if (omission)
      omittedFiles.push({ name, why: withStatus(describeOmission(service, omission, targets.get(link)), change) });
    else fileRows.push(withStatus(md`${shortName(name)} +${added} −${removed}`, change));
  }
  for (const path of skipped)
    omittedFiles.push({ name: displayPaths([path]), why: describeOmission(service, omissionOfUnread(path)) });

  const { added, removed } = sumChanges(changes);
  const summaryHeading = texts.heading(fileRows.length + omittedFiles.length, added, removed);
  const text = paragraphs(summaryHeading, bulletList(fileRows, texts.more));
  return { text, patch: Buffer.concat(sendableSections), omitted: omittedFiles };
}

/**
 * Returns the patch as text for a message. Undefined if it is too long, or if the chat would not show it as it is:
 * chat text is scrubbed more aggressively than a file, and hides invisible characters.
 */
function inlinePatch({ scrubber }: Service, patch: Buffer) {
  if (patch.length > MAX_INLINE_BYTES || !isUtf8(patch)) return undefined;
  const text = patch.toString();
  return scrubber.scrub(text) === text && makeVisible(text) === text ? fence(text, 'diff') : undefined;
}

export const hasChanges = ({ changes, skipped }: Changes) => changes.length > 0 || skipped.length > 0;

/** A summary of the changes under an optional heading, and the patch: in the text if it is small, or else as a file. */
export function showChanges(
  service: Service,
  folder: string,
  changeSet: Changes,
  heading?: string,
): Of<OutgoingResult<'diff'>, 'text'> {
  const texts = diffTexts[service.config.language];
  const { text: summary, patch, omitted: omittedFiles } = describeChanges(service, folder, changeSet);
  const omittedFileRows = omittedFiles.map(({ name, why }) => md`${shortName(name)}: ${shorten(why, 160)}`);
  const text = paragraphs(
    heading,
    summary,
    omittedFileRows.length > 0 && paragraphs(texts.leftOut, bulletList(omittedFileRows, texts.more)),
  );
  if (!patch.length) return { type: 'text', text };
  const inlinePatchText = inlinePatch(service, patch);
  if (inlinePatchText) return { type: 'text', text: paragraphs(text, inlinePatchText) };
  return { type: 'text', text, files: [{ blob: patch, name: `${basename(folder)}.diff`, mime: 'text/plain' }] };
}

/**
 * Builds the reply to `/diff`. `against` is the revision that the user typed. `isMergeBase` is true if the diff starts
 * where the current branch left that revision.
 */
export function diffResult(
  service: Service,
  folder: string,
  changeSet: Changes,
  { against = '', isMergeBase = false } = {},
): OutgoingResult<'diff'> {
  const texts = diffTexts[service.config.language];
  if (!hasChanges(changeSet)) return { type: 'nothing', text: against ? texts.noneSince(against) : texts.none };
  const heading = against && (isMergeBase ? texts.sinceBranching(against) : texts.comparedWith(against));
  return showChanges(service, folder, changeSet, heading);
}
