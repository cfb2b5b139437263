// Gathers the instructions that go with a session's first prompt: those that the session's parameters do not carry,
// the subfolders' own instruction files, and what all of them import.
import { dirname, join } from 'node:path';
import { findRestriction } from '../../assess/restrictions.ts';
import { openRepository } from '../../git/git.ts';
import { readTextFile } from '../../project/text-files.ts';
import type { Turn } from '../agent.ts';
import type { ImportGuard } from '../imports.ts';
import type { AcpSpec } from '../spec.ts';
import { instructionFilesOf, instructionsAsText, nestedFileNameOf } from './recipe.ts';

const MAX_NESTED_CHARS = 40_000;
const MAX_NESTED_FILES = 50;

/** The subfolders' instruction files, shallowest first. They come from git's index, so no folder is walked. */
export async function listNestedFiles(spec: AcpSpec) {
  const fileName = nestedFileNameOf(spec);
  if (!fileName) return [];
  try {
    const repository = await openRepository(spec.workspace.path);
    const output = await repository?.git(['ls-files', '-z', '--', `*/${fileName}`]);
    const names = String(output ?? '').split('\0');
    return names
      .filter((name) => name && !spec.preset.acp.instructions?.files.includes(name))
      .sort((first, second) => first.split('/').length - second.split('/').length)
      .slice(0, MAX_NESTED_FILES);
  } catch {
    // The model is also told to look for these files itself.
    return [];
  }
}

/** Reads a subfolder's instruction file. Undefined if it cannot be read, or a user's deny or ask rule covers it. */
function readNestedFile({ workspace, restrictions }: AcpSpec, name: string) {
  const readCall = { toolCallId: '', kind: 'read', locations: [{ path: join(workspace.path, name) }] };
  return findRestriction(readCall, restrictions, workspace.path) ? undefined : readTextFile(workspace.path, name);
}

/**
 * Builds the instructions for a session's first prompt. Resolves with undefined if the turn ends while an imported file
 * waits for approval.
 */
export async function firstInstructions(
  spec: AcpSpec,
  imports: ImportGuard,
  turn: Turn | undefined,
  nestedFiles: string[],
) {
  const readImports = (files: () => { path: string }[]) =>
    spec.preset.acp.instructions?.imports ? imports.readImports(turn, files()) : [];
  const rootImports = await readImports(() => instructionFilesOf(spec));
  if (!rootImports) return undefined;
  const texts = [instructionsAsText(spec), ...rootImports];
  let charsLeft = MAX_NESTED_CHARS;
  for (const name of nestedFiles) {
    const file = readNestedFile(spec, name);
    if (!file || file.text.length > charsLeft) continue;
    const importedTexts = await readImports(() => [file]);
    if (!importedTexts) return undefined;
    const ownText = `Instructions only for work in ${dirname(name)}/, from ${name}:\n\n${file.text}`;
    const newTexts = [ownText, ...importedTexts.filter((text) => !texts.includes(text))];
    const { length } = newTexts.join('');
    if (length > charsLeft) continue;
    charsLeft -= length;
    texts.push(...newTexts);
  }
  return texts.filter(Boolean).join('\n\n');
}
