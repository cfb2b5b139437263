// Starting, the first steps after a start, and coming back from a kill.
import { setTimeout as sleep } from 'node:timers/promises';
import { telegramPlatform } from '../test/conformance/drivers/telegram.ts';
import { now } from '../test/support/until.ts';
import { prepareBridge, startBridge, TENFOLD, USUAL } from './support/bridge.ts';
import { above, median, medians, repeat } from './support/figure.ts';
import { bareNode, trips } from './support/floors.ts';
import { networked, telegram } from './support/platforms.ts';
import { approvedTask, exchange } from './support/steps.ts';

const START_MS = 440;
const FIRST_STEP_MARGIN_MS = 20;
const RECOVERY_MS = 1000;

async function* launches() {
  const beside = await bareNode();
  const cases = {
    usual: { size: USUAL },
    '10×': { size: TENFOLD },
    'an agent that takes 1.5 s': { agent: { startMs: 1500 } },
  };
  for (const [name, options] of Object.entries(cases)) {
    const chat = await telegramPlatform();
    await using bridge = await prepareBridge([chat], options);
    const times = await repeat(5, async () => {
      const from = await bridge.start();
      const isPoll = ({ t, method }: { t: number; method: string }) => t > from && method === 'getUpdates';
      const { t } = await bridge.until('a poll', () => chat.tg.calls.find(isPoll));
      await bridge.stop();
      return t - from;
    });
    yield {
      name: `\`caraka start\` to first poll, ${name}`,
      value: median(times),
      unit: 'ms',
      beside,
      target: START_MS,
    };
  }
}

async function* firstSteps() {
  const chat = await telegram({ topics: true });
  await using bridge = await prepareBridge([chat]);
  const samples = await repeat(3, async () => {
    await bridge.start();
    await sleep(2500);
    return approvedTask(bridge, chat, USUAL.answer).finally(bridge.stop);
  });
  const trip = await trips(1);
  for (const [step, ms] of medians(samples))
    yield above(`First after a start: ${step}`, ms, trip, FIRST_STEP_MARGIN_MS);
}

async function* recoveries() {
  const platforms = Object.values(await networked());
  await using bridge = await startBridge(platforms);
  const beside = await bareNode();
  for (const chat of platforms) await exchange(bridge, chat);
  for (const name of bridge.services) {
    const chat = platforms.find(({ services }) => services?.includes(name)) ?? platforms[0];
    const times = await repeat(3, async () => {
      const { pid = Number.NaN } = bridge.status(name) ?? {};
      const from = now();
      process.kill(pid, 'SIGKILL');
      await bridge.until(`${name} to be back`, () => {
        const status = bridge.status(name);
        return status?.pid !== pid && status?.state === 'ready';
      });
      const { task } = await exchange(bridge, chat);
      return (await task.event('prompt')).t - from;
    });
    yield {
      name: `Killed ${name} to a task at the agent`,
      value: median(times),
      unit: 'ms',
      beside,
      target: RECOVERY_MS,
    };
  }
}

export default async function* benchStart() {
  yield* launches();
  yield* firstSteps();
  yield* recoveries();
}
