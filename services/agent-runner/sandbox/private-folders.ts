// The folders that belong to one checkout's sandbox: a temp folder for as long as its agent lives, and a package cache.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readJsonFile, writeAtomically } from '../../../shared/base/files.ts';
import { isFork } from '../../../shared/base/forks.ts';
import type { Home } from '../../../shared/base/home.ts';
import { removeFolder } from '../../../shared/base/remove-folder.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { removeStandIns } from './stand-ins.ts';

const MAX_CACHE_KIB = 4 * 2 ** 20;
const MAX_CACHE_IDLE_MS = 30 * 24 * 60 * 60_000;

const execFileAsync = promisify(execFile);

/** The files that a sandbox may leave behind. Their paths are saved in advance, for the cleanup after a crash. */
export interface Leftovers {
  /** The sandbox's temp folder. It holds the commands' temp files, and the subfolder `agent` with the setup script. */
  temp: string;
  standIns: string[];
}

const sandboxFolderOf = (home: Home, slug: string) => join(home.sandboxes, slug);
const leftoversFileOf = (home: Home, slug: string) => join(sandboxFolderOf(home, slug), 'leftovers.json');
export const baselineFileOf = (home: Home, slug: string) => join(sandboxFolderOf(home, slug), 'baseline.json');

export function makeCacheFolder(home: Home, slug: string) {
  const folder = join(sandboxFolderOf(home, slug), 'cache');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return realpathSync(folder);
}

/**
 * Uses /tmp to keep the path short: programs create Unix sockets here, and a socket's path is limited to ~100 bytes.
 */
export const makeTempFolder = () => realpathSync(mkdtempSync('/tmp/caraka-'));

export const storeLeftovers = (home: Home, slug: string, leftovers: Leftovers) =>
  writeAtomically(leftoversFileOf(home, slug), JSON.stringify(leftovers), { flush: false });

/**
 * Removes the stand-ins and the temp folder that a checkout's sandbox left behind, and its cache if the checkout is a
 * fork or is long unused. Call this only after the checkout's agent has ended.
 */
export async function removeLeftovers({ home, log }: Service, slug: string) {
  try {
    const leftovers = readJsonFile<Leftovers>(leftoversFileOf(home, slug));
    if (leftovers) {
      removeStandIns(leftovers.standIns);
      await removeFolder(leftovers.temp);
      rmSync(leftoversFileOf(home, slug));
    }
    const changedAt = statSync(sandboxFolderOf(home, slug), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (isFork(slug) || Date.now() - changedAt > MAX_CACHE_IDLE_MS) await removeFolder(sandboxFolderOf(home, slug));
  } catch (error) {
    log.warn('sandbox not cleaned up', { workspace: slug, error });
  }
}

/** The slugs of the checkouts that have a sandbox folder in Caraka's home. */
export const slugsWithSandboxFolder = ({ sandboxes }: Home) => (existsSync(sandboxes) ? readdirSync(sandboxes) : []);

export async function isCacheFull(cacheFolder: string) {
  // `du` fails on a folder that it cannot read, and still prints the total of the rest.
  const { stdout } = await execFileAsync('du', ['-sk', cacheFolder]).catch((failure: { stdout?: string }) => failure);
  return Number.parseInt(stdout ?? '', 10) > MAX_CACHE_KIB;
}
