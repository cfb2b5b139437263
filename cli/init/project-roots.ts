import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { escapeControls } from '../../shared/cli-kit/output.ts';
import { containsPath, withTilde } from '../../shared/cli-kit/paths.ts';
import type { Setup, SetupChange } from '../../shared/cli-kit/step.ts';

/**
 * Offers to set `projectRoots` to the workspace's parent folder, if that folder contains another repository. The user's
 * home folder is never offered, and nothing is set without an answer.
 */
export async function offerProjectRoot(
  { config, dialog, language }: Setup,
  workspacePath: string,
): Promise<SetupChange> {
  const root = dirname(workspacePath);
  if (config.projectRoots || containsPath(root, homedir())) return {};
  const folders = (await readdir(root).catch(() => [])).map((name) => join(root, name));
  if (!folders.some((folder) => folder !== workspacePath && existsSync(join(folder, '.git')))) return {};
  const isWanted = await dialog.confirm(initTexts[language].workspace.offerRoot(escapeControls(withTilde(root))));
  return isWanted ? { edit: (edit) => edit.set(['projectRoots'], [withTilde(root)]) } : {};
}
