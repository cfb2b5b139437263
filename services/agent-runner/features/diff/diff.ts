import { shorten } from '../../../../shared/markdown/write.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { headTree, isIgnoredFolder, readChanges } from '../../git/changes.ts';
import { findCommit, GitError, openRepository } from '../../git/git.ts';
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
): Promise<ResultOf<'diff'>> {
  const texts = diffTexts[service.config.language];
  try {
    const repository = await openRepository(workspacePath);
    if (!repository) return { type: 'failed', text: texts.noRepository };
    if (await isIgnoredFolder(repository)) return { type: 'failed', text: texts.ignoredFolder };
    const base = await (against ? findCommit(repository.git, against) : headTree(repository.git));
    if (!base) return { type: 'failed', text: texts.unknownRevision(against ?? 'HEAD') };
    return diffResult(service, workspacePath, await readChanges(service.home, repository, base), against);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return { type: 'failed', text: texts.failed[error.reason](shorten(service.scrubber.scrub(error.message), 400)) };
  }
}
