// Rewrites the `caraka …` commands that messages suggest, so that they work with this user's installation.
import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { findHome, packageRoot } from '../base/home.ts';
import { findProgram } from '../presets/presets.ts';

export const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The command line that runs `caraka <words>` for this user from this folder. A clone has no `caraka` on PATH. */
export function commandLineFor(words: string) {
  const bundle = join(packageRoot(), 'dist', 'caraka.cjs');
  const { root } = findHome();
  const homeAssignment = root === findHome('').root ? '' : `CARAKA_HOME=${quoted(root)} `;
  const carakaOnPath = findProgram('caraka', process.env.PATH ?? '');
  if (carakaOnPath && realpathSync(carakaOnPath) === bundle) return `${homeAssignment}caraka ${words}`;
  // npm runs scripts in the package's folder, and puts the folder that it was called from in INIT_CWD.
  const relativeBundlePath = relative(process.env.INIT_CWD ?? process.cwd(), bundle);
  return `${homeAssignment}node ${quoted(relativeBundlePath.startsWith('..') ? bundle : relativeBundlePath)} ${words}`;
}

/** Replaces each quoted `caraka …` in a message with the command line that works for this user. */
export const expandCommands = (text: string) =>
  text.replace(/([`"])caraka ([^`"\n]+)\1/g, (_, quote, words) => quote + commandLineFor(words) + quote);
