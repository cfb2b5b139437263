import { readFileSync, renameSync, writeFileSync } from 'node:fs';

/** The file's text without any byte-order mark, or undefined if there is no such file. */
export function readText(path: string) {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}

/** Readers see the old content or the new, never a part. Only the owner can read it. */
export function writeAtomically(path: string, content: string | Uint8Array, { flush = true } = {}) {
  const temporary = `${path}.${process.pid}.tmp`;
  writeFileSync(temporary, content, { mode: 0o600, flush });
  renameSync(temporary, path);
}
