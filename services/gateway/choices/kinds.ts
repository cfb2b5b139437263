import { consentChoice } from '../approvals/consent.ts';
import { noteChoice, permissionChoice } from '../approvals/permission.ts';
import { questionChoice } from '../approvals/questions.ts';
import { settingChoice } from '../commands/agent.ts';
import { scheduleChoice } from '../commands/cron.ts';
import { resumeChoice } from '../commands/desk.ts';
import { ignoredFileChoice } from '../commands/files.ts';
import { leaveChoice } from '../commands/groups.ts';
import { unqueueChoice } from '../commands/runs.ts';
import { sessionChoice } from '../commands/sessions.ts';
import { windowChoice } from '../commands/trust.ts';
import { forkChoice } from '../forks/card.ts';
import { nameChoice } from '../intake/addressing.ts';
import { staleChoice, workspaceChoice } from '../intake/confirm.ts';
import { roomChoice } from '../intake/rooms.ts';
import { mcpChoice } from '../mcp/messages.ts';
import { mediaChoice } from '../runs/media.ts';
import { retryChoice } from '../runs/retry.ts';
import type { Choice, ChoiceKind } from './choices.ts';

const kinds = [
  permissionChoice,
  noteChoice,
  consentChoice,
  resumeChoice,
  questionChoice,
  retryChoice,
  mediaChoice,
  forkChoice,
  workspaceChoice,
  nameChoice,
  ignoredFileChoice,
  staleChoice,
  roomChoice,
  leaveChoice,
  windowChoice,
  sessionChoice,
  settingChoice,
  unqueueChoice,
  scheduleChoice,
  mcpChoice,
];

export const kindOf = (choice: Choice) => kinds.find((kind) => kind.name === choice.kind) as ChoiceKind<unknown>;
