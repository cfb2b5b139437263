// The commands whose tasks change nothing by themselves: /ask gets a read-only answer, and /plan gets a plan.

import type { Module } from '../../kernel/context.ts';
import { askCommand, briefAgentOnAsk, releaseSideSession } from './ask.ts';
import { planCommand } from './plan.ts';

export const ask: Module = {
  commands: [planCommand, askCommand],
  onRunStarting: briefAgentOnAsk,
  onRunEnded: releaseSideSession,
};
