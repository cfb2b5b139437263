// The traces that a tool call leaves on the files that it names.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandTilde } from '../../../../shared/base/home.ts';
import type { ToolCall } from '../../agents/agent.ts';
import { diffsOf, inputOf, pathsIn } from '../../assess/call.ts';
import { shellCommandOf, wordsOf } from './commands.ts';

const MOST_FILE_BYTES = 2 ** 20;

/** By absolute path. */
export type Stamps = Map<string, string>;

/** Differs once a file has been written, made or removed. A folder or a device changes for too many other reasons. */
function stampOf(path: string) {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.mode}` : 'no file';
  } catch {
    return 'none';
  }
}

export function filesOf(call: ToolCall, workspace: string) {
  const { cwd } = inputOf(call);
  const command = shellCommandOf(call);
  const folder = resolve(workspace, typeof cwd === 'string' ? cwd : '');
  return [...pathsIn(call), ...(command ? wordsOf(command) : [])].flatMap((path) =>
    typeof path === 'string' ? resolve(folder, expandTilde(path)) : [],
  );
}

export const stampFiles = (call: ToolCall, workspace: string): Stamps =>
  new Map(filesOf(call, workspace).map((file) => [file, stampOf(file)]));

export const hasChanged = (stamps: Stamps) => [...stamps].some(([file, was]) => stampOf(file) !== was);

/** The file's text, if it was written after `time`. */
function writtenSince(path: string, time: number) {
  try {
    const stats = statSync(path);
    const isFit = stats.isFile() && stats.mtimeMs > time && stats.size <= MOST_FILE_BYTES;
    return isFit ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a file was written after `time`, and now reads as the edit would leave it. */
export function isApplied(call: ToolCall, workspace: string, time: number) {
  return diffsOf(call).some(({ path, oldText, newText }) => {
    if (typeof path !== 'string' || typeof newText !== 'string') return false;
    const text = writtenSince(resolve(workspace, expandTilde(path)), time);
    if (text === undefined || typeof oldText !== 'string' || !oldText) return text === newText;
    // What the edit only shortens was in the file before it too.
    return (
      !oldText.includes(newText) && text.includes(newText) && (newText.includes(oldText) || !text.includes(oldText))
    );
  });
}
