import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { dayAt } from '../../../shared/base/days.ts';
import { costsOn } from '../../../shared/schema/budget.ts';
import { migrate } from '../../../shared/schema/migrate.ts';
import { MIGRATIONS } from '../../../shared/schema/migrations.ts';
import { createSql } from '../../../shared/schema/sql.ts';

it("starts the ledger from earlier runs, and keeps each session's total so that it is not counted again", () => {
  const database = new Database(':memory:');
  database.exec(MIGRATIONS.slice(0, 3).join('')).pragma('user_version = 3');
  const db = createSql(database);
  const now = Date.now();
  const session = { channel: 'c', chat: '1', room: 0, sender: '1', ownThread: 0, workspace: 'shop', title: '' };
  const times = { createdAt: now, usedAt: now };
  const info = JSON.stringify({ usage: { used: 1, size: 2, cost: { amount: 5, currency: 'USD' } } });
  db.insert('sessions', { ...session, ...times, id: 'used', agentSessionOf: 'agent', agentSession: 'own', info });
  db.insert('sessions', { ...session, ...times, id: 'unused' });
  for (const [index, cost] of [2, 3, -7, null].entries()) {
    const run = { id: `r${index}`, session: 'used', workspace: 'shop', sender: '1', origin: 'typed', state: 'done' };
    db.insert('runs', { ...run, cost, currency: cost && 'USD', createdAt: now, endedAt: now });
  }

  migrate(database);
  expect(costsOn(db, dayAt(now))).toEqual([{ amount: 5, currency: 'USD' }]);
  expect(db.from('sessionCosts').all``).toEqual([
    { session: 'used', agent: 'agent', agentSession: 'own', amount: 5, currency: 'USD' },
  ]);
});
