import { accessSync, constants, existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { messageOf, SetupError } from '../../shared/base/errors.ts';
import { packageRoot } from '../../shared/base/home.ts';
import type { Dialog } from '../../shared/cli-kit/dialog.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import { isFolder } from '../../shared/config/load.ts';
import { findProgram } from '../../shared/presets/presets.ts';
import { refuseTooLongHomePath } from '../bridge/claim.ts';
import { classifyHomeEntries, isSetUp } from '../common/home.ts';

const MIN_NODE_VERSION = '20.19';

const NATIVE_MODULES = {
  zeromq: () => import('zeromq'),
  // better-sqlite3 loads its native binary only when a database is opened.
  'better-sqlite3': async () => new (await import('better-sqlite3')).default(':memory:').close(),
};

function canWriteIn(folder: string): boolean {
  if (!existsSync(folder)) return canWriteIn(dirname(folder));
  try {
    accessSync(folder, constants.W_OK);
    return isFolder(folder);
  } catch {
    return false;
  }
}

/**
 * Throws a SetupError for anything that would keep the bridge from starting, before the user has answered questions.
 */
export async function checkMachine({ home, language, dialog }: Context & { dialog: Pick<Dialog, 'done' | 'warn'> }) {
  const texts = initTexts[language].machine;
  const { node: nodeVersion } = process.versions;
  if (nodeVersion.localeCompare(MIN_NODE_VERSION, 'en', { numeric: true }) < 0)
    throw new SetupError(texts.oldNode(nodeVersion, MIN_NODE_VERSION));
  if (process.platform === 'win32') throw new SetupError(texts.windows);
  if (!canWriteIn(home.root)) throw new SetupError(texts.unwritable(home.root));
  // Refuse a home that has someone else's folders, because `caraka uninstall` would delete any logs/ or secrets/ in it.
  const hasOtherFolders = classifyHomeEntries(home).others.some(
    (path) => isFolder(path) && basename(path) !== 'lost+found',
  );
  if (hasOtherFolders && !isSetUp(home)) throw new SetupError(texts.inUse(home.root));
  refuseTooLongHomePath({ home, language });
  for (const [name, load] of Object.entries(NATIVE_MODULES)) {
    await load().catch((error) => {
      throw new SetupError(texts.native(name, packageRoot(), messageOf(error).split('\n')[0] ?? ''));
    });
  }
  dialog.done(texts.ready(nodeVersion));
  if (!findProgram('git')) dialog.warn(texts.noGit);
}
