// What a confined channel must see to run a program of the user's, which may be a script, native code or Java.
import { readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { findProgram } from '../../../shared/presets/presets.ts';

/** A start script needs a shell and its usual tools, which may be links through /etc/alternatives. */
const SYSTEM_TOOL_PATHS = ['/bin', '/usr/bin', '/etc/alternatives', '/run/current-system/sw/bin'];
/** Distributions move Java's settings to a folder such as /etc/java-25-openjdk, and its certificates to the second. */
const javaSettingsPaths = () => [
  ...readdirSync('/etc').flatMap((name) => (/^java/.test(name) ? join('/etc', name) : [])),
  '/etc/pki/java',
];
/** What a program has beside its bin/. The whole folder above is not shown, since that may be ~/.local. */
const FOLDERS_BESIDE_BIN = ['lib', 'libexec', 'conf'];

function foldersBeside(program: string, hiddenFolders: string[]) {
  const installFolder = dirname(dirname(program));
  const isInstalled = basename(dirname(program)) === 'bin' && !hiddenFolders.includes(installFolder);
  return isInstalled ? FOLDERS_BESIDE_BIN.map((name) => join(installFolder, name)) : [];
}

/**
 * The paths to show for these programs, and the links by which they are found. A link must stay a link, because a
 * program finds the rest of itself from its real path.
 */
export function pathsOfPrograms(programs: string[], searchPath: string | undefined, hiddenFolders: string[]) {
  if (!programs.length) return { paths: [], links: [] };
  const found = programs
    .flatMap((program) => findProgram(program, searchPath) ?? [])
    .map((path) => ({ path, target: realpathSync(path) }));
  return {
    paths: [
      ...SYSTEM_TOOL_PATHS,
      ...javaSettingsPaths(),
      ...found.flatMap(({ target }) => [target, ...foldersBeside(target, hiddenFolders)]),
    ],
    links: found.filter(({ path, target }) => path !== target),
  };
}
