// Slack takes no idempotency key, so each send is noted here before it is tried. A send that is already noted may have
// arrived, and must be looked for before it is repeated. The log is a file, so that this also holds after a crash.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeAtomically } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import { stateFolderOf } from '../../shared/runtime/channel-state.ts';
import type { Log } from '../../shared/runtime/log.ts';
import { slack } from './manifest.ts';

/** At least this many of the latest attempts are kept, and at most twice as many. */
const KEPT_ATTEMPTS = 1000;

interface Attempt {
  at: number;
  /** What the message is known by in history: the id of its first block, or of its file. */
  mark: string;
}

const lineOf = ([key, { at, mark }]: [string, Attempt]) => `\n${key} ${at} ${mark}`;

export type SendLog = ReturnType<typeof openSendLog>;

export function openSendLog(home: Home, log: Log) {
  const path = join(stateFolderOf(home, slack), slack.stateFiles.sends);
  const savedLines = [...(readText(path) ?? '').matchAll(/^(\w+) (\d+) (\w+)$/gm)];
  let attempts = new Map(savedLines.map(([, key = '', at, mark = '']) => [key, { at: Number(at), mark }]));
  let lineCount = savedLines.length;

  function write(entry: [string, Attempt]) {
    if (++lineCount <= 2 * KEPT_ATTEMPTS) return appendFileSync(path, lineOf(entry), { mode: 0o600 });
    attempts = new Map([...attempts].slice(-KEPT_ATTEMPTS));
    lineCount = attempts.size;
    writeAtomically(path, [...attempts].map(lineOf).join(''), { flush: false });
  }

  return {
    find: (key: string) => attempts.get(key),
    note(key: string, mark: string) {
      const attempt = { at: Date.now(), mark };
      attempts.delete(key);
      attempts.set(key, attempt);
      // A full disk must not silence the chat. The attempt is then known only until the process ends.
      try {
        write([key, attempt]);
      } catch (error) {
        log.error('send not noted', { error });
      }
    },
    /** For an attempt that certainly did not arrive. */
    forget: (key: string) => attempts.delete(key),
  };
}
