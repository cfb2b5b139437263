// Shows changes: a workspace's or one turn's for /diff, as a summary and a patch, and a turn's for the review page.
import type { Failure } from '../../checkpoints/results.ts';
import type { Feature } from '../../feature.ts';
import { hasChanges, showChanges } from '../../outbound/diff.ts';
import { describeFailure } from '../../outbound/failure.ts';
import { readChange } from '../../outbound/reading.ts';
import { diffTexts } from '../../outbound/texts.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { diffWorkspace } from './diff.ts';
import { rememberLastTurn } from './last-turn.ts';

export const diff: Feature = (runner) => {
  const { service, secrets, checkpoints } = runner;
  const diffOfTurn = rememberLastTurn(runner);
  const notShown = (failure: Failure) => ({
    type: 'failed' as const,
    text: diffTexts[service.config.language].turnNotShown(describeFailure(service, failure)),
  });
  return {
    async diff({ workspace, against }) {
      await secrets.search(workspace);
      return diffWorkspace(service, findWorkspace(service, workspace).path, against);
    },
    async 'diff.turn'({ workspace, run }) {
      const texts = diffTexts[service.config.language];
      await secrets.search(workspace);
      const checkout = findWorkspace(service, workspace);
      const result = await checkpoints.diffOf(checkout, [run]);
      if (result.type === 'failed') return notShown(result);
      if (!hasChanges(result.changes)) return { type: 'text', text: texts.noFilesInTurn };
      return showChanges(service, checkout.path, result.changes);
    },
    async 'change.read'({ workspace, run = '', paths }) {
      const checkout = findWorkspace(service, workspace);
      const result = await diffOfTurn(checkout, run);
      if (result.type === 'failed') return notShown(result);
      const stores = [checkpoints.storeOf(checkout)];
      return readChange(service, { folder: checkout.path, changeSet: result.changes, stores }, paths);
    },
  };
};
