import { execFile } from 'node:child_process';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Language } from '../base/catalogue.ts';
import { messageOf, SetupError } from '../base/errors.ts';
import { searchPath } from '../presets/presets.ts';
import { withoutCarakaVariables } from '../runtime/environment.ts';
import { installTexts } from './install-texts.ts';

/** Fills a temporary folder and then renames it to `folder`, so that an interruption leaves nothing half-made. */
export async function replaceFolder(folder: string, fill: (stagingFolder: string) => Promise<unknown>) {
  const stagingFolder = `${folder}.new`;
  const remove = (path: string) => rmSync(path, { recursive: true, force: true });
  try {
    remove(stagingFolder);
    await fill(stagingFolder);
    remove(folder);
    renameSync(stagingFolder, folder);
  } finally {
    remove(stagingFolder);
  }
}

interface InstallOptions {
  moreFlags?: string[];
  signal?: AbortSignal;
}

/** Installs `name@version` from npm into a folder of its own. Throws a SetupError. */
export const installPackage = (
  folder: string,
  pinnedPackage: string,
  language: Language,
  { moreFlags = [], signal }: InstallOptions = {},
) =>
  replaceFolder(folder, async (cwd) => {
    mkdirSync(cwd, { recursive: true, mode: 0o700 });
    const flags = ['--prefix', cwd, '--global=false', '--save-exact', '--no-audit', '--no-fund', '--loglevel=error'];
    const env = { ...withoutCarakaVariables(process.env), PATH: searchPath() };
    const npmProcess = promisify(execFile)('npm', ['install', ...flags, ...moreFlags, pinnedPackage], { cwd, env });
    // On Ctrl-C, kill npm explicitly, because npm can miss the signal while it starts. execFile's `signal` option is
    // not used, because it does not wait for npm to exit.
    signal?.addEventListener('abort', () => npmProcess.child.kill());
    await npmProcess.catch((error) => {
      throw new SetupError(installTexts[language].installFailed(pinnedPackage, messageOf(error).trim()), {
        cause: error,
      });
    });
  });
