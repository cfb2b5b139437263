// Writes each event as one line of JSON to logs/<service>.log. Callers must never log chat text.
import { appendFileSync, copyFileSync, renameSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { ensureFolder } from '../base/files.ts';
import type { Home } from '../base/home.ts';
import type { Scrubber } from '../scrub/scrubber.ts';
import { createStackMapper } from './source-lines.ts';

export const MAX_LOG_FILE_BYTES = 2 * 2 ** 20;
const MAX_LOGGED_VALUE_CHARS = 2000;

export type Log = Record<'info' | 'warn' | 'error', (message: string, fields?: Record<string, unknown>) => void>;

export const logFile = (home: Home, service: string) => join(home.logs, `${service}.log`);

function rotate(path: string) {
  try {
    renameSync(path, `${path}.1`);
  } catch {
    // A confined service can write its two log files, but not rename them.
    copyFileSync(path, `${path}.1`);
    truncateSync(path);
  }
}

export function openLog(home: Home, service: string, scrubber: Scrubber): Log {
  const path = logFile(home, service);
  const mapStack = createStackMapper();
  const toLoggableValue = (_key: string, value: unknown) => {
    // Log only an error's stack, since its other fields can hold a whole request.
    const valueOrStack = value instanceof Error ? (value.stack ?? value.message) : value;
    return typeof valueOrStack === 'string'
      ? scrubber.scrub(mapStack(valueOrStack)).slice(0, MAX_LOGGED_VALUE_CHARS)
      : valueOrStack;
  };
  const logWriterForLevel = (level: string) => (message: string, fields?: object) => {
    const logLine = JSON.stringify(
      { time: new Date().toISOString(), level, service, message, ...fields },
      toLoggableValue,
    );
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) ensureFolder(home.logs);
      else if (stats.size > MAX_LOG_FILE_BYTES) rotate(path);
      appendFileSync(path, `${logLine}\n`, { mode: 0o600 });
    } catch {
      // Ignore a failed write, so that logging on a full disk does not crash the service.
    }
  };
  return { info: logWriterForLevel('info'), warn: logWriterForLevel('warn'), error: logWriterForLevel('error') };
}
