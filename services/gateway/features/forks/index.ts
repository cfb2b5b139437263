// Forks: a task that runs beside the others, in a git worktree of its own, and is then merged or discarded.

import { isFork } from '../../../../shared/base/forks.ts';
import { isAsk } from '../../core/runs/lookup.ts';
import type { Gateway, Module } from '../../kernel/context.ts';
import { onWorktreeRemoved } from './end.ts';
import { forkCommand, onWorktreeMade } from './open.ts';
import {
  emptyForkChoice,
  forkChoice,
  mergeCommand,
  onForkReviewed,
  onForkSettled,
  reviewForkAfterTask,
} from './review.ts';
import { findFork, forksOf } from './store.ts';

/**
 * Whether git is changing the workspace's files, in which case no run may start there. Creating a fork blocks that
 * fork. Merging or discarding a fork blocks both the fork and its main workspace.
 */
function isWorktreeBusy(gw: Gateway, workspace: string) {
  const fork = findFork(gw, workspace);
  return fork ? fork.state !== 'open' : forksOf(gw, workspace).some(({ state }) => state === 'settling');
}

export const forks: Module = {
  commands: [forkCommand, mergeCommand],
  choices: [forkChoice, emptyForkChoice],
  results: {
    'fork.open': onWorktreeMade,
    'fork.review': onForkReviewed,
    'fork.settle': onForkSettled,
    'fork.remove': onWorktreeRemoved,
  },
  startGate: (gw, run) => (isWorktreeBusy(gw, run.workspace) ? 'wait' : 'go'),
  onRunEnded(gw, run, state) {
    const fork = findFork(gw, run.workspace);
    // An /ask changes no files, so it normally needs no merge card. But if it ran in a side session, the fork was still
    // busy when its task ended, and that task's card has not been shown yet.
    if (fork && state === 'done' && (!isAsk(run) || run.session !== fork.session)) reviewForkAfterTask(gw, fork);
  },
  // A fork can end only by Merge or Discard, so /close in a fork shows the merge card instead.
  closeInstead: (_gw, session) => (isFork(session.workspace) ? mergeCommand.run : undefined),
};
