// Undo: says what taking turns back would do, and does it.
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { OrderOf, ResultOf } from '../../../../shared/wire/messages.ts';
import { describeFailure } from '../../checkpoints/failure.ts';
import type { Feature, Runner } from '../../feature.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { findTurnFile } from './one-file.ts';
import { describeUndone, planResult } from './plan.ts';
import { undoTexts } from './texts.ts';

const FAILURES_BEFORE_WRITING = ['no-checkpoint', 'busy'];

async function carryOutUndo(runner: Runner, order: OrderOf<'undo'>): Promise<ResultOf<'undo'>> {
  const { service, runs, changes, checkpoints } = runner;
  const { workspace, targets, path, fileUndos, digest, id } = order;
  const texts = undoTexts[service.config.language];
  const checkout = findWorkspace(service, workspace);
  const found = path ? await findTurnFile(runner, checkout, targets, path) : undefined;
  // If the file cannot be found now, ask the worker all the same: it may have done this undo before a crash.
  const file = typeof found === 'string' ? { name: path, paths: [] } : found;
  // Refuse while an agent is working here. The gateway starts no run during an undo, but an agent can start one by
  // itself, and another workspace can share the folder.
  if (runs.runsIn(workspace).length || changes.isAgentWritingIn(checkout.path))
    return { type: 'failed', text: texts.busy };
  const attemptUndo = () => checkpoints.undo(checkout, targets, digest, id, { paths: file?.paths, fileUndos });
  const firstResult = await attemptUndo();
  // If the checkpoint process was killed midway, a second call finishes the same undo.
  const result = firstResult.type === 'failed' ? await attemptUndo() : firstResult;
  if (
    firstResult.type === 'failed' &&
    result.type === 'failed' &&
    !FAILURES_BEFORE_WRITING.includes(firstResult.reason)
  )
    return { type: 'failed', text: texts.failedPartway(describeFailure(service, firstResult)) };
  if (result.type === 'undone') return describeUndone(service, result.plan, file?.name);
  if (typeof found === 'string') return { type: 'failed', text: found };
  return planResult(service, result.type === 'outdated' ? result.plan : result, file?.name);
}

export const undo: Feature = (runner) => {
  const { service, secrets, changes, checkpoints, gitJobs } = runner;
  return {
    warm({ workspace }) {
      void checkpoints.warm(findWorkspace(service, workspace));
      return undefined;
    },
    async 'evidence.flush'({ workspace }) {
      await changes.flush(workspace);
      return { type: 'done' };
    },
    async 'undo.plan'({ workspace, targets, path, fileUndos }) {
      await secrets.search(workspace);
      const checkout = findWorkspace(service, workspace);
      const file = path ? await findTurnFile(runner, checkout, targets, path) : undefined;
      if (typeof file === 'string') return { type: 'failed', text: file };
      const plan = await checkpoints.planUndo(checkout, targets, { paths: file?.paths, fileUndos });
      return planResult(service, plan, file?.name);
    },
    async undo(order) {
      await secrets.search(order.workspace);
      return gitJobs(mainWorkspaceOf(order.workspace), () => carryOutUndo(runner, order));
    },
  };
};
