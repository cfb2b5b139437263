// Reads runs and cards for the pages, together with details from related tables.
import { byQueueOrder } from '../../../shared/schema/queue.ts';
import type { Row } from '../../../shared/schema/rows.ts';
import type { Store } from './open.ts';

/** The run with its session's title and channel, and with its state from the `runStates` view. */
export function describeRun({ db }: Store, run: Row<'runs'>) {
  const session = db.from('sessions', ['title', 'channel']).get`WHERE id = ${run.session}`;
  const state = db.from('runStates').get`WHERE seq = ${run.seq}`?.state ?? run.state;
  return { ...run, state, sessionTitle: session?.title, channel: session?.channel ?? '' };
}
export type DescribedRun = ReturnType<typeof describeRun>;

export const openRuns = ({ db }: Store) =>
  db.from('runs').all`INDEXED BY runs_open WHERE endedAt IS NULL`.sort(byQueueOrder);

export type Card = Row<'cards'>;

export const openCards = ({ db }: Store) =>
  db.from('cards')
    .all`WHERE seq IN (SELECT rowid FROM choices INDEXED BY choices_open WHERE closedAt IS NULL) ORDER BY seq`;

/** The workspace of the card's run. Undefined if the card has no run, as with a question from an MCP client. */
export function workspaceOfCard({ db }: Store, card: Card) {
  const run = db.from('runs', ['machine', 'workspace']).get`WHERE id = ${card.run}`;
  return run && whereRunIs(run);
}

/** A run's workspace, after its machine if that is a joined one: `laptop:shop`. */
export const whereRunIs = ({ machine, workspace }: Pick<Row<'runs'>, 'machine' | 'workspace'>) =>
  machine ? `${machine}:${workspace}` : workspace;
