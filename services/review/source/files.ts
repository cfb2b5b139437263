// The files of a change. Scrolling asks for a few rows at a time, so what was read is kept for a few minutes.
import { splitDiff } from '../../../shared/web/diff/patch.ts';
import { type FileDiff, readDiff } from '../../../shared/web/diff/rows.ts';
import { type ChangedFile, type FileContent, MAX_PATHS_PER_READ } from '../../../shared/wire/changes.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { readCardBody } from './card.ts';
import type { Gateway, Subject } from './gateway.ts';

const KEEP_MS = 10 * 60_000;
const MAX_KEPT_CHANGES = 6;
const MAX_KEPT_CHARS_PER_CHANGE = 8 * 2 ** 20;
/** A read costs a few runs of git however many files it has, so the files that come next are read with it. */
const READ_AHEAD_FILES = 24;

export type FileBody = { type: 'text'; diff: FileDiff; notes: string[] } | Of<FileContent, 'image' | 'withheld'>;

export interface Files {
  /** In a card's diff, a stretch of text between files is listed too, with an empty path. */
  list: ChangedFile[];
  /** The counts of the whole change, which can have more files than are listed. */
  counts: { files: number; added: number; removed: number };
  /** The body of the file at this place in the list, if it takes no reading. */
  bodyAtHand(index: number): FileBody | undefined;
  readBodies(indexes: number[]): Promise<(FileBody | undefined)[]>;
}

const toBody = (content: FileContent): FileBody =>
  content.type === 'text' ? { type: 'text', diff: readDiff(content), notes: content.notes } : content;

function filesOfDiff(diff: string): Files {
  const parts = splitDiff(diff).map((part) => ({ ...part, path: part.path ?? '' }));
  const bodies = parts.map((part) => toBody({ type: 'text', ...part, notes: [] }));
  const sumOf = (count: 'added' | 'removed') => parts.reduce((sum, part) => sum + part[count], 0);
  return {
    list: parts.map(({ patch: _, status = 'modified', ...file }) => ({ ...file, status, view: 'text' })),
    counts: { files: parts.filter(({ path }) => path).length, added: sumOf('added'), removed: sumOf('removed') },
    bodyAtHand: (index) => bodies[index],
    readBodies: async (indexes) => indexes.map((index) => bodies[index]),
  };
}

async function filesOfRunner(gateway: Gateway, subject: Subject): Promise<Files> {
  const first = await gateway.read(subject);
  const { files: list = [], total = 0, added = 0, removed = 0 } = first.list ?? {};
  const kept = new Map<string, { body: FileBody; chars: number }>();

  /** Keeps all but images, which are drawn only once. The oldest bodies make room for the new ones. */
  function keep(contents: FileContent[]) {
    let keptChars = [...kept.values()].reduce((sum, { chars }) => sum + chars, 0);
    for (const [path, { chars }] of kept) {
      if (keptChars <= MAX_KEPT_CHARS_PER_CHANGE) break;
      kept.delete(path);
      keptChars -= chars;
    }
    return contents.map((content) => {
      const body = toBody(content);
      const chars = content.type === 'text' ? content.patch.length + (content.after?.length ?? 0) : 0;
      if (content.type !== 'image') kept.set(content.path, { body, chars });
      return [content.path, body] as const;
    });
  }

  function bodyAtHand(index: number): FileBody | undefined {
    const file = list[index];
    if (file?.view === 'withheld') return { type: 'withheld', path: file.path, why: file.why ?? '' };
    return file && kept.get(file.path)?.body;
  }

  async function readBodies(indexes: number[]) {
    const paths = indexes.map((index) => list[index]?.path);
    const bodies = new Map(indexes.map((index, place) => [paths[place], bodyAtHand(index)]));
    const next = Math.max(...indexes) + 1;
    const ahead = indexes.some((index) => list[index]?.view === 'text')
      ? list.slice(next, next + READ_AHEAD_FILES)
      : [];
    // A read may give only the first of its paths, so it takes at most one for each.
    for (const path of paths) {
      if (!path || bodies.get(path)) continue;
      const missing = paths.flatMap((each) => (each && !bodies.get(each) ? each : []));
      const upcoming = ahead.flatMap((file) => (file.view === 'text' && !kept.has(file.path) ? file.path : []));
      const wanted = [...new Set([path, ...missing, ...upcoming])].slice(0, MAX_PATHS_PER_READ);
      for (const [readPath, body] of keep((await gateway.read(subject, wanted)).contents)) bodies.set(readPath, body);
    }
    return paths.map((path) => bodies.get(path));
  }

  keep(first.contents);
  return { list, counts: { files: total, added, removed }, bodyAtHand, readBodies };
}

export function createFileCache(gateway: Gateway) {
  const entries = new Map<string, { files: Files; timer: NodeJS.Timeout }>();

  function forget(key: string) {
    clearTimeout(entries.get(key)?.timer);
    entries.delete(key);
  }

  async function readCardFiles(subject: Subject) {
    const { diff = '' } = await readCardBody(gateway, await gateway.ask({ type: 'review.change', ...subject }));
    return filesOfDiff(diff);
  }

  return async function filesOf(subject: Subject) {
    // This is asked even if the files are kept, since the sign-in or the person's rights may have ended.
    const { kind } = await gateway.ask({ type: 'review.change', ...subject, brief: true });
    const key = JSON.stringify([subject.token, subject.change]);
    const files =
      entries.get(key)?.files ?? (await (kind === 'card' ? readCardFiles(subject) : filesOfRunner(gateway, subject)));
    forget(key);
    entries.set(key, { files, timer: setTimeout(forget, KEEP_MS, key).unref() });
    for (const oldKey of [...entries.keys()].slice(0, -MAX_KEPT_CHANGES)) forget(oldKey);
    return files;
  };
}
