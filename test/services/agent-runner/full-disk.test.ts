// A request too long for the wire goes through the spool, which may have no room for it.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { edit } from '../../support/fakes/agent.ts';
import { hasTools } from '../../support/tools.ts';
import { startRunner } from './rig.ts';

const ask = edit('long.txt', `${'A line of it.\n'.repeat(15_000)}The end.\n`);
const withLimits = it.runIf(hasTools('prlimit'));

let rig: Awaited<ReturnType<typeof startRunner>>;
beforeEach(async () => {
  rig = await startRunner();
});
afterEach(() => rig.close());

// Past its limit on file size, the runner's writes fail as on a full disk.
const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', `${rig.pid()}`, `--fsize=${bytes}:`]);

async function askOnFullDisk() {
  const run = rig.start([{ wait: true }, { ask }]);
  await run.event('wait');
  limitFiles(50_000);
  run.release();
  await rig.until('the notice', () => run.previews().some(({ activity }) => activity?.includes('disk is full')));
  return run;
}

withLimits('holds a long request until there is room, and then shows all of it', async () => {
  const run = await askOnFullDisk();
  expect(run.events('outcome')).toEqual([]);
  limitFiles('unlimited');
  const asked = await run.fact('permission');
  expect(readFileSync(asked.request.body.whole, 'utf8')).toContain('+The end.');
  await rig.decide(asked, 'allow');
  expect((await run.event('outcome')).outcome).toBe('allow_once');
});

withLimits('cancels a request that waits for room with its run', async () => {
  const run = await askOnFullDisk();
  await run.cancel();
  const { outcome, problem } = await run.ended();
  expect([outcome, problem, run.events('outcome')[0].outcome]).toEqual(['cancelled', undefined, 'cancelled']);
});

it('refuses a request that cannot be stored for another reason, and says so', async () => {
  rmSync(rig.home.spool, { recursive: true });
  writeFileSync(rig.home.spool, '');
  const run = rig.start([{ ask }]);
  expect((await run.ended()).problem).toContain('could not be shown to you, so it was refused');
  expect(run.events('outcome')[0].outcome).toBe('reject_once');
});
