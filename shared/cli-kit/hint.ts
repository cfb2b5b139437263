// Rewrites the `caraka …` commands that messages suggest, so that they work with this user's installation.
import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { findHome, packageRoot } from '../base/home.ts';
import { findProgram } from '../presets/presets.ts';

/** Quotes a word for a POSIX shell, if it needs quoting. */
export const shellQuote = (word: string) =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/**
 * Returns the command line with which this user can run `caraka <words>`. In a git clone, `caraka` is not on PATH, so
 * the result is like `node dist/caraka.cjs start`.
 */
export function commandLineFor(words: string) {
  const bundlePath = join(packageRoot(), 'dist', 'caraka.cjs');
  const { root: homeFolder } = findHome();
  const homeEnvPrefix = homeFolder === findHome('').root ? '' : `CARAKA_HOME=${shellQuote(homeFolder)} `;
  const carakaOnPath = findProgram('caraka', process.env.PATH ?? '');
  if (carakaOnPath && realpathSync(carakaOnPath) === bundlePath) return `${homeEnvPrefix}caraka ${words}`;
  // npm runs scripts in the package's folder, and puts the folder that it was called from in INIT_CWD.
  const relativeBundlePath = relative(process.env.INIT_CWD ?? process.cwd(), bundlePath);
  const shownPath = relativeBundlePath.startsWith('..') ? bundlePath : relativeBundlePath;
  return `${homeEnvPrefix}node ${shellQuote(shownPath)} ${words}`;
}

/** Replaces each quoted `caraka …` in a message with the command line that works for this user. */
export const expandCommands = (text: string) =>
  text.replace(/([`"])caraka ([^`"\n]+)\1/g, (_, quote, words) => quote + commandLineFor(words) + quote);
