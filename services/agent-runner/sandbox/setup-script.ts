// The shell script that the agent runs before each command. It gives a confined command its own caches and git settings.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../assess/call.ts';
import { pathRegexForNames } from '../assess/paths.ts';
import { namesIn } from './lists.ts';
import type { GitSetting } from './repository.ts';

interface ScriptOptions {
  /** Where to write the script and the files that it names. Commands must be able to read it, but not to change it. */
  folder: string;
  cacheFolder: string;
  insideVariable?: string;
  gitSettings: GitSetting[];
  /** Ignore rules for every command, and the further ones for a confined command. */
  ignores: { everywhere: string[]; inside: string[] };
}

const quoteForGit = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** A git config with only the settings that hold no credential, and that need none. So commits are not signed. */
function gitConfigText(settings: GitSetting[]) {
  const copiedKeys = pathRegexForNames(namesIn('copiedGitSettings'));
  return settings
    .filter(({ key }) => copiedKeys.test(key) && /^[\w.-]+$/.test(key))
    .map(({ key, value }) => {
      const [, section, subsection, name] = /^([^.]+)\.(?:(.+)\.)?([^.]+)$/.exec(key) ?? [];
      return `[${section}${subsection ? ` "${subsection}"` : ''}]\n${name} = ${quoteForGit(value)}\n`;
    })
    .join('');
}

const exportLine = (name: string, value: string) => `export ${name}=${shellQuote(value)}`;

/** Overrides a git setting, even the repository's own, and keeps the overrides that are already in the environment. */
const gitOverrideLine = (key: string, value: string) =>
  `export GIT_CONFIG_PARAMETERS="\${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }"${shellQuote(`'${key}=${value}'`)}`;

/** Writes the script, and returns its path. */
export function writeSetupScript({ folder, cacheFolder, insideVariable, gitSettings, ignores }: ScriptOptions) {
  function write(name: string, lines: string[]) {
    writeFileSync(join(folder, name), `${lines.join('\n')}\n`, { mode: 0o600 });
    return join(folder, name);
  }
  // Only a confined command gets the private caches. Anything in them may have been planted by another confined command.
  const insideLines = [
    ...namesIn('cacheVariables').map((name) => exportLine(name, join(cacheFolder, name.toLowerCase()))),
    // These turn off checks for updates, each of which would cost a card for its host.
    ...namesIn('insideVariables').map((assignment) => `export ${assignment}`),
    exportLine('GIT_CONFIG_GLOBAL', write('gitconfig', [gitConfigText(gitSettings)])),
    // A workspace that is one folder of a repository is a mount of its own.
    exportLine('GIT_DISCOVERY_ACROSS_FILESYSTEM', '1'),
    gitOverrideLine('commit.gpgsign', 'false'),
    // Git's housekeeping runs in the background, so it would be killed with the command and leave its locks.
    gitOverrideLine('gc.auto', '0'),
    gitOverrideLine('maintenance.auto', 'false'),
    gitOverrideLine('core.excludesfile', write('ignore-inside', [...ignores.everywhere, ...ignores.inside])),
  ];
  return write('setup.sh', [
    gitOverrideLine('core.excludesfile', write('ignore', ignores.everywhere)),
    ...(insideVariable ? [`if [ -n "\${${insideVariable}:-}" ]; then`, ...insideLines, 'fi'] : []),
  ]);
}
