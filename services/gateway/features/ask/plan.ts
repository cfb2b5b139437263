// The /plan command. It starts a task in the agent's plan mode, or gets a read-only plan from an agent that has none.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { loadPresets } from '../../../../shared/presets/presets.ts';
import { splitWorkspace } from '../../core/addressing/at-name.ts';
import { agentOf } from '../../core/conversations/agent.ts';
import type { Command } from '../../core/conversations/command.ts';
import { placeOf } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { askerAt } from '../../core/people/access.ts';
import { mayControlSession } from '../../core/runs/control.ts';
import type { NewRun } from '../../core/runs/queue.ts';
import { enqueueMessage, submitTask } from '../../core/runs/submit.ts';
import { findWorkspace } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import { enqueueAsk } from './ask.ts';

const PLAN_MODE = 'plan';
/**
 * Added to every /plan prompt, even in plan mode, since that mode has no effect if the agent falls back to its CLI
 * route.
 */
const PLAN_REQUEST = 'Make a plan for this task, and change nothing until I have approved the plan.';

function hasPlanMode(gw: Gateway, session: Session) {
  const agent = agentOf(gw, session);
  const { acp } = loadPresets(gw.home, gw.language, [agent]).presets.get(agent) ?? {};
  return acp?.modes.includes(PLAN_MODE) && findWorkspace(gw, mainWorkspaceOf(session.workspace))?.driver !== 'cli';
}

function enqueuePlan(gw: Gateway, session: Session, run: NewRun) {
  const task = { ...run.task, prompt: `${run.task.prompt}\n\n${PLAN_REQUEST}` };
  const maySetMode = mayControlSession(gw, askerAt(placeOf(session), run.sender), session);
  if (!maySetMode || !hasPlanMode(gw, session)) return enqueueAsk(gw, session, { ...run, task });
  return enqueueMessage(gw, session, { ...run, message: undefined, task: { ...task, mode: PLAN_MODE } });
}

export const planCommand: Command = {
  name: 'plan',
  everyday: true,
  argument: '<task>',
  about: {
    en: 'Get a plan to approve before anything changes',
    id: 'Minta rencana untuk disetujui sebelum ada perubahan',
  },
  startsWork: true,
  opensSession: true,
  takesFiles: true,
  run: (gw, message, argument) => submitTask(gw, message, splitWorkspace(gw, message, argument), enqueuePlan),
};
