// A backup is a copy of state.db with one more table, which holds the home's other files.

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { CHANNELS } from '../../services/channels.ts';
import type { Home } from '../../shared/base/home.ts';
import { allSecrets } from '../../shared/secrets/secrets.ts';

export const CONFIG = 'config.yaml';
export const KEY = 'secrets/approval.key';
export const TOKENS = allSecrets(CHANNELS).map(({ file: name }) => `secrets/${name}`);
const FIXED = [CONFIG, KEY, ...TOKENS];

export interface Kept {
  /** Its path inside the home. */
  name: string;
  content: Buffer;
}

/** A restore writes no other path, whatever the file names. */
export const isKept = (name: string) => FIXED.includes(name) || /^presets\/[^./\0][^/\0]*\.ya?ml$/.test(name);

export function readKeptFiles(home: Home): Kept[] {
  const presets = existsSync(home.presets) ? readdirSync(home.presets) : [];
  return [...FIXED, ...presets.map((name) => `presets/${name}`)]
    .filter((name) => isKept(name) && existsSync(join(home.root, name)))
    .map((name) => ({ name, content: readFileSync(join(home.root, name)) }));
}

/** Opens a copy for changes. It stays one file, and what is deleted leaves no trace in it. */
export function openCopy(path: string) {
  const copy = new Database(path);
  copy.pragma('journal_mode = DELETE');
  copy.pragma('secure_delete = ON');
  return copy;
}
