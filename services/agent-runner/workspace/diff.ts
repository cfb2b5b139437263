import { basename } from 'node:path';
import { code, lines, md, paragraphs, raw, shorten } from '../../../shared/markdown/write.ts';
import { MARK } from '../../../shared/scrub/spans.ts';
import type { Service } from '../../../shared/service.ts';
import { writeToSpool } from '../../../shared/spool.ts';
import { diffTexts } from '../../../shared/texts/workspace.ts';
import type { Result } from '../../../shared/wire/frames.ts';
import { admit, MOST_BYTES, MOST_MEGABYTES, scrubContent } from './gate.ts';
import { type Git, GitError, openRepository, type Repository } from './git.ts';
import { openScratch } from './scratch.ts';
import { type Change, compareTrees, listChanges, nameOf, snapshot, total } from './snapshot.ts';

const MOST_LISTED = 20;

type Omission = keyof typeof diffTexts.en.omitted;

/** The last commit's tree, or the empty tree if there is no commit yet. */
const baseTree = (git: Git) =>
  git(['rev-parse', '--verify', 'HEAD^{tree}'])
    .catch(() => git(['mktree']))
    .then((id) => String(id).trim());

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
const withoutKeyTails = (section: string) =>
  section.replace(/(?<=@@\n)(?: [^\n]*\n){1,2}(?= [^\n]{0,80}-----END [A-Z ]*PRIVATE KEY)/g, (tail) =>
    tail.replace(/[A-Za-z0-9+/=]{4,}/g, MARK),
  );

async function readChanges(repository: Repository) {
  const scratch = openScratch();
  try {
    const git = scratch.over(repository);
    const base = await baseTree(git);
    const { tree, skipped } = await snapshot(repository, git);
    const changes = await listChanges(git, base, tree);
    return { changes, skipped, patch: await compareTrees(git, base, tree, '--patch') };
  } finally {
    await scratch.remove();
  }
}

type Changes = Awaited<ReturnType<typeof readChanges>>;

/** A summary, and as much of the patch as may leave for a chat. */
export function describeChanges(service: Service, folder: string, { changes, skipped, patch }: Changes) {
  const texts = diffTexts[service.config.language];
  if (!changes.length && !skipped.length) return { text: texts.none, patch };

  const omissions = new Map<string, Omission>(skipped.map((path) => [path, path.endsWith('/') ? 'special' : 'unread']));
  const kept: Buffer[] = [];
  let room = MOST_BYTES;
  let redacted = false;

  function keep({ paths, regular, binary }: Change, section: string): Omission | undefined {
    if (!regular) return 'special';
    const refusal = paths
      .map((path) => admit(service, folder, nameOf(path)))
      .find((verdict) => typeof verdict === 'string');
    if (refusal) return refusal === 'outside' ? 'special' : 'credential';
    if (binary) return 'binary';
    const whole = withoutLabels(section);
    const cut = withoutKeyTails(whole);
    const safe = scrubContent(service.scrubber, Buffer.from(cut, 'latin1'));
    if (!safe) return 'credential';
    if (safe.content.length > room) return 'large';
    room -= safe.content.length;
    redacted ||= safe.redacted || cut !== whole;
    kept.push(safe.content);
  }

  const texted = sections(patch, changes);
  const shown = changes.filter((change, at) => {
    const omission = keep(change, texted[at] ?? '');
    if (omission) omissions.set(change.paths.at(-1) ?? '', omission);
    return !omission;
  });

  const name = (path: string) => code(shorten(service.scrubber.scrub(nameOf(path)), 160));
  const list = (rows: string[]) =>
    lines(
      ...rows.slice(0, MOST_LISTED).map((row) => `- ${row}`),
      rows.length > MOST_LISTED && `- ${texts.more(rows.length - MOST_LISTED)}`,
    );
  const row = ({ paths, status, added, removed }: Change) =>
    md`${raw(paths.map(name).join(' → '))} +${added} −${removed}${raw(status === 'A' ? ` (${texts.added})` : status === 'D' ? ` (${texts.deleted})` : '')}`;
  const { added, removed } = total(changes);
  const left = [...omissions].map(([path, why]) => md`${name(path)}: ${texts.omitted[why](MOST_MEGABYTES)}`);
  const text = paragraphs(
    texts.heading(shown.length + omissions.size, added, removed),
    list(shown.map(row)),
    left.length > 0 && paragraphs(texts.leftOut, list(left)),
    redacted && texts.redacted,
  );
  return { text, patch: Buffer.concat(kept) };
}

export function diffResult(service: Service, folder: string, changes: Changes): Result {
  const { text, patch } = describeChanges(service, folder, changes);
  if (!patch.length) return { type: 'text', text };
  const path = writeToSpool(service.home, patch);
  return { type: 'text', text, files: [{ path, name: `${basename(folder)}.diff`, mime: 'text/plain' }] };
}

/** Everything that differs from the last commit, whether staged, unstaged or untracked: a summary and the patch. */
export async function diffWorkspace(service: Service, workspacePath: string): Promise<Result> {
  const texts = diffTexts[service.config.language];
  try {
    const repository = await openRepository(workspacePath);
    return repository
      ? diffResult(service, workspacePath, await readChanges(repository))
      : { type: 'failed', text: texts.noRepository };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return { type: 'failed', text: texts.failed[error.reason](shorten(service.scrubber.scrub(error.message), 400)) };
  }
}
