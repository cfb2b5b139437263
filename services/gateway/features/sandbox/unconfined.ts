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

/**
 * Audits a run that should be sandboxed and is not. The session's chat is told why, unless it was last told of the same
 * problem.
 */
export function reportUnconfinedRun(gw: Gateway, report: RequestOf<'run.unconfined'>) {
  const { run: id, text: problem, agentHasSandbox } = report;
  const run = findRun(gw, id);
  if (!run) return;
  const workspace = mainWorkspaceOf(run.workspace);
  const isOn = isSandboxOn(gw, workspace);
  // A timed grant requests the sandbox even where it is off. If the agent has no sandbox at all, that is no fault.
  if (!isOn && !agentHasSandbox) return;
  audit(gw, 'run.unconfined', subjectOf(run), { workspace: run.workspace, agent: run.agent });
  if (sessionById(gw, run.session).sandboxProblem === problem) return;
  updateSession(gw, run.session, { sandboxProblem: problem });
  const texts = sandboxTexts[gw.language];
  notify(gw, placeFor(gw, run), paragraphs(isOn ? texts.broken(workspace) : texts.brokenUnderTimedGrant, problem));
}
