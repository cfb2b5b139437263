// Detects whether a tool call changed the files that it names.
import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandTilde } from '../../../../shared/base/home.ts';
import type { AgentToolCall } from '../../agents/agent.ts';
import { diffsOf, inputOf, pathsIn } from '../../assess/call.ts';
import { possibleFileNamesIn, shellCommandOf } from './commands.ts';

const MAX_FILE_BYTES = 2 ** 20;

/** Each file's fingerprint, by absolute path. */
export type Fingerprints = Map<string, string>;

/**
 * A value that changes when a file is written, created or removed. Changes to folders and devices are ignored, since
 * they have too many other causes.
 */
function fingerprintOf(path: string) {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.ino} ${stats.size} ${stats.mtimeNs} ${stats.mode}` : 'no file';
  } catch {
    return 'none';
  }
}

export function filesNamedBy(call: AgentToolCall, workspace: string) {
  const { cwd } = inputOf(call);
  const command = shellCommandOf(call);
  const folder = resolve(workspace, typeof cwd === 'string' ? cwd : '');
  return [...pathsIn(call), ...(command ? possibleFileNamesIn(command) : [])].flatMap((path) =>
    typeof path === 'string' ? resolve(folder, expandTilde(path)) : [],
  );
}

export const fingerprintFiles = (call: AgentToolCall, workspace: string): Fingerprints =>
  new Map(filesNamedBy(call, workspace).map((file) => [file, fingerprintOf(file)]));

export const hasAnyFileChanged = (fingerprints: Fingerprints) =>
  [...fingerprints].some(([file, oldFingerprint]) => fingerprintOf(file) !== oldFingerprint);

/** The file's text, or undefined unless it was written after `sinceMs`. */
function readIfWrittenSince(path: string, sinceMs: number) {
  try {
    const stats = statSync(path);
    const isRecentSmallFile = stats.isFile() && stats.mtimeMs > sinceMs && stats.size <= MAX_FILE_BYTES;
    return isRecentSmallFile ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the call's edit has been applied: one of its files was written after `sinceMs` and contains the new text. */
export function isEditApplied(call: AgentToolCall, workspace: string, sinceMs: number) {
  return diffsOf(call).some(({ path, oldText, newText }) => {
    if (typeof path !== 'string' || typeof newText !== 'string') return false;
    const text = readIfWrittenSince(resolve(workspace, expandTilde(path)), sinceMs);
    if (text === undefined || typeof oldText !== 'string' || !oldText) return text === newText;
    // The edit counts as applied if the file has the new text and no longer has the old, unless the new text contains
    // the old. An edit that only removes text never counts, because its new text was in the file all along.
    return (
      !oldText.includes(newText) && text.includes(newText) && (newText.includes(oldText) || !text.includes(oldText))
    );
  });
}
