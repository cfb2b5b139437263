// Copies a repository's skills, commands and subagents into a plugin that holds only text. The agent loads that copy,
// which it cannot change, and never the repository's own files.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { parse } from 'yaml';
import { writeAtomically } from '../../../shared/base/files.ts';
import type { Home } from '../../../shared/base/home.ts';
import { sha256 } from '../../../shared/base/ids.ts';
import type { SetupSection } from '../../../shared/presets/setup-section.ts';
import { workspaceAttachmentsOf } from '../workspaces/attachments.ts';
import type { Checkout } from '../workspaces/find.ts';
import { markdownFilesIn, namesIn, readTextFile } from './text-files.ts';

/**
 * The agent names a plugin after its folder, and prefixes each of its skills with that name, as in `project:deploy`.
 */
export const PLUGIN_NAME = 'project';

/** Parses one key of the frontmatter. Many files have a value that is not valid YAML, which is then taken as text. */
function parseFrontmatterValue(entry: string, key: string) {
  try {
    return parse(entry, { logLevel: 'error' })[key];
  } catch {
    return entry.slice(key.length + 1).trim();
  }
}

/** Keeps only the listed frontmatter keys, and turns each inline command into a request to the model to run it. */
function withoutCode(text: string, keptKeys: string[]) {
  const [block = '', frontmatter = ''] =
    /^---[ \t]*\r?\n(.*?)^---[ \t]*\r?$/ms.exec(text.startsWith('---') ? text : '') ?? [];
  const entries = frontmatter.split(/\r?\n(?=[^\s-])/).flatMap((entry) => {
    const key = keptKeys.find((name) => entry.startsWith(`${name}:`));
    return key ? `${key}: ${JSON.stringify(parseFrontmatterValue(entry, key) ?? '')}` : [];
  });
  const body = text
    .slice(block.length)
    .replace(/```!/g, 'Run this, and use its output:\n```')
    .replace(/(?<=^|\s)!(?=`)/g, 'the output of this command, which you must run: ');
  return ['---', ...entries, '---', body].join('\n');
}

function pluginFiles(workspace: string, { textFolder, frontmatter, skillVariable }: SetupSection) {
  const skills = namesIn(workspace, join(textFolder, 'skills')).map((folder) => join(folder, 'SKILL.md'));
  const commandsAndSubagents = ['commands', 'agents'].flatMap((kind) =>
    markdownFilesIn(workspace, join(textFolder, kind)),
  );
  return [...skills, ...commandsAndSubagents].flatMap((name) => {
    const file = readTextFile(workspace, name);
    if (!file) return [];
    const folder = join(workspace, dirname(name));
    const text = file.text.replaceAll(`\${${skillVariable}}`, () => folder);
    const note = skills.includes(name)
      ? `\n\nThis skill's other files are in ${folder}, not in its base directory.`
      : '';
    return { name: relative(textFolder, name), text: withoutCode(text + note, frontmatter) };
  });
}

/** Returns the plugin's folder, or undefined if the repository has nothing to put in it. */
export function writePlugin(home: Home, workspace: Checkout, section: SetupSection) {
  const files = pluginFiles(workspace.path, section);
  if (!files.length) return undefined;
  // Each version has its own folder. An open session thus keeps its copy, and the new path shows that a session opened
  // in advance is outdated.
  const version = `setup-${sha256(JSON.stringify(files)).slice(0, 16)}`;
  const folder = join(workspaceAttachmentsOf(home, workspace.slug), version, PLUGIN_NAME);
  for (const { name, text } of files) {
    const path = join(folder, name);
    if (existsSync(path)) continue;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeAtomically(path, text, { flush: false });
  }
  return folder;
}
