import { basename } from 'node:path';
import { code, lines, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../shared/wire/messages.ts';
import { writeToSpool } from '../../../shared/wire/spool.ts';
import { makeVisible } from '../base/visible.ts';
import type { Changes } from '../git/changes.ts';
import { type Change, decodePath, sumChanges } from '../git/snapshot.ts';
import { checkSendable, MAX_BYTES, MAX_MEGABYTES, scrubContent } from './filter.ts';
import { diffTexts } from './texts.ts';

const MAX_LISTED = 20;

type Omission = keyof typeof diffTexts.en.omitted;

const list = (rows: string[], more: (count: number) => string) =>
  lines(
    ...rows.slice(0, MAX_LISTED).map((row) => `- ${row}`),
    rows.length > MAX_LISTED && `- ${more(rows.length - MAX_LISTED)}`,
  );

const shortName = (name: string) => code(shorten(name, 160));

/** Splits a patch into one section for each change. Git writes a change of file type as two, which are joined. */
function sections(patch: Buffer, changes: Change[]) {
  const parts = patch
    .toString('latin1')
    .split(/(?<=\n)(?=diff --git )/)
    .reverse();
  return changes.map(({ status }) => `${parts.pop()}${status === 'T' ? parts.pop() : ''}`);
}

/** Removes the line that git repeats after each `@@`. Out of its context, the scrubber could miss a secret in it. */
const withoutLabels = (section: string) => section.replace(/(?<=\n)(@@ [-+\d, ]+ @@)[^\n]*/g, '$1');

/** Matches a hunk that starts inside a private key, after the BEGIN marker that the scrubber looks for. */
const KEY_TAIL = /@@\n(?: [^\n]*\n){1,2} [^\n]{0,80}-----END [A-Z ]*PRIVATE KEY/;

/** A file name or a symlink's target for display: scrubbed, on one line, and with invisible characters shown. */
export const displayName = ({ scrubber }: Service, name: string) =>
  makeVisible(scrubber.scrub(name)).replaceAll('\n', '␊');

/**
 * Returns a markdown summary, the part of the patch that may be sent, and each omitted file with the reason in plain
 * text.
 */
export function describeChanges(service: Service, folder: string, { changes, skipped, patch, targets }: Changes) {
  const texts = diffTexts[service.config.language];
  const nameFor = (paths: string[]) => paths.map((path) => displayName(service, decodePath(path))).join(' → ');
  function withStatus(text: string, { status }: Change) {
    if (status === 'A') return `${text} (${texts.added})`;
    return status === 'D' ? `${text} (${texts.deleted})` : text;
  }
  const kept: Buffer[] = [];
  let bytesLeft = MAX_BYTES;

  function addToPatch({ paths, regular, submodule, binary }: Change, section: string): Omission | undefined {
    if (submodule) return 'repository';
    if (!regular) return 'special';
    const refusal = paths
      .map((path) => checkSendable(service, folder, decodePath(path)))
      .find((verdict) => typeof verdict === 'string');
    if (refusal) return refusal === 'outside' ? 'special' : 'credential';
    if (binary) return 'binary';
    const content = Buffer.from(section, 'latin1');
    const scrubbed = scrubContent(service.scrubber, content);
    // Omit the file instead of redacting it. A redacted patch would still apply, and write `[redacted]` into the
    // source.
    if (!scrubbed || scrubbed.redacted || KEY_TAIL.test(section)) return 'secret';
    if (content.length > bytesLeft) return 'large';
    bytesLeft -= content.length;
    kept.push(content);
  }

  const patchSections = sections(patch, changes);
  const rows: string[] = [];
  const omitted: { name: string; why: string }[] = [];
  for (const [at, change] of changes.entries()) {
    const { paths, link = '', added, removed } = change;
    const name = nameFor(paths);
    const omission = addToPatch(change, withoutLabels(patchSections[at] ?? ''));
    const target = targets.get(link);
    if (target !== undefined)
      omitted.push({ name, why: withStatus(texts.linkTo(displayName(service, target)), change) });
    else if (omission) omitted.push({ name, why: withStatus(texts.omitted[omission](MAX_MEGABYTES), change) });
    else rows.push(withStatus(md`${shortName(name)} +${added} −${removed}`, change));
  }
  for (const path of skipped)
    omitted.push({ name: nameFor([path]), why: texts.omitted[path.endsWith('/') ? 'repository' : 'unread']() });

  const { added, removed } = sumChanges(changes);
  const heading = texts.heading(rows.length + omitted.length, added, removed);
  const text = paragraphs(heading, list(rows, texts.more));
  return { text, patch: Buffer.concat(kept), omitted };
}

export function diffResult(service: Service, folder: string, found: Changes, against?: string): ResultOf<'diff'> {
  const texts = diffTexts[service.config.language];
  if (!found.changes.length && !found.skipped.length)
    return { type: 'text', text: against ? texts.noneSince(against) : texts.none };
  const { text: summary, patch, omitted } = describeChanges(service, folder, found);
  const rows = omitted.map(({ name, why }) => md`${shortName(name)}: ${shorten(why, 160)}`);
  const text = paragraphs(
    against && texts.comparedWith(against),
    summary,
    rows.length > 0 && paragraphs(texts.leftOut, list(rows, texts.more)),
  );
  if (!patch.length) return { type: 'text', text };
  const path = writeToSpool(service.home, patch);
  return { type: 'text', text, files: [{ path, name: `${basename(folder)}.diff`, mime: 'text/plain' }] };
}
