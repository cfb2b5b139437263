import { existsSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../../support/bridge.ts';

const daysAgo = (days) => Date.now() - days * 86_400_000;

let bridge;
beforeEach(async () => {
  bridge = await startBridge({ topics: false });
});
afterEach(() => bridge.close());

const column = (query) => bridge.db().prepare(query).pluck().all();

async function prune(statements) {
  bridge.alter(`${statements}; UPDATE timers SET dueAt = 0 WHERE kind = 'prune'`);
  // Any commit makes the gateway look at its clock.
  await bridge.kill('agent-runner');
  await bridge.until('the pruning', () => column("SELECT dueAt FROM timers WHERE kind = 'prune'")[0]);
}

it('forgets the hash of a message when it forgets the delivery', async () => {
  await prune(
    `INSERT INTO messageHashes VALUES ('c', '1', 'old', 'h', ${daysAgo(9)}), ('c', '1', 'new', 'h', ${daysAgo(7)})`,
  );
  expect(column('SELECT message FROM messageHashes')).toEqual(['new']);
});

it('clears the spool although a removed channel is owed a message, and keeps that message its file', async () => {
  const { home, owner, agent } = bridge;
  const answer = `start ${'word '.repeat(40_000)}end`;
  await bridge.stop('agent-runner');
  owner.say(agent.script([{ say: answer }]).prompt);
  await bridge.until('the task to queue', () => bridge.audit('run.queued').length && !bridge.tg.updates.pending());
  await bridge.stop('channel-telegram');
  await bridge.start('agent-runner');
  await bridge.until('the run to end', () => column('SELECT endedAt FROM runs')[0]);

  const stale = join(home.spool, 'stale');
  writeFileSync(stale, '');
  for (const name of readdirSync(home.spool)) utimesSync(join(home.spool, name), new Date(), new Date(daysAgo(5)));
  await prune(`UPDATE outbox SET createdAt = ${daysAgo(5)}`);
  await bridge.until('the stale file to go', () => !existsSync(stale));

  await bridge.start('channel-telegram');
  await bridge.until('the whole answer', () => owner.news().some(({ file }) => `${file?.bytes}`.includes(answer)));
});
