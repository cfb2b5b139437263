// One JSON line for each event in logs/<service>.log. Never log chat text.
import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFolder } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import type { Scrubber } from '../scrub/scrubber.ts';
import { createStackMapper } from './source-lines.ts';

const MAX_FILE_BYTES = 2 * 2 ** 20;
const MAX_VALUE_CHARS = 2000;

export type Log = Record<'info' | 'warn' | 'error', (message: string, fields?: Record<string, unknown>) => void>;

export function openLog(home: Home, service: string, scrubber: Scrubber): Log {
  const path = join(home.logs, `${service}.log`);
  const mapStack = createStackMapper();
  const printable = (_key: string, value: unknown) => {
    // Log only an error's stack, since its other fields can hold a whole request.
    const plain = value instanceof Error ? (value.stack ?? value.message) : value;
    return typeof plain === 'string' ? scrubber.scrub(mapStack(plain)).slice(0, MAX_VALUE_CHARS) : plain;
  };
  const writerFor = (level: string) => (message: string, fields?: object) => {
    const line = JSON.stringify({ time: new Date().toISOString(), level, service, message, ...fields }, printable);
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) ensureFolder(home.logs);
      else if (stats.size > MAX_FILE_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, `${line}\n`, { mode: 0o600 });
    } catch {
      // A full disk must not end the service that is trying to report it.
    }
  };
  return { info: writerFor('info'), warn: writerFor('warn'), error: writerFor('error') };
}
