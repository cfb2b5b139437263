// Lists and reads the repository's files that may be sent to the model without a permission request.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isIgnoredSecret } from '../assess/index.ts';
import { isCredential, resolveInside } from '../assess/paths.ts';

const MAX_TEXT_BYTES = 256 * 1024;
const MAX_FOLDER_DEPTH = 3;

/** Reads a workspace file. Undefined if it is missing or too large, may hold secrets, or lies outside the workspace. */
export function readTextFile(workspace: string, name: string) {
  const path = resolveInside(workspace, name);
  if (!path || isCredential(path.relative)) return undefined;
  // A symlink could lead from a markdown name to another kind of file, such as git-ignored settings that hold secrets.
  const isLinkToNonMarkdown = path.relative !== name && !path.relative.endsWith('.md');
  if (isLinkToNonMarkdown && isIgnoredSecret(workspace, path.relative)) return undefined;
  try {
    const stats = statSync(path.real);
    if (!stats.isFile() || stats.size > MAX_TEXT_BYTES) return undefined;
    return { name, path: path.real, text: new TextDecoder().decode(readFileSync(path.real)) };
  } catch {
    return undefined;
  }
}

export function namesIn(workspace: string, folder: string) {
  const path = resolveInside(workspace, folder);
  try {
    return (path ? readdirSync(path.real) : []).sort().map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The markdown files under a folder. The depth is limited, since links can form a loop. */
export const markdownFilesIn = (workspace: string, folder: string, depth = MAX_FOLDER_DEPTH): string[] =>
  namesIn(workspace, folder).flatMap((name) => {
    if (name.endsWith('.md')) return name;
    return depth > 1 ? markdownFilesIn(workspace, name, depth - 1) : [];
  });
