// Lookups about runs, for commands and features.

import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { Incoming } from '../conversations/incoming.ts';
import { sessionToContinue, usesSessionThreads } from '../conversations/routing.ts';
import { openSessionsOf } from '../conversations/sessions.ts';
import type { Session } from '../conversations/store.ts';
import { sessionById } from '../conversations/store.ts';
import type { Asker } from '../people/access.ts';
import { isPermitted } from '../people/access.ts';
import type { Run, Task } from './store.ts';
import { findRun, openRunsIn, openRunsOfChat } from './store.ts';

export const isRunning = (run: Run) => run.state === 'running';

/** Whether the run is an /ask. It may only read, so it runs beside the workspace's task. */
export const isAsk = (run: Pick<Run, 'origin'>) => run.origin === 'ask';

/** Finds the run, but only if it is running and has not been told to stop. */
export function findLiveRun(gw: Gateway, id: string | null | undefined) {
  const run = findRun(gw, id);
  return run?.state === 'running' && !run.stopping ? run : undefined;
}

export const hasOpenRun = (gw: Gateway, { id, workspace }: Session) =>
  openRunsIn(gw, workspace).some((run) => run.session === id);

/** The chat's running runs in the workspaces that the asker may see. */
export const runningRunsOf = (gw: Gateway, asker: Asker) =>
  openRunsOfChat(gw, asker).filter((run) => isRunning(run) && isPermitted(gw, asker, 'read', run.workspace));

/**
 * Returns the session that a command applies to, which is normally the current conversation's. For a command sent
 * outside every thread of a chat with threads, it is the chat's running session, or else its latest session.
 */
export function sessionForCommand(gw: Gateway, message: Incoming) {
  if (message.thread || !usesSessionThreads(gw, message)) return sessionToContinue(gw, message);
  const runningSessions = runningRunsOf(gw, message).map(({ session }) => sessionById(gw, session));
  return runningSessions.find(({ isSide }) => !isSide) ?? openSessionsOf(gw, message, 1)[0];
}

/** Whether a prompt is one of the agent's own commands, such as `/review`. Nothing may be put before such a prompt. */
export const isAgentCommand = (prompt: string) => /^\/[^\s/]+(?:\s|$)/.test(prompt);

export const promptOf = ({ preface, prompt, transcripts = [] }: Task) => paragraphs(preface, prompt, ...transcripts);

/** Returns the ids that link an audit row to this run and its session. */
export const subjectOf = (run: Run) => ({ session: run.session, run: run.id });

export function isRunFromChat(gw: Gateway, run: Run, { channel, chat }: Place) {
  const session = sessionById(gw, run.session);
  return session.channel === channel && session.chat === chat.id;
}
