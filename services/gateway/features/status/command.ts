import { lines, md, paragraphs, raw } from '../../../../shared/markdown/write.ts';
import { agentOf } from '../../core/conversations/agent.ts';
import { postRoomSetupCheck } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { usesSessionThreads, workspaceAt } from '../../core/conversations/routing.ts';
import { labelOf, openSessionsOf } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { sessionStateOf } from '../../core/conversations/store.ts';
import { STATE_MARKS } from '../../core/conversations/threads.ts';
import { isReadOnly } from '../../core/people/access.ts';
import { isRunning, sessionForCommand } from '../../core/runs/lookup.ts';
import { isRunnerAcceptingRuns } from '../../core/runs/runner.ts';
import { openRunsIn } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { statusTexts } from './texts.ts';

const MAX_LISTED_SESSIONS = 5;

function sessionLine(gw: Gateway, session: Session) {
  const sessionState = sessionStateOf(gw, session.id);
  return md`${STATE_MARKS[sessionState]} ${raw(labelOf(session))}: ${statusTexts[gw.language].states[sessionState]}`;
}

function statusOf(gw: Gateway, message: Incoming) {
  const texts = statusTexts[gw.language];
  const session = sessionForCommand(gw, message);
  const workspace = session?.workspace ?? workspaceAt(gw, message);
  const openRuns = workspace ? openRunsIn(gw, workspace) : [];
  const waitingCount = openRuns.filter((run) => !isRunning(run)).length;
  // In a chat with threads, do not list the sessions, since the app's list of threads already shows them.
  const newestSessions = usesSessionThreads(gw, message) ? [] : openSessionsOf(gw, message, MAX_LISTED_SESSIONS);
  return paragraphs(
    lines(
      session ? sessionLine(gw, session) : texts.idle(workspace),
      workspace && texts.agentLine(agentOf(gw, session ?? { workspace }), session?.model),
      openRuns.some((run) => isRunning(run) && run.session !== session?.id) && texts.busyElsewhere,
      waitingCount > 0 && texts.waitingLine(waitingCount),
      isReadOnly(gw, message, message.sender.id) && texts.readOnlyLine,
      !isRunnerAcceptingRuns(gw) && texts.runnerAwayLine,
    ),
    ...gw.modules.map((module) => module.describeStatus?.(gw, message, session)),
    newestSessions.length > 1 &&
      lines(texts.newestSessions, ...newestSessions.map((listedSession) => `- ${sessionLine(gw, listedSession)}`)),
  );
}

export const statusCommand: Command = {
  name: 'status',
  about: { en: 'Show what is going on here', id: 'Lihat keadaan di sini' },
  run(gw, message) {
    notify(gw, message, statusOf(gw, message));
    if (message.chat.room) postRoomSetupCheck(gw, message);
    return undefined;
  },
};
