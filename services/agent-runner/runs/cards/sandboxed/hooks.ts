// Finds a repository's git hooks without running git.
import { join } from 'node:path';
import { configuredHookFolders } from '../../../assess/excludes.ts';
import type { Repository } from '../../../assess/repository.ts';

const COMMIT_MESSAGE_HOOKS = 'prepare-commit-msg commit-msg';
const MERGE_HOOKS = `pre-merge-commit ${COMMIT_MESSAGE_HOOKS} post-merge`;
const REBASE_HOOKS = 'pre-rebase post-checkout prepare-commit-msg post-commit post-rewrite';
const HOOKS_BY_SUBCOMMAND = new Map([
  ['commit', `pre-commit ${COMMIT_MESSAGE_HOOKS} post-commit post-rewrite`],
  ['push', 'pre-push'],
  ['merge', MERGE_HOOKS],
  ['rebase', REBASE_HOOKS],
  ['pull', `${MERGE_HOOKS} ${REBASE_HOOKS}`],
  ['cherry-pick', 'prepare-commit-msg post-commit'],
  ['revert', 'prepare-commit-msg post-commit'],
  ['checkout', 'post-checkout'],
  ['switch', 'post-checkout'],
  ['worktree', 'post-checkout'],
  ['am', 'applypatch-msg pre-applypatch post-applypatch'],
]);
/** Hooks that almost any subcommand can run. */
const HOOKS_OF_ANY_SUBCOMMAND = 'reference-transaction post-index-change';
const HOOK_SKIPPED_BY_NO_VERIFY = /^(?:pre-commit|commit-msg|pre-merge-commit|pre-push|pre-rebase)$/;

/** The names of the hooks that a git subcommand may run. */
export function hookNamesFor(subcommand: string, hasNoVerify: boolean) {
  const names = `${HOOKS_BY_SUBCOMMAND.get(subcommand) ?? ''} ${HOOKS_OF_ANY_SUBCOMMAND}`.trim().split(' ');
  return names.filter((name) => !(hasNoVerify && HOOK_SKIPPED_BY_NO_VERIFY.test(name)));
}

/** The folder of a repository's hooks, which `core.hooksPath` can move. */
export const hooksFolderOf = (repository: Repository) =>
  configuredHookFolders(repository).at(-1) ?? join(repository.commonDir, 'hooks');
