// A million audit rows and 100,000 runs, beside an empty database.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { bundle } from '../test/support/services.ts';
import { now } from '../test/support/until.ts';
import { timeCommands } from './commands.ts';
import { type Bridge, EMPTY, MILLION, prepareBridge, type Size } from './support/bridge.ts';
import { above, median, medians, repeat } from './support/figure.ts';
import { telegram } from './support/platforms.ts';
import { approvedTask, stoppedTask } from './support/steps.ts';

/** Two measurements of the same thing differ by about this much. */
const NOISE_MS = { start: 15, step: 2 };
/** Those that read sessions or runs. */
const COMMANDS = ['status', 'retry', 'sessions', 'model', 'commands', 'usage', 'new', 'close'];

async function startGateway({ env, status, until }: Bridge) {
  const from = now();
  const gateway = spawn(process.execPath, [bundle('gateway')], { env, stdio: 'ignore' });
  const ended = once(gateway, 'exit');
  try {
    await until('the gateway', () => status('gateway')?.pid === gateway.pid && status('gateway')?.state === 'ready');
    return now() - from;
  } finally {
    gateway.kill();
    await ended;
  }
}

async function measure(size: Size) {
  const chat = await telegram();
  await using bridge = await prepareBridge([chat], { size });
  const start = median(await repeat(7, () => startGateway(bridge)));
  await bridge.start();
  const samples = await repeat(7, async () => ({
    ...(await approvedTask(bridge, chat, size.answer)),
    ...(await stoppedTask(bridge, chat)),
  }));
  return new Map([['gateway start', start], ...medians(samples)]);
}

export default async function* benchMillion() {
  const empty = await measure(EMPTY);
  for (const [step, ms] of await measure(MILLION)) {
    const beside = { value: empty.get(step) ?? 0, what: 'empty database' };
    yield above(`A million rows: ${step}`, ms, beside, step === 'gateway start' ? NOISE_MS.start : NOISE_MS.step);
  }
  yield* timeCommands(MILLION, COMMANDS);
}
