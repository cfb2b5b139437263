// Each folder beside this file is a home as that release left it: a finished task with a decided card, a note,
// a schedule, and a task still in the queue. Its key is made up.
import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { bundle } from '../support/services.ts';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const releases = readdirSync(HERE).filter((name) => /^\d/.test(name));

it.each(releases)('works on from a home of %s', async (release) => {
  function prepare(home) {
    copyFileSync(join(HERE, release, 'state.db'), home.database);
    copyFileSync(join(HERE, release, 'approval.key'), join(home.secrets, 'approval.key'));
  }
  const bridge = await startBridge({ topics: false, config: { memory: { provider: 'local' } }, prepare });
  onTestFinished(() => bridge.close());
  const { owner, agent } = bridge;

  await bridge.until('the waiting task', () =>
    agent.events('prompt').some(({ text }) => text.endsWith('a task that was still waiting')),
  );
  owner.say('/memory');
  await owner.sees('we deploy on Fridays');
  owner.say('/cron list');
  await owner.sees('check the build');
  expect(bridge.db().prepare('SELECT title FROM sessions').pluck().all()).toContain('fix the cart script:t1');
  expect(bridge.audit('key.changed')).toEqual([]);
  expect(spawnSync(process.execPath, [bundle('caraka'), 'audit', 'verify'], { env: bridge.env }).status).toBe(0);
});
