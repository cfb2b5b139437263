// Reads a change for the review page: the list of its files, and the contents of a few of them at a time.
import { setImmediate } from 'node:timers/promises';
import type { Service } from '../../../shared/runtime/service.ts';
import type { ChangedFile, ChangeReading, FileContent } from '../../../shared/wire/changes.ts';
import type { OutgoingResult } from '../../../shared/wire/messages.ts';
import { INLINE_CHARS } from '../../../shared/wire/values.ts';
import type { Changes } from '../git/changes.ts';
import type { Git } from '../git/git.ts';
import { readObjectSizes, readObjects } from '../git/objects.ts';
import { sumChanges } from '../git/snapshot.ts';
import {
  describeOmission,
  type NamedFile,
  nameFiles,
  type Omission,
  omissionOf,
  omissionOfUnread,
  splitPatch,
} from './changed-files.ts';
import { imageContent, textContent } from './file-content.ts';

const MIB = 2 ** 20;
const MAX_LISTED_FILES = 3000;
/** The limit on each version of a file. */
const MAX_FILE_MEGABYTES = 5;
/**
 * How much is read in one go, counting both versions of each file. No file is started once `bytes` are spent. With the
 * list, a file above `fileBytes` is left for later, so that it does not delay the first screen.
 */
const BUDGETS = {
  withList: { files: 20, bytes: MIB / 4, fileBytes: 3 * MIB },
  onRequest: { bytes: 2 * MIB, fileBytes: Number.POSITIVE_INFINITY },
};
const FILES_BETWEEN_PAUSES = 100;
const IMAGE_NAME = /\.(?:png|jpe?g|gif|webp)$/i;
const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

export interface ChangeSource {
  /** The folder at which the paths start. */
  folder: string;
  changeSet: Changes;
  /** The repositories that together hold the files' contents. */
  stores: Git[];
}

type CheckedFile = NamedFile & { omission?: Omission };

/** Names the listed files, or those among them that are `wanted`, and decides which may be shown. */
async function checkFiles(service: Service, { folder, changeSet }: ChangeSource, wanted?: string[]) {
  const files: CheckedFile[] = [];
  let count = 0;
  for (const file of nameFiles(service, changeSet)) {
    if (++count > MAX_LISTED_FILES || files.length === wanted?.length) break;
    if (count % FILES_BETWEEN_PAUSES === 0) await setImmediate();
    if (wanted && !wanted.includes(file.name)) continue;
    const { change } = file;
    const path = file.paths.at(-1) ?? '';
    const omission = change ? omissionOf(service, folder, change) : omissionOfUnread(path);
    const isOtherBinary = change?.binary && !IMAGE_NAME.test(path);
    files.push({ ...file, omission: omission ?? (isOtherBinary ? 'binary' : undefined) });
  }
  return files;
}

const whyWithheld = (service: Service, { changeSet }: ChangeSource, { change }: NamedFile, omission: Omission) =>
  describeOmission(service, omission, changeSet.targets.get(change?.link ?? ''), MAX_FILE_MEGABYTES);

function listEntryOf(service: Service, source: ChangeSource, file: CheckedFile): ChangedFile {
  const { name, oldName, change, omission } = file;
  const shownView = change?.binary ? 'image' : 'text';
  return {
    path: name,
    oldPath: oldName,
    status: STATUSES[change?.status ?? ''] ?? 'modified',
    added: change?.added ?? 0,
    removed: change?.removed ?? 0,
    view: omission ? 'withheld' : shownView,
    why: omission && whyWithheld(service, source, file, omission),
  };
}

const objectsOf = ({ change, omission }: CheckedFile) =>
  omission ? [] : [change?.objects.before, change?.objects.after].filter((id) => id !== undefined);

/** Asks each store in turn for the objects that the earlier ones lack. */
async function fromStores<Value>(
  stores: Git[],
  files: CheckedFile[],
  read: (git: Git, ids: string[]) => Promise<Map<string, Value>>,
) {
  const ids = [...new Set(files.flatMap(objectsOf))];
  const found = new Map<string, Value>();
  for (const git of stores) {
    const missingIds = ids.filter((id) => !found.has(id));
    for (const [id, value] of await read(git, missingIds)) found.set(id, value);
  }
  return found;
}

/** Picks the first files that fit the budget, and marks those among them that are too large. */
async function fitToBudget({ stores }: ChangeSource, files: CheckedFile[], budget: typeof BUDGETS.onRequest) {
  const sizes = await fromStores(stores, files, readObjectSizes);
  const pickedFiles: CheckedFile[] = [];
  let spentBytes = 0;
  for (const file of files) {
    if (spentBytes >= budget.bytes) break;
    const versionSizes = objectsOf(file).map((id) => sizes.get(id) ?? 0);
    const bytes = versionSizes.reduce((sum, size) => sum + size, 0);
    if (versionSizes.some((size) => size > MAX_FILE_MEGABYTES * MIB)) pickedFiles.push({ ...file, omission: 'large' });
    else if (bytes <= budget.fileBytes) {
      pickedFiles.push(file);
      spentBytes += bytes;
    }
  }
  return pickedFiles;
}

async function readContents(service: Service, source: ChangeSource, files: CheckedFile[]) {
  const objects = await fromStores(source.stores, files, readObjects);
  const sections = splitPatch(source.changeSet);
  function contentOf(file: CheckedFile) {
    const { name, change, omission } = file;
    if (omission || !change || objectsOf(file).some((id) => !objects.has(id))) return omission ?? 'unread';
    const { before = '', after = '' } = change.objects;
    const versions = { before: objects.get(before), after: objects.get(after) };
    if (change.binary) return imageContent(service, name, versions);
    return textContent(service, name, change, versions, sections.get(change));
  }
  const contents: FileContent[] = [];
  for (const file of files) {
    const content = await contentOf(file);
    if (typeof content !== 'string') contents.push(content);
    else contents.push({ type: 'withheld', path: file.name, why: whyWithheld(service, source, file, content) });
  }
  return contents;
}

async function readList(service: Service, source: ChangeSource): Promise<ChangeReading> {
  const { changes, skipped } = source.changeSet;
  const files = await checkFiles(service, source);
  const firstTexts = files.filter(({ omission, change }) => !omission && !change?.binary);
  const { added, removed } = sumChanges(changes);
  const pickedFiles = await fitToBudget(source, firstTexts.slice(0, BUDGETS.withList.files), BUDGETS.withList);
  return {
    list: {
      files: files.map((file) => listEntryOf(service, source, file)),
      total: changes.length + skipped.length,
      added,
      removed,
    },
    contents: await readContents(service, source, pickedFiles),
  };
}

async function readPaths(service: Service, source: ChangeSource, paths: string[]): Promise<ChangeReading> {
  const foundFiles = await checkFiles(service, source, paths);
  const files = paths.map(
    (name): CheckedFile => foundFiles.find((file) => file.name === name) ?? { name, paths: [], omission: 'unknown' },
  );
  return { contents: await readContents(service, source, await fitToBudget(source, files, BUDGETS.onRequest)) };
}

/** Answers `change.read`. The scrubber must know the workspace's secrets by now. */
export async function readChange(
  service: Service,
  source: ChangeSource,
  paths?: string[],
): Promise<OutgoingResult<'change.read'>> {
  const reading = await (paths ? readPaths(service, source, [...new Set(paths)]) : readList(service, source));
  const text = JSON.stringify(reading);
  return { type: 'change', json: text.length > INLINE_CHARS ? { text: '', whole: Buffer.from(text) } : { text } };
}
