// What a laptop does to a bridge: it sleeps, its clock is corrected, and its disk fills.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { writeAtomically } from '../../shared/files.ts';
import { shell } from '../fakes/agent.ts';
import { startBridge } from '../support/bridge.ts';

const MINUTE = 60_000;
const folder = mkdtempSync(join(tmpdir(), 'ck-clock-'));
const TEST_CLOCK = join(folder, 'offset');
const setClock = (ms) => writeAtomically(TEST_CLOCK, String(ms), { flush: false });

let bridge;
let owner;
beforeAll(async () => {
  setClock(0);
  const preload = fileURLToPath(new URL('../support/clock.cjs', import.meta.url));
  bridge = await startBridge({ env: { TEST_CLOCK, NODE_OPTIONS: `--require "${preload}"` } });
  owner = bridge.owner;
});
afterAll(async () => {
  await bridge.close();
  rmSync(folder, { recursive: true });
});

async function openWindow(duration) {
  owner.say(`/yolo ${duration}`);
  owner.tap(await owner.card('no sandbox'), 'Open');
  await owner.sees('opened a trust window');
}

it('honours neither a card nor a window that ran out while the machine slept', async () => {
  await openWindow('10m');
  const task = bridge.agent.script([{ ask: shell('rm a') }]);
  owner.say(task.prompt);
  const card = await owner.card('rm a');
  setClock(11 * MINUTE);
  owner.tap(card, 'Allow');
  await owner.card('paused');
  await owner.sees('has closed');
  expect((await task.event('outcome')).outcome).toBe('cancelled');
});

it('does not stretch a window, or cut a card short, when the clock is set back', async () => {
  await openWindow('2s');
  setClock(-60 * MINUTE);
  const task = bridge.agent.script([{ ask: shell('rm b') }, { say: 'Finished.' }]);
  bridge.tg.say(task.prompt, { thread: owner.thread });
  const card = await owner.card('rm b');
  await owner.sees('has closed');
  owner.tap(card, 'Allow');
  await owner.sees('Finished.');
  setClock(0);
});

// With its limit on file size at zero, every write of the gateway's fails as on a full disk.
it.skipIf(spawnSync('prlimit', ['--version']).error)(
  'allows and acknowledges nothing that it cannot record, and recovers',
  async () => {
    const limitFiles = (bytes) => execFileSync('prlimit', ['--pid', `${bridge.pid('gateway')}`, `--fsize=${bytes}:`]);
    const task = bridge.agent.script([{ ask: shell('rm c') }, { say: 'Recorded.' }]);
    const next = bridge.agent.script([{ say: 'Not lost.' }]);
    owner.say(task.prompt);
    const card = await owner.card('rm c');
    await bridge.until('an empty outbox', () => !bridge.db().prepare('SELECT 1 FROM outbox').get());
    const rows = bridge.audit().length;

    limitFiles(0);
    const tapped = bridge.tg.calls.length;
    owner.tap(card, 'Allow');
    owner.say(next.prompt);
    await expect(bridge.until('an allow', () => task.events('outcome')[0], { timeoutMs: 1500 })).rejects.toThrow(
      'Gave up',
    );
    expect(bridge.audit()).toHaveLength(rows);
    expect(bridge.tg.calls.slice(tapped).filter(({ method }) => method === 'getUpdates')).toEqual([]);

    limitFiles('unlimited');
    await owner.sees('Not lost.');
    expect(task.events('outcome')).toMatchObject([{ outcome: 'allow_once' }]);
    expect(next.events('prompt')).toHaveLength(1);
    expect(bridge.health('gateway')).toMatchObject({ state: 'ready', restarts: 0 });
  },
);
