import type { Gateway } from '../gateway.ts';
import { type EndState, MOST_WAITING, type Run } from '../runs/runs.ts';
import type { Session } from './sessions.ts';

export const GLYPHS = {
  idle: '💬',
  queued: '🕓',
  running: '⚙️',
  awaiting: '✋',
  done: '✅',
  failed: '❌',
  cancelled: '⏹',
  parked: '⏸',
  closed: '🗄',
};
type SessionState = keyof typeof GLYPHS;

/** Whether the agent is waiting for a person. */
export const isAwaiting = (gw: Gateway, run: string) =>
  Boolean(gw.db.get`SELECT 1 FROM choices WHERE run = ${run} AND request IS NOT NULL AND closedAt IS NULL`);

/** Whether a task can still be resumed, with no later one started. Follow-ups that were removed do not count. */
const isPaused = (gw: Gateway, session: string) =>
  Boolean(gw.db.get`SELECT 1 FROM runs AS paused WHERE session = ${session} AND task IS NOT NULL AND state = 'parked'
    AND NOT EXISTS (SELECT 1 FROM runs WHERE session = ${session} AND startedAt >= paused.endedAt AND id != paused.id)`);

export function stateOf(gw: Gateway, session: Session): SessionState {
  if (session.closedAt) return 'closed';
  const open = gw.db.get<Run>`SELECT * FROM runs INDEXED BY runs_open
    WHERE endedAt IS NULL AND session = ${session.id} ORDER BY state = 'running' DESC, held LIMIT 1`;
  if (open?.state === 'running') return isAwaiting(gw, open.id) ? 'awaiting' : 'running';
  if (open) return open.held ? 'parked' : 'queued';
  if (isPaused(gw, session.id)) return 'parked';
  // A resumed task runs ahead of its follow-ups, so the last to end need not be the last that was queued.
  const last = gw.db.get<{ state: EndState }>`SELECT state FROM
    (SELECT state, seq, endedAt FROM runs WHERE session = ${session.id} ORDER BY seq DESC LIMIT ${MOST_WAITING + 1}) ORDER BY endedAt DESC, seq DESC`;
  if (!last) return 'idle';
  return last.state === 'interrupted' ? 'failed' : last.state;
}
