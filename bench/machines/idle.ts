// How many idle runners one gateway holds. They are simulated, and reach its socket without ssh.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import type { Home } from '../../shared/base/home.ts';
import { enrol } from '../../shared/wire/enrolment.ts';
import { HEARTBEAT_MS, peerOfMachine } from '../../shared/wire/frames.ts';
import { telegramPlatform } from '../../test/conformance/drivers/telegram.ts';
import { cpuMs } from '../../test/support/processes.ts';
import { type Bridge, EMPTY, startBridge } from '../support/bridge.ts';
import { above, median, medians, repeat, timed } from '../support/figure.ts';
import { STEP_MARGIN_MS, STEP_SAMPLES, trips } from '../support/floors.ts';
import { approvedTask, exchange } from '../support/steps.ts';
import { pssMiB } from '../support/usage.ts';
import { program } from './rig.ts';

const COUNTS = [0, 100, 1000];
const PATIENCE_MS = 120_000;

async function startFleet({ home }: Bridge) {
  const child = fork(program('fleet.ts'), [home.root]);
  const answer = () => once(child, 'message', { signal: AbortSignal.timeout(PATIENCE_MS) });
  await answer();
  return {
    /** Resolves once every runner has announced itself again. */
    announced: answer,
    /** Returns the time from the runner's first connection until its workspace is served. */
    join: (name: string) => timed(() => child.send(name) && answer()),
    [Symbol.dispose]: () => void child.kill(),
  };
}

function checkAllStayedOnline({ home }: Bridge, count: number) {
  const database = new Database(home.database, { readonly: true });
  const online = database.prepare('SELECT count(*) FROM machines WHERE announcement IS NOT NULL').pluck().get();
  const outages = database.prepare("SELECT count(*) FROM audit WHERE event = 'machine.offline'").pluck().get();
  database.close();
  if (online !== count || outages)
    throw new Error(`${online} of ${count} runners joined, and ${outages} went offline.`);
}

async function* gatewayWith(count: number) {
  const title = `${count.toLocaleString('en')} idle runners`;
  const names = Array.from({ length: count }, (_, index) => `idle${index}`);
  function enrolAll(home: Home) {
    for (const name of names) enrol(home, peerOfMachine(name), 'runner');
  }
  // The chat has no delay, since the operator is told of each machine in a message of its own.
  const chat = await telegramPlatform({ topics: true });
  await using bridge = await startBridge([chat], { size: EMPTY, prepare: enrolAll });
  using fleet = await startFleet(bridge);
  const gateway = bridge.status('gateway')?.pid ?? 0;
  async function cpuMsDuring(work: () => Promise<unknown>) {
    const before = cpuMs(gateway);
    await work();
    return cpuMs(gateway) - before;
  }

  const joins = await repeat(count, (index) => fleet.join(names[index]));
  if (count) yield { name: `${title}: a join, among the last ten`, value: median(joins.slice(-10)), unit: 'ms' };
  await bridge.idle();
  await exchange(bridge, chat);

  const floor = await trips(0);
  for (const [step, ms] of medians(await repeat(STEP_SAMPLES, () => approvedTask(bridge, chat, EMPTY.answer))))
    yield above(`${title}: ${step}, on a real one`, ms, floor, STEP_MARGIN_MS);
  const taskCpuMs = await cpuMsDuring(() => approvedTask(bridge, chat, EMPTY.answer));
  yield { name: `${title}: the gateway's CPU time for that task`, value: taskCpuMs, unit: 'ms' };

  const idleCpuMs = await cpuMsDuring(() => sleep(HEARTBEAT_MS));
  yield { name: `${title}: the gateway's idle CPU`, value: (100 * idleCpuMs) / HEARTBEAT_MS, unit: '%' };
  yield { name: `${title}: the gateway's memory`, value: pssMiB(gateway), unit: 'MiB' };
  if (count) {
    const value = await timed(() => process.kill(gateway, 'SIGKILL') && fleet.announced());
    yield { name: `${title}: all are back after the gateway's \`kill -9\``, value, unit: 'ms' };
  }
  checkAllStayedOnline(bridge, count);
}

export async function* idleRunners() {
  for (const count of COUNTS) yield* gatewayWith(count);
}
