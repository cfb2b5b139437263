// The `allow` section of a workspace: lasting grants that are written in the config.
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve } from 'node:path';
import * as z from 'zod/v4';
import { expandTilde, findHome } from '../base/home.ts';
import { isInFolder } from '../base/paths.ts';
import { rule } from './hints.ts';

/** A program's name and its subcommands, with no flag, path or shell syntax. */
const COMMAND_PREFIX = /^\w[\w.+-]*(?: \w[\w.:-]*)*$/;
const HOST_NAME = /^[a-z\d_-]+(?:\.[a-z\d_-]+)*$/i;
const TOOL_NAME = /^[\w.:/-]+$/;

/** Whether a grant to read the folder would expose the user's whole home folder, or any part of Caraka's home. */
function exposesUserOrCarakaHome(folder: string) {
  const path = resolve(expandTilde(folder));
  const carakaHome = findHome().root;
  return isInFolder(homedir(), path) || isInFolder(carakaHome, path) || isInFolder(path, carakaHome);
}

const AllowedFolder = z
  .string()
  .refine((folder) => isAbsolute(expandTilde(folder)), { ...rule('allowedFolder'), abort: true })
  .refine((folder) => !exposesUserOrCarakaHome(folder), rule('allowedFolderTooWide'));

export const LastingGrants = z.strictObject({
  /** Commands that need no card, such as `git fetch`. */
  commands: z.array(z.string().regex(COMMAND_PREFIX, rule('allowedCommand'))).default([]),
  /** Hosts that need no card, such as `registry.npmjs.org`. */
  hosts: z.array(z.string().regex(HOST_NAME, rule('allowedHost')).toLowerCase()).default([]),
  /** Tools that need no card, such as `WebSearch`. */
  tools: z.array(z.string().regex(TOOL_NAME, rule('allowedTool'))).default([]),
  /**
   * Folders that the agent may read. Each starts with `/` or `~/`, and cannot hold your whole home folder or any of
   * Caraka's. Links are resolved when the config is loaded, except those inside a workspace.
   */
  folders: z.array(AllowedFolder).default([]),
});

function followLinks(path: string) {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/**
 * Resolves `~` and links in a folder of `allow.folders`. A link inside a workspace is not followed, since an agent
 * could point it elsewhere.
 */
export function resolveAllowedFolder(folder: string, workspacePaths: string[]) {
  const path = resolve(expandTilde(folder));
  const workspacePath = [...workspacePaths, ...workspacePaths.map(followLinks)].find((root) => isInFolder(path, root));
  return workspacePath ? join(followLinks(workspacePath), relative(workspacePath, path)) : followLinks(path);
}
