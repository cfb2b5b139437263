import { basename } from 'node:path';
import { code, lines, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../shared/wire/messages.ts';
import { writeToSpool } from '../../../shared/wire/spool.ts';
import { makeVisible } from '../base/visible.ts';
import type { Changes } from '../git/changes.ts';
import { type Change, nameOf, total } from '../git/snapshot.ts';
import { admit, MOST_BYTES, MOST_MEGABYTES, scrubContent } from './filter.ts';
import { diffTexts } from './texts.ts';

const MOST_LISTED = 20;

type Omission = keyof typeof diffTexts.en.omitted;

const list = (rows: string[], more: (count: number) => string) =>
  lines(
    ...rows.slice(0, MOST_LISTED).map((row) => `- ${row}`),
    rows.length > MOST_LISTED && `- ${more(rows.length - MOST_LISTED)}`,
  );

const brief = (name: string) => code(shorten(name, 160));

/** One for each change. Git writes a change of type as two sections under the same heading. */
function sections(patch: Buffer, changes: Change[]) {
  const parts = patch
    .toString('latin1')
    .split(/(?<=\n)(?=diff --git )/)
    .reverse();
  return changes.map(({ status }) => `${parts.pop()}${status === 'T' ? parts.pop() : ''}`);
}

/** A hunk's label repeats some earlier line out of its context, where the scrubber could not know it for a secret. */
const withoutLabels = (section: string) => section.replace(/(?<=\n)(@@ [-+\d, ]+ @@)[^\n]*/g, '$1');

/** A hunk can begin inside a private key, past the marker by which the scrubber knows one. */
const KEY_TAIL = /@@\n(?: [^\n]*\n){1,2} [^\n]{0,80}-----END [A-Z ]*PRIVATE KEY/;

/** A file's name, or a link's target, as one line that hides nothing. */
export const plainName = ({ scrubber }: Service, name: string) =>
  makeVisible(scrubber.scrub(name)).replaceAll('\n', '␊');

/** A summary, as much of the patch as may leave for a chat, and each file that it leaves out, in plain text. */
export function describeChanges(service: Service, folder: string, { changes, skipped, patch, targets }: Changes) {
  const texts = diffTexts[service.config.language];
  const nameFor = (paths: string[]) => paths.map((path) => plainName(service, nameOf(path))).join(' → ');
  const noted = (text: string, { status }: Change) =>
    status === 'A' ? `${text} (${texts.added})` : status === 'D' ? `${text} (${texts.deleted})` : text;
  const kept: Buffer[] = [];
  let room = MOST_BYTES;

  function keep({ paths, regular, submodule, binary }: Change, section: string): Omission | undefined {
    if (submodule) return 'repository';
    if (!regular) return 'special';
    const refusal = paths
      .map((path) => admit(service, folder, nameOf(path)))
      .find((verdict) => typeof verdict === 'string');
    if (refusal) return refusal === 'outside' ? 'special' : 'credential';
    if (binary) return 'binary';
    const content = Buffer.from(section, 'latin1');
    const scrubbed = scrubContent(service.scrubber, content);
    // A redacted patch would still apply, and write the mark into the source.
    if (!scrubbed || scrubbed.redacted || KEY_TAIL.test(section)) return 'secret';
    if (content.length > room) return 'large';
    room -= content.length;
    kept.push(content);
  }

  const texted = sections(patch, changes);
  const rows: string[] = [];
  const left: { name: string; why: string }[] = [];
  for (const [at, change] of changes.entries()) {
    const { paths, link = '', added, removed } = change;
    const name = nameFor(paths);
    const omission = keep(change, withoutLabels(texted[at] ?? ''));
    const target = targets.get(link);
    if (target !== undefined) left.push({ name, why: noted(texts.linkTo(plainName(service, target)), change) });
    else if (omission) left.push({ name, why: noted(texts.omitted[omission](MOST_MEGABYTES), change) });
    else rows.push(noted(md`${brief(name)} +${added} −${removed}`, change));
  }
  for (const path of skipped)
    left.push({ name: nameFor([path]), why: texts.omitted[path.endsWith('/') ? 'repository' : 'unread']() });

  const { added, removed } = total(changes);
  const heading = texts.heading(rows.length + left.length, added, removed);
  const text = paragraphs(heading, list(rows, texts.more));
  return { text, patch: Buffer.concat(kept), left };
}

export function diffResult(service: Service, folder: string, found: Changes, against?: string): ResultOf<'diff'> {
  const texts = diffTexts[service.config.language];
  if (!found.changes.length && !found.skipped.length)
    return { type: 'text', text: against ? texts.noneSince(against) : texts.none };
  const { text: summary, patch, left } = describeChanges(service, folder, found);
  const rows = left.map(({ name, why }) => md`${brief(name)}: ${shorten(why, 160)}`);
  const text = paragraphs(
    against && texts.comparedWith(against),
    summary,
    rows.length > 0 && paragraphs(texts.leftOut, list(rows, texts.more)),
  );
  if (!patch.length) return { type: 'text', text };
  const path = writeToSpool(service.home, patch);
  return { type: 'text', text, files: [{ path, name: `${basename(folder)}.diff`, mime: 'text/plain' }] };
}
