// Writes the shell script that the agent runs before each command. The script gives a sandboxed command its own caches
// and git settings.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../assess/call.ts';
import { pathRegexForNames } from '../assess/paths.ts';
import { sandboxList } from './lists.ts';
import type { GitSetting } from './repository.ts';

interface ScriptOptions {
  /** Where to write the script and the files that it names. Commands must be able to read it, but not to change it. */
  folder: string;
  cacheFolder: string;
  insideVariable?: string;
  gitSettings: GitSetting[];
  /** Gitignore rules: `everywhere` applies to every command, and `inside` is added for sandboxed commands. */
  ignores: { everywhere: string[]; inside: string[] };
}

const quoteForGit = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/**
 * Builds the git config for sandboxed commands. It copies only the settings that neither hold nor need a credential,
 * which rules out commit signing.
 */
function gitConfigText(settings: GitSetting[]) {
  const copiedKeyPattern = pathRegexForNames(sandboxList('copiedGitSettings'));
  return settings
    .filter(({ key }) => copiedKeyPattern.test(key) && /^[\w.-]+$/.test(key))
    .map(({ key, value }) => {
      const [, section, subsection, name] = /^([^.]+)\.(?:(.+)\.)?([^.]+)$/.exec(key) ?? [];
      return `[${section}${subsection ? ` "${subsection}"` : ''}]\n${name} = ${quoteForGit(value)}\n`;
    })
    .join('');
}

const exportLine = (name: string, value: string) => `export ${name}=${shellQuote(value)}`;

/** A shell line that overrides one git setting, even if the repository sets it. Earlier overrides are kept. */
const gitOverrideLine = (key: string, value: string) =>
  `export GIT_CONFIG_PARAMETERS="\${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }"${shellQuote(`'${key}=${value}'`)}`;

/** Writes the script, and returns its path. */
export function writeSetupScript({ folder, cacheFolder, insideVariable, gitSettings, ignores }: ScriptOptions) {
  function writeLines(name: string, lines: string[]) {
    writeFileSync(join(folder, name), `${lines.join('\n')}\n`, { mode: 0o600 });
    return join(folder, name);
  }
  // These lines run only inside the sandbox. Other commands must not use its caches, which may hold planted code.
  const sandboxOnlyLines = [
    ...sandboxList('cacheVariables').map((name) => exportLine(name, join(cacheFolder, name.toLowerCase()))),
    // These variables turn off tools' update checks, each of which would raise a card for network access.
    ...sandboxList('insideVariables').map((assignment) => `export ${assignment}`),
    exportLine('GIT_CONFIG_GLOBAL', writeLines('gitconfig', [gitConfigText(gitSettings)])),
    // If the workspace is a subfolder of its repository, git must cross a mount point to find `.git`.
    exportLine('GIT_DISCOVERY_ACROSS_FILESYSTEM', '1'),
    gitOverrideLine('commit.gpgsign', 'false'),
    // Git's housekeeping runs in the background, so it would be killed with the command and leave its locks.
    gitOverrideLine('gc.auto', '0'),
    gitOverrideLine('maintenance.auto', 'false'),
    gitOverrideLine('core.excludesfile', writeLines('ignore-inside', [...ignores.everywhere, ...ignores.inside])),
  ];
  return writeLines('setup.sh', [
    gitOverrideLine('core.excludesfile', writeLines('ignore', ignores.everywhere)),
    ...(insideVariable ? [`if [ -n "\${${insideVariable}:-}" ]; then`, ...sandboxOnlyLines, 'fi'] : []),
  ]);
}
