// What a bridge costs while nothing happens. It reads /proc, so it needs Linux. Agents are not counted.
import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuMs } from '../test/support/processes.ts';
import { type Bridge, startBridge } from './support/bridge.ts';
import { median, repeat, sum } from './support/figure.ts';
import { baileys, networked, telegram } from './support/platforms.ts';
import { pssMiB } from './support/usage.ts';

/** V8 gives back what start-up used within this time. */
const SETTLING_MS = 20_000;
const WINDOW_MS = 5000;
const TARGETS = { bridgeMiB: 120, channelMiB: 35, cpuPercent: 0.15 };

async function* wholeBridge() {
  await using bridge = await startBridge([await telegram()]);
  const pids = [bridge.hostPid(), ...bridge.services.map((name) => bridge.status(name)?.pid ?? 0)];
  await sleep(SETTLING_MS);
  // The median leaves out the one collection that each process makes at some time in its first minute.
  const value = median(
    await repeat(3, async () => {
      const before = sum(pids.map(cpuMs));
      await sleep(WINDOW_MS);
      return (100 * (sum(pids.map(cpuMs)) - before)) / WINDOW_MS;
    }),
  );
  const memory = sum(pids.map(pssMiB));
  const beside = { value: 4 * (await bareNodeMiB()), what: 'four idle Nodes' };
  yield {
    name: 'Idle memory: pm2, gateway, runner and Telegram',
    value: memory,
    unit: 'MiB',
    beside,
    target: TARGETS.bridgeMiB,
  };
  yield { name: 'Idle CPU of the same', value, unit: '%', target: TARGETS.cpuPercent };
}

async function bareNodeMiB() {
  const child = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  await sleep(500);
  const memory = pssMiB(child.pid);
  child.kill();
  return memory;
}

async function* eachChannel() {
  const platforms = await networked();
  const phone = await baileys();
  await using bridge = await startBridge(Object.values(platforms));
  await using other = await startBridge([phone]);
  await sleep(SETTLING_MS);
  const beside = { value: await bareNodeMiB(), what: 'an idle Node' };
  for (const [name, platform] of Object.entries({ ...platforms, Baileys: phone })) {
    const host: Bridge = platform === phone ? other : bridge;
    const value = pssMiB(host.status(platform.services?.[0] ?? '')?.pid);
    yield { name: `Idle memory: ${name}`, value, unit: 'MiB', beside, target: TARGETS.channelMiB };
  }
}

export default async function* benchIdle() {
  if (process.platform !== 'linux') return console.error('The idle group needs Linux, and was skipped.');
  yield* wholeBridge();
  yield* eachChannel();
}
