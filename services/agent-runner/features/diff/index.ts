// /diff: a workspace's changes or one turn's, as a summary and a patch.
import type { Feature } from '../../feature.ts';
import { hasChanges, showChanges } from '../../outbound/diff.ts';
import { describeFailure } from '../../outbound/failure.ts';
import { diffTexts } from '../../outbound/texts.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { diffWorkspace } from './diff.ts';

export const diff: Feature = ({ service, secrets, checkpoints }) => ({
  async diff({ workspace, against }) {
    await secrets.search(workspace);
    return diffWorkspace(service, findWorkspace(service, workspace).path, against);
  },
  async 'diff.turn'({ workspace, run }) {
    const texts = diffTexts[service.config.language];
    await secrets.search(workspace);
    const checkout = findWorkspace(service, workspace);
    const result = await checkpoints.diffOf(checkout, [run]);
    if (result.type === 'failed') return { type: 'failed', text: texts.turnNotShown(describeFailure(service, result)) };
    if (!hasChanges(result.changes)) return { type: 'text', text: texts.noFilesInTurn };
    return showChanges(service, checkout.path, result.changes);
  },
});
