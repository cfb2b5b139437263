import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { RequestOf } from '../../../../shared/wire/messages.ts';
import { notify } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { sessionById, updateSession } from '../../core/conversations/store.ts';
import { subjectOf } from '../../core/runs/lookup.ts';
import { findRun } from '../../core/runs/store.ts';
import { isSandboxOn } from '../../core/workspaces/sandbox.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sandboxTexts } from './texts.ts';

/** Audits a run that goes on without its workspace's sandbox. The chat is told of each problem once in a session. */
export function reportUnconfinedRun(gw: Gateway, { run: id, text: problem }: RequestOf<'run.unconfined'>) {
  const run = findRun(gw, id);
  if (!run) return;
  const workspace = mainWorkspaceOf(run.workspace);
  // A turn in a /yolo window asks for the sandbox too, but its user has not been promised one.
  if (!isSandboxOn(gw, workspace)) return;
  audit(gw, 'run.unconfined', subjectOf(run), { workspace: run.workspace, agent: run.agent });
  if (sessionById(gw, run.session).sandboxProblem === problem) return;
  updateSession(gw, run.session, { sandboxProblem: problem });
  notify(gw, placeFor(gw, run), paragraphs(sandboxTexts[gw.language].broken(workspace), problem));
}
