// Each folder beside this file has a database as that release left it: a finished task with a decided card, a note,
// a schedule, and a task still in the queue. Its key is made up. The archives there belong to the other tests.
import { spawnSync } from 'node:child_process';
import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { createClock } from '../support/clock.ts';
import { bundle } from '../support/services.ts';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const releases = readdirSync(HERE).filter((name) => /^\d/.test(name));
const FIVE_YEARS = 5 * 365 * 86_400_000;

it.each(releases)('works on from a home of %s, years later', async (release) => {
  function prepare(home) {
    copyFileSync(join(HERE, release, 'state.db'), home.database);
    copyFileSync(join(HERE, release, 'approval.key'), join(home.secrets, 'approval.key'));
  }
  // Whatever today's date, the schedule is overdue.
  const clock = createClock(FIVE_YEARS);
  onTestFinished(clock.remove);
  const bridge = await startBridge({
    topics: false,
    config: { memory: { provider: 'local' } },
    env: clock.env,
    prepare,
  });
  onTestFinished(() => bridge.close());
  const { owner, agent } = bridge;

  expect((await agent.event('prompt', 0)).text).toMatch(/a task that was still waiting$/);
  expect((await agent.event('prompt', 1)).text).toMatch(/check the build$/);
  owner.say('/memory');
  await owner.sees('we deploy on Fridays');
  owner.say('/cron list');
  await owner.sees(/daily 09:00 · shop\s+check the build/);
  expect(bridge.db().prepare('SELECT title FROM sessions').pluck().all()).toContain('fix the cart script:t1');
  expect(bridge.audit('key.changed')).toEqual([]);
  expect(spawnSync(process.execPath, [bundle('caraka'), 'audit', 'verify'], { env: bridge.env }).status).toBe(0);
});
