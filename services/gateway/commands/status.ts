import { lines, md, paragraphs, raw } from '../../../shared/markdown/write.ts';
import { commandTexts } from '../../../shared/texts/commands.ts';
import type { Gateway } from '../gateway.ts';
import { isReadOnly } from '../intake/access.ts';
import { reportReadiness } from '../intake/rooms.ts';
import { notify } from '../outbox/outbox.ts';
import { runnerTakesRuns } from '../peers/peers.ts';
import { openRunsIn } from '../runs/runs.ts';
import { agentOf } from '../sessions/agent.ts';
import { makesThreads, sessionAt, workspaceAt } from '../sessions/find.ts';
import { labelOf, openSessionsOf, type Session } from '../sessions/sessions.ts';
import { GLYPHS, stateOf } from '../sessions/state.ts';
import type { Handler } from './command.ts';
import { describeTrust } from './trust.ts';

const NEWEST = 5;

function describe(gw: Gateway, session: Session) {
  const state = stateOf(gw, session);
  return md`${GLYPHS[state]} ${raw(labelOf(session))}: ${commandTexts[gw.language].states[state]}`;
}

export const showStatus: Handler = (gw, message) => {
  const texts = commandTexts[gw.language];
  const session = sessionAt(gw, message);
  const workspace = session?.workspace ?? workspaceAt(gw, message);
  const open = workspace ? openRunsIn(gw, workspace) : [];
  const waiting = open.filter((run) => run.state !== 'running').length;
  const newest = makesThreads(gw, message) ? [] : openSessionsOf(gw, message, NEWEST);
  const status = paragraphs(
    lines(
      session ? describe(gw, session) : texts.idle(workspace),
      workspace && texts.agentLine(agentOf(gw, session ?? { agent: null, workspace }), session?.model),
      open.some((run) => run.state === 'running' && run.session !== session?.id) && texts.busyElsewhere,
      waiting > 0 && texts.waitingLine(waiting),
      isReadOnly(gw, message.channel, message.chat.id, message.sender.id) && texts.readOnlyLine,
      !runnerTakesRuns(gw) && texts.runnerAwayLine,
    ),
    describeTrust(gw, message),
    newest.length > 1 && lines(texts.newestSessions, ...newest.map((each) => `- ${describe(gw, each)}`)),
  );
  notify(gw, message, status);
  return void (message.chat.room && reportReadiness(gw, message));
};
