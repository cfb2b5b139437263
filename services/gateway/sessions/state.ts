import type { Gateway } from '../gateway.ts';
import type { Run } from '../runs/runs.ts';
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

export function stateOf(gw: Gateway, session: Session): SessionState {
  if (session.closedAt) return 'closed';
  const run =
    gw.db.get<Pick<Run, 'id' | 'state'>>`SELECT id, state FROM runs INDEXED BY runs_open
      WHERE endedAt IS NULL AND session = ${session.id} ORDER BY state = 'running' DESC LIMIT 1` ??
    gw.db.get<
      Pick<Run, 'id' | 'state'>
    >`SELECT id, state FROM runs WHERE session = ${session.id} ORDER BY seq DESC LIMIT 1`;
  if (!run) return 'idle';
  if (run.state === 'running' && isAwaiting(gw, run.id)) return 'awaiting';
  if (run.state === 'preparing') return 'queued';
  return run.state === 'interrupted' ? 'failed' : run.state;
}
