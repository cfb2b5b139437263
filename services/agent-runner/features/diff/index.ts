// Shows changes: a workspace's or one turn's for /diff, as a summary and a patch, and a turn's for the review page.

import { describeFailure } from '../../checkpoints/failure.ts';
import type { Failure } from '../../checkpoints/results.ts';
import type { Feature } from '../../feature.ts';
import { hasChanges, showChanges } from '../../outbound/diff.ts';
import { readChange } from '../../outbound/reading.ts';
import { RecentChanges } from '../../outbound/recent-changes.ts';
import { diffTexts } from '../../outbound/texts.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { diffWorkspace } from './diff.ts';

export const diff: Feature = ({ service, secrets, checkpoints }) => {
  const recentTurns = new RecentChanges();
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
      const key = `${run} ${workspace}`;
      const recentTurn = recentTurns.find(key);
      if (recentTurn) return readChange(service, recentTurn, paths);
      const [result] = await Promise.all([checkpoints.diffOf(checkout, [run]), secrets.search(workspace)]);
      if (result.type === 'failed') return notShown(result);
      const source = { folder: checkout.path, changeSet: result.changes, stores: [checkpoints.storeOf(checkout)] };
      return readChange(service, recentTurns.keep(key, source), paths);
    },
  };
};
