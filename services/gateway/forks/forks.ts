// A fork is a session whose runs queue under a key of their own, which the runner takes for a worktree.
import type { Gateway } from '../gateway.ts';
import type { Session } from '../sessions/sessions.ts';

export interface Fork {
  key: string;
  workspace: string;
  session: string;
  /** Whom its card is offered to. */
  principal: string;
  /** While `opening` or `settling`, the runner is at work on it. */
  state: 'opening' | 'open' | 'settling';
}

export const findFork = (gw: Gateway, key: Session['workspace'] | null | undefined) =>
  gw.db.get<Fork>`SELECT * FROM forks WHERE key = ${key}`;

export const forksOf = (gw: Gateway, workspace: string) =>
  gw.db.all<Fork>`SELECT * FROM forks WHERE workspace = ${workspace} ORDER BY rowid`;

export const setForkState = (gw: Gateway, { key }: Fork, state: Fork['state']) =>
  gw.db.run`UPDATE forks SET state = ${state} WHERE key = ${key}`;

/** No run starts in a worktree that is not ready, nor on either side of a merge. */
export const isHeld = (gw: Gateway, key: string) =>
  Boolean(
    gw.db
      .get`SELECT 1 FROM forks WHERE (key = ${key} AND state != 'open') OR (workspace = ${key} AND state = 'settling')`,
  );
