// A backup is a copy of state.db with one more table, which holds the home's other files.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import * as z from 'zod/v4';
import { CHANNELS } from '../../services/channels.ts';
import type { Home } from '../../shared/base/home.ts';
import { allSecrets } from '../../shared/secrets/secrets.ts';

export const CONFIG_FILE = 'config.yaml';
export const KEY_FILE = 'secrets/approval.key';
export const TOKEN_FILES = allSecrets(CHANNELS).map(({ file: name }) => `secrets/${name}`);
const NON_PRESET_FILES = [CONFIG_FILE, KEY_FILE, ...TOKEN_FILES];

export const CREATE_FILES_TABLE = 'CREATE TABLE backupFiles (name TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT';

/** A row of `backupFiles`. `name` is the file's path inside the home. */
export const BackupFile = z.object({ name: z.string(), content: z.instanceof(Buffer) });
export type BackupFile = z.infer<typeof BackupFile>;

/** Whether a backup includes this path. A restore writes no other path, whatever the backup contains. */
export const isBackedUp = (name: string) =>
  NON_PRESET_FILES.includes(name) || /^presets\/[^./\0][^/\0]*\.ya?ml$/.test(name);

export function readFilesToBackUp(home: Home): BackupFile[] {
  const presetFileNames = existsSync(home.presets) ? readdirSync(home.presets) : [];
  return [...NON_PRESET_FILES, ...presetFileNames.map((name) => `presets/${name}`)]
    .filter((name) => isBackedUp(name) && existsSync(join(home.root, name)))
    .map((name) => ({ name, content: readFileSync(join(home.root, name)) }));
}

/**
 * Opens a copy of state.db for writing. The copy stays a single file (no WAL), and deleted rows are overwritten on
 * disk.
 */
export function openDatabaseCopy(path: string) {
  const copy = new Database(path);
  copy.pragma('journal_mode = DELETE');
  copy.pragma('secure_delete = ON');
  return copy;
}
