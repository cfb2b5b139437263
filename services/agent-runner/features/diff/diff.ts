import { shorten } from '../../../../shared/markdown/write.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { OutgoingResult } from '../../../../shared/wire/messages.ts';
import { findBase, headTree, isIgnoredFolder, readChanges } from '../../git/changes.ts';
import { GitError, openRepository } from '../../git/git.ts';
import { withScratch } from '../../git/scratch.ts';
import { diffResult } from '../../outbound/diff.ts';
import { diffTexts } from '../../outbound/texts.ts';

/**
 * Gives a summary and a patch of all staged, unstaged and untracked changes since the last commit, or since the
 * revision `against`.
 */
export async function diffWorkspace(
  service: Service,
  workspacePath: string,
  against?: string,
): Promise<OutgoingResult<'diff'>> {
  const texts = diffTexts[service.config.language];
  try {
    const repository = await openRepository(workspacePath);
    if (!repository) return { type: 'nothing', text: texts.noRepository };
    if (await isIgnoredFolder(repository)) return { type: 'nothing', text: texts.ignoredFolder };
    const base = against
      ? await findBase(repository.git, against)
      : { commit: await headTree(repository.git), isMergeBase: false };
    if (!base) return { type: 'failed', text: texts.unknownRevision(against ?? 'HEAD') };
    const changeSet = await withScratch(service.home, (scratch) => readChanges(scratch, repository, base.commit));
    return diffResult(service, workspacePath, changeSet, { against, isMergeBase: base.isMergeBase });
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return { type: 'failed', text: texts.failed[error.reason](shorten(service.scrubber.scrub(error.message), 400)) };
  }
}
