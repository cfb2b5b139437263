import { execFile } from 'node:child_process';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Language } from '../base/catalogue.ts';
import { messageOf, SetupError } from '../base/errors.ts';
import { searchPath } from '../presets/presets.ts';
import { withoutCarakaVariables } from '../runtime/environment.ts';
import { presetTexts } from './install-texts.ts';

/** Fills a folder beside its final place and moves it in whole, so that interrupted work is never taken for done. */
export async function replaceFolder(folder: string, fill: (staging: string) => Promise<unknown>) {
  const staging = `${folder}.new`;
  const remove = (path: string) => rmSync(path, { recursive: true, force: true });
  try {
    remove(staging);
    await fill(staging);
    remove(folder);
    renameSync(staging, folder);
  } finally {
    remove(staging);
  }
}

interface Installing {
  moreFlags?: string[];
  signal?: AbortSignal;
}

/** Installs `name@version` from npm into a folder of its own. Throws a SetupError. */
export const installPackage = (
  folder: string,
  pinned: string,
  language: Language,
  { moreFlags = [], signal }: Installing = {},
) =>
  replaceFolder(folder, async (cwd) => {
    mkdirSync(cwd, { recursive: true, mode: 0o700 });
    const flags = ['--prefix', cwd, '--global=false', '--save-exact', '--no-audit', '--no-fund', '--loglevel=error'];
    const env = { ...withoutCarakaVariables(process.env), PATH: searchPath() };
    const installing = promisify(execFile)('npm', ['install', ...flags, ...moreFlags, pinned], { cwd, env });
    // A Ctrl-C just as npm starts misses it. execFile's own `signal` would not wait for it to stop writing.
    signal?.addEventListener('abort', () => installing.child.kill());
    await installing.catch((error) => {
      throw new SetupError(presetTexts[language].installFailed(pinned, messageOf(error).trim()), { cause: error });
    });
  });
