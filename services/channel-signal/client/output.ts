// signal-cli's standard output is a file, not a pipe. signal-cli forgets a message as soon as it has written it, and
// what is in a pipe dies with its reader. A line stays in the file until it has been dealt with, and is then blanked.
import { closeSync, type FSWatcher, fstatSync, ftruncateSync, openSync, readSync, watch, writeSync } from 'node:fs';

const NEWLINE = 10;
/** The file is also read this often, in case the system has no file watchers left. */
const POLL_MS = 500;
const EMPTY_ABOVE_BYTES = 4 * 2 ** 20;

/** Opens the file for a signal-cli to write to. A line that a killed one left unfinished is ended first. */
export function openForWriting(path: string) {
  const descriptor = openSync(path, 'a+', 0o600);
  const lastByte = Buffer.of(NEWLINE);
  readSync(descriptor, lastByte, 0, 1, Math.max(0, fstatSync(descriptor).size - 1));
  if (lastByte[0] !== NEWLINE) writeSync(descriptor, '\n');
  return descriptor;
}

/** Calls `onLine` once with each line that has not been erased, from the start of the file. */
export function followOutput(path: string, onLine: (line: string, erase: () => void) => void) {
  const descriptor = openSync(path, 'r+');
  let offset = 0;
  let unerasedCount = 0;
  let isClosed = false;

  function erase(start: number, length: number) {
    if (isClosed) return;
    try {
      writeSync(descriptor, Buffer.alloc(length, ' '), 0, length, start);
    } catch {
      // The line is read again at the next start, and the gateway then drops it as a duplicate.
    }
    unerasedCount--;
    // A line that is written between the check and the truncation would be lost, so the file is emptied only rarely.
    if (unerasedCount || offset < EMPTY_ABOVE_BYTES || fstatSync(descriptor).size !== offset) return;
    ftruncateSync(descriptor);
    offset = 0;
  }

  function readNewLines() {
    if (isClosed) return;
    const { size } = fstatSync(descriptor);
    if (size < offset) offset = 0;
    const buffer = Buffer.allocUnsafe(size - offset);
    let unread = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
    for (let length = unread.indexOf(NEWLINE); length >= 0 && !isClosed; length = unread.indexOf(NEWLINE)) {
      const [start, lineLength, line] = [offset, length, unread.toString('utf8', 0, length)];
      offset += length + 1;
      unread = unread.subarray(length + 1);
      if (!line.trim()) continue;
      unerasedCount++;
      onLine(line, () => erase(start, lineLength));
    }
  }

  const timer = setInterval(readNewLines, POLL_MS);
  let watcher: FSWatcher | undefined;
  try {
    watcher = watch(path, readNewLines).on('error', () => {});
  } catch {
    // The timer still reads the file.
  }

  return {
    readNewLines,
    close() {
      if (isClosed) return;
      isClosed = true;
      clearInterval(timer);
      watcher?.close();
      closeSync(descriptor);
    },
  };
}
