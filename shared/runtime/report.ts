// What a confined channel says about itself. It may say anything, so a report never names a process or a path.
import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/v4';
import type { Home } from '../base/home.ts';

const MAX_REPORT_BYTES = 2 ** 16;

const Report = z.object({
  state: z.enum(['starting', 'ready', 'degraded', 'failed', 'crashed', 'stopped']),
  problem: z.string().optional(),
  identity: z.string().optional(),
  restarts: z.number(),
  settingsDigest: z.string().optional(),
  streak: z.object({ since: z.number(), shortLives: z.number() }),
  startedAt: z.number(),
  /** If this is not the birth of the process that was launched, the report is an earlier process's. */
  birth: z.string().min(1),
});

export const reportFile = (home: Home, name: string) => join(home.run, `${name}.report`);

export function parseReport(text: string) {
  try {
    return Report.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function readStartOf(path: string) {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(MAX_REPORT_BYTES);
    return bytes.toString('utf8', 0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

export function readReport(home: Home, name: string) {
  const read = () => parseReport(readStartOf(reportFile(home, name)));
  try {
    // The channel overwrites the file in place, so one read can catch it half written.
    return read() ?? read();
  } catch {
    return undefined;
  }
}
