import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { migrate } from '../../../shared/schema/migrate.ts';
import { MIGRATIONS } from '../../../shared/schema/migrations.ts';

it("takes an earlier run's problem from its Retry card, and upgrades an audit log that was tampered with", () => {
  const database = new Database(':memory:');
  database.exec(MIGRATIONS.slice(0, 8).join('')).pragma('user_version = 8');
  database.pragma('foreign_keys = OFF');
  for (const [id, state, summary] of [
    ['explained', 'failed', '❌ The task failed.\n\nNo network.\n\nTry again.'],
    ['bare', 'interrupted', '⚠️ The task was interrupted.'],
    ['paused', 'parked', '`rm a`\n\nNobody answered.'],
  ]) {
    database
      .prepare(`INSERT INTO runs (id, session, workspace, sender, origin, state, createdAt)
        VALUES (?, 's', 'shop', '1', 'typed', ?, 0)`)
      .run(id, state);
    database
      .prepare(`INSERT INTO choices (id, kind, channel, chat, room, principal, run, digest, shown, summary, options,
          takesText, card, createdAt, expiresAt)
        VALUES (:id, 'retry', 'c', '1', 0, '1', :id, '', :summary, :summary, '[]', 0, :id, 0, 0)`)
      .run({ id, summary });
  }
  database.exec(`INSERT INTO audit (id, at, event, actor, detail, hash)
    VALUES (1, 0, 'trust.opened', '', '{"trust', ''), (2, 0, 'request.allowed', '', '{"choice":"', '')`);
  migrate(database);
  expect(database.prepare('SELECT problem FROM runs ORDER BY seq').pluck().all()).toEqual([
    'No network.\n\nTry again.',
    null,
    null,
  ]);
});
