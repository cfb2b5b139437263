// The folders that belong to one checkout's sandbox: a temp folder for as long as its agent lives, and a package cache.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readRecord, writeAtomically } from '../../../shared/base/files.ts';
import { isFork } from '../../../shared/base/forks.ts';
import type { Home } from '../../../shared/base/home.ts';
import { removeFolder } from '../../../shared/base/remove-folder.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { removeStandIns } from './stand-ins.ts';

const MAX_CACHE_KIB = 4 * 2 ** 20;
const UNUSED_CACHE_MS = 30 * 24 * 60 * 60_000;

const run = promisify(execFile);

/** What an open sandbox may leave behind. It is stored first, so that it can be cleaned up after a crash. */
export interface Leftovers {
  /** The agent makes its commands' temp folder in here. The subfolder `agent` holds a script that runs unconfined. */
  temp: string;
  standIns: string[];
}

const folderOf = (home: Home, slug: string) => join(home.sandboxes, slug);
const recordOf = (home: Home, slug: string) => join(folderOf(home, slug), 'leftovers.json');
export const baselineFileOf = (home: Home, slug: string) => join(folderOf(home, slug), 'baseline.json');

export function makeCacheFolder(home: Home, slug: string) {
  const folder = join(folderOf(home, slug), 'cache');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return realpathSync(folder);
}

/** The folder is in /tmp because programs make sockets in it, and a socket's path holds only about a hundred bytes. */
export const makeTempFolder = () => realpathSync(mkdtempSync('/tmp/caraka-'));

export const storeLeftovers = (home: Home, slug: string, leftovers: Leftovers) =>
  writeAtomically(recordOf(home, slug), JSON.stringify(leftovers), { flush: false });

/** Removes what a checkout's sandbox left. Call it only when its agent has ended. A fork's cache goes too. */
export async function removeLeftovers({ home, log }: Service, slug: string) {
  try {
    const leftovers = readRecord<Leftovers>(recordOf(home, slug));
    if (leftovers) {
      removeStandIns(leftovers.standIns);
      await removeFolder(leftovers.temp);
      rmSync(recordOf(home, slug));
    }
    const changedAt = statSync(folderOf(home, slug), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (isFork(slug) || Date.now() - changedAt > UNUSED_CACHE_MS) await removeFolder(folderOf(home, slug));
  } catch (error) {
    log.warn('sandbox not cleaned up', { workspace: slug, error });
  }
}

/** The checkouts that have had a sandbox. */
export const slugsWithFolder = ({ sandboxes }: Home) => (existsSync(sandboxes) ? readdirSync(sandboxes) : []);

export async function isCacheFull(cacheFolder: string) {
  // `du` fails on a folder that it cannot read, and still prints the total of the rest.
  const { stdout } = await run('du', ['-sk', cacheFolder]).catch((failure: { stdout?: string }) => failure);
  return Number.parseInt(stdout ?? '', 10) > MAX_CACHE_KIB;
}
