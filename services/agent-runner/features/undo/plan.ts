// Describes an undo for the chat: what it would do, why it cannot be done, or what it did.
import { code, lines, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { describeFailure } from '../../checkpoints/failure.ts';
import type { Collision, Commit, Failure, FileStep, Sample, UndoPlan } from '../../checkpoints/results.ts';
import { decodePath } from '../../git/snapshot.ts';
import { displayName, type NamedFile } from '../../outbound/changed-files.ts';
import { undoTexts } from './texts.ts';

const MAX_ROWS = 10;
const MAX_PATHS_FOR_AGENT = 20;

const asCode = (name: string) => md`${code(shorten(name, 120))}`;

/**
 * Returns functions that format a plan's parts as markdown. File names and commit subjects come from the agent, so they
 * are escaped.
 */
function formattersFor(service: Service) {
  const texts = undoTexts[service.config.language];
  const name = (path: string) => asCode(displayName(service, decodePath(path)));
  return {
    texts,
    name,
    step: ({ path, action }: FileStep) => `${name(path)}${texts.actions[action]}`,
    commit: ({ id, subject }: Commit) => md`${code(id.slice(0, 7))} ${shorten(displayName(service, subject), 72)}`,
    /** A heading and the first rows of a list, or nothing if the list is empty. */
    section<Item>(heading: (total: number) => string, { first, total }: Sample<Item>, format: (item: Item) => string) {
      const rows = first.slice(0, MAX_ROWS).map(format);
      if (total > rows.length) rows.push(texts.more(total - rows.length));
      return total > 0 && paragraphs(heading(total), lines(...rows.map((row) => `- ${row}`)));
    },
  };
}

function describeWhatIsRestored(service: Service, plan: UndoPlan) {
  const { texts, step, commit, section } = formattersFor(service);
  const shortRef = (ref: string) => ref.replace(/^refs\/(?:heads|tags)\//, '');
  return paragraphs(
    section(texts.files, plan.files, step),
    section(texts.commits, plan.commits, commit),
    section(texts.refs, plan.refs, ({ name, action }) => step({ path: shortRef(name), action })),
    section(texts.repositories, plan.repositories, step),
    lines(plan.restoresIndex && texts.index, plan.restoresStash && texts.stash),
  );
}

function describeWhatStays(service: Service, { kept }: UndoPlan, isOneFile: boolean) {
  const { texts, name, commit, section } = formattersFor(service);
  return paragraphs(
    isOneFile ? texts.restOfTurnStays : texts.cannotRestore,
    section(texts.pushed, kept.pushedCommits, commit),
    section(texts.ignored, kept.ignored, name),
    section(texts.skipped, kept.skipped, name),
    section(texts.shared, kept.shared, name),
  );
}

/** The text of a plan's card, or the reason why there is no card. `path` is set if only that file is undone. */
export function planResult(
  service: Service,
  plan: UndoPlan | Collision | Failure,
  path?: string,
): ResultOf<'undo.plan'> {
  const { texts, name, section } = formattersFor(service);
  if (plan.type === 'failed') return { type: 'failed', text: texts.failed(describeFailure(service, plan)) };
  if (plan.type === 'collision') {
    const advice = path ? texts.afterFileCollision : texts.afterCollision;
    return { type: 'failed', text: paragraphs(section(texts.collision, plan.paths, name), advice) };
  }
  const whatStays = describeWhatStays(service, plan, Boolean(path));
  if (plan.isEmpty) return { type: 'failed', text: paragraphs(path ? texts.emptyFile : texts.empty, whatStays) };
  return {
    type: 'plan',
    digest: plan.digest,
    path,
    text: paragraphs(describeWhatIsRestored(service, plan), whatStays, plan.wasFolderShared && texts.folderShared),
  };
}

/** Says that a typed path is none of a turn's `files`, or that it `matches` several, and lists those to choose from. */
export function describeUnclearPath(service: Service, path: string, matches: NamedFile[], files: NamedFile[]) {
  const { texts, section } = formattersFor(service);
  const list = (heading: string, first: NamedFile[]) =>
    section(
      () => heading,
      { first, total: first.length },
      ({ name }) => asCode(name),
    );
  const typedPath = asCode(displayName(service, path));
  if (matches.length) return paragraphs(list(texts.severalFiles(typedPath), matches), texts.nameOneFile);
  return paragraphs(texts.noSuchFile(typedPath), list(texts.changedFiles, files), texts.nameOneFile);
}

export function describeUndone(service: Service, { files, commits }: UndoPlan, path?: string): ResultOf<'undo'> {
  const texts = undoTexts[service.config.language];
  return {
    type: 'undone',
    text: path ? texts.fileUndone(asCode(path)) : texts.undone(files.total, commits.total),
    paths: files.first.slice(0, MAX_PATHS_FOR_AGENT).map(({ path }) => displayName(service, decodePath(path))),
  };
}
