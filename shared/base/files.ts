import { linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';

export const isDiskFull = (error: unknown) =>
  /^(ENOSPC|EDQUOT|EFBIG)$/.test(`${(error as NodeJS.ErrnoException).code}`);

/** The file's text without any byte-order mark, or undefined if there is no such file. */
export function readText(path: string) {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
  }
}

/** Writes a file that only its owner can read. Readers see the old content or the new, never a half-written file. */
export function writeAtomically(path: string, content: string | Uint8Array, { flush = true } = {}) {
  const temporaryPath = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporaryPath, content, { mode: 0o600, flush });
    renameSync(temporaryPath, path);
  } catch (error) {
    rmSync(temporaryPath, { force: true });
    throw error;
  }
}

/**
 * Creates a file atomically, unless it already exists. Returns true if this call created it. When several processes
 * race, exactly one gets true.
 */
export function createOnce(path: string, content: string, { flush = true } = {}) {
  const temporaryPath = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporaryPath, content, { mode: 0o600, flush });
    linkSync(temporaryPath, path);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    return false;
  } finally {
    rmSync(temporaryPath, { force: true });
  }
}

/**
 * Reads a JSON file that Caraka wrote itself. Returns undefined if it is missing or unreadable, as after a power cut.
 */
export function readJsonFile<Shape>(path: string): Shape | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Creates a private folder if it is missing. Parent folders are not created, so a removed home is not brought back. */
export function ensureFolder(path: string) {
  try {
    mkdirSync(path, { mode: 0o700 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}
