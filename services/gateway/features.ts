// The gateway's features. None imports another, so each can be removed with its folder and its line here.
// /help and the platforms' menus list the commands in this order.

import { approvals } from './features/approvals/index.ts';
import { ask } from './features/ask/index.ts';
import { budget } from './features/budget/index.ts';
import { compact } from './features/compact/index.ts';
import { config } from './features/config/index.ts';
import { desk } from './features/desk/index.ts';
import { escalation } from './features/escalation/index.ts';
import { files } from './features/files/index.ts';
import { followUps } from './features/follow-ups/index.ts';
import { forks } from './features/forks/index.ts';
import { groups } from './features/groups/index.ts';
import { identities } from './features/identities/index.ts';
import { intake } from './features/intake/index.ts';
import { invitations } from './features/invitations/index.ts';
import { jobs } from './features/jobs/index.ts';
import { machines } from './features/machines/index.ts';
import { mcp } from './features/mcp/index.ts';
import { memory } from './features/memory/index.ts';
import { review } from './features/review/index.ts';
import { sandbox } from './features/sandbox/index.ts';
import { schedules } from './features/schedules/index.ts';
import { sessions } from './features/sessions/index.ts';
import { settings } from './features/settings/index.ts';
import { status } from './features/status/index.ts';
import { tasks } from './features/tasks/index.ts';
import { undo } from './features/undo/index.ts';
import { usageLimits } from './features/usage-limits/index.ts';

export const FEATURES = [
  // `config` is first, so that it ends the runs that an edit forbids before another feature can start them.
  config,
  status,
  tasks,
  followUps,
  ask,
  jobs,
  usageLimits,
  machines,
  forks,
  files,
  undo,
  review,
  sessions,
  compact,
  desk,
  settings,
  approvals,
  escalation,
  sandbox,
  budget,
  groups,
  // `identities` is before `invitations`, so that an unconfirmed account cannot claim one.
  identities,
  invitations,
  memory,
  schedules,
  mcp,
  intake,
];
