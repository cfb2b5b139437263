import { isInstructionsPath, isSettingsPath, relativeIfInside } from '../../../assess/paths.ts';
import { enclosingRepository } from '../../../assess/repository.ts';
import { hooksFolderOf } from './hooks.ts';
import type { RatingContext } from './rating.ts';

/** Whether git, an agent or another tool acts on this file of the workspace, outside the sandbox. */
export function isObeyed({ checker, agentFiles }: RatingContext, path: string) {
  const name = relativeIfInside(checker.root, path);
  if (name === undefined) return false;
  if (isSettingsPath(name) || isInstructionsPath(name)) return true;
  if (agentFiles.some(({ settings, instructions }) => settings.test(name) || instructions.test(name))) return true;
  const repository = enclosingRepository(checker, checker.root);
  return repository !== undefined && relativeIfInside(hooksFolderOf(repository), path) !== undefined;
}
