// Measures a calm stretch, and compares the first with the last.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readStatuses } from '../../shared/runtime/status.ts';
import type { TestHome } from '../support/home.ts';
import { cpuMs, descriptorsOf, ownIdOf, residentKiB, signal } from '../support/processes.ts';
import { until } from '../support/until.ts';
import type { Bridge } from './bridge.ts';
import type { People } from './people.ts';
import type { Complain, Story } from './record.ts';

/** In a shorter stretch the services are still warming up. */
const LEAST_FOR_MEMORY = 200;
/** In a shorter stretch the machine's noise outweighs any trend. */
const LEAST_FOR_LATENCY = 1000;
const MOST = { heapKiB: 1536, residentKiB: 40 * 1024, descriptors: 24, slowdown: 1.5 };

async function gauge(home: TestHome, pid: number) {
  const isConfined = readStatuses(home).some((status) => status.pid === pid && status.isConfined);
  const path = isConfined ? `/proc/${pid}/root/tmp/heap` : join(home.base, `${ownIdOf(pid)}.heap`);
  const cpu = cpuMs(pid);
  rmSync(path, { force: true });
  signal(pid, 'SIGURG');
  await until(`process ${pid} to weigh its heap`, () => existsSync(path));
  const heapKiB = Number(readFileSync(path, 'utf8')) / 1024;
  return { heapKiB, residentKiB: residentKiB(pid), descriptors: descriptorsOf(pid), cpu, cpuAfter: cpuMs(pid) };
}

/** Works up to task `last` with no fault. The first half warms the services up, and the second is measured. */
export async function calmStretch(bridge: Bridge, people: People, story: Story, last: number) {
  async function gaugeAt(task: number) {
    await people.workUntil(task);
    await bridge.rest();
    const processes = [
      ...['pm2', ...bridge.services].map((name) => ({
        name,
        home: bridge.home,
        pid: bridge.pidOf(name) ?? bridge.pm2,
      })),
      ...bridge.machines.map(({ name, home, runnerPid }) => ({ name, home, pid: runnerPid() as number })),
    ];
    return Promise.all(processes.map(async ({ name, home, pid }) => ({ name, ...(await gauge(home, pid)) })));
  }
  const length = last - story.tasks.length;
  const halfway = last - Math.floor(length / 2);
  people.warmUp();
  const middle = await gaugeAt(halfway);
  const ownCpuBefore = cpuMs(process.pid);
  const end = await gaugeAt(last);
  const ownCpu = cpuMs(process.pid) - ownCpuBefore;
  const times = story.tasks.slice(halfway).map(({ attempts }) => attempts[0].tookMs ?? Infinity);
  times.sort((a, b) => a - b);
  const cpuPerTask = end.map(({ cpu }, index) => (cpu - middle[index].cpuAfter) / times.length);
  const [median, p95] = [0.5, 0.95].map((share) => times[Math.floor(times.length * share)]);
  return { length, middle, end, cpuPerTask, ownCpuPerTask: ownCpu / times.length, median, p95 };
}
export type Stretch = Awaited<ReturnType<typeof calmStretch>>;

/** Returns the figures, as lines to print. */
export function judgeFlatness(first: Stretch, last: Stretch, complain: Complain) {
  const lines = ['In the middle and at the end of the first calm stretch, then of the last:'];
  const row = (...cells: string[]) =>
    lines.push(cells.map((cell, index) => cell.padEnd([18, 27, 19, 19][index] ?? 0)).join(''));
  row('', 'live heap, MiB', 'resident, MiB', 'descriptors', 'CPU ms a task');
  for (const [index, { name }] of first.end.entries()) {
    const samples = [first.middle, first.end, last.middle, last.end].map((all) => all[index]);
    const series = (key: 'heapKiB' | 'residentKiB' | 'descriptors', unit: number, digits = 0) => {
      const [a, b, c, d] = samples.map((sample) => sample[key]);
      // Within one life of a process, which a kill cannot hide, and from a small history to a large one.
      const growth = Math.max(b - a, d - c, d - b);
      if (last.length >= LEAST_FOR_MEMORY && growth > MOST[key])
        complain('not flat', `${name}: ${key} grew by ${Math.round(growth)}`);
      return [a, b, c, d].map((value) => (value / unit).toFixed(digits)).join(' ');
    };
    const cpu = [first, last].map(({ cpuPerTask }) => cpuPerTask[index]);
    if (last.length >= LEAST_FOR_LATENCY && cpu[1] > cpu[0] * MOST.slowdown + 0.5)
      complain('not flat', `${name}: CPU time`);
    row(
      name,
      series('heapKiB', 1024, 2),
      series('residentKiB', 1024),
      series('descriptors', 1),
      cpu.map((ms) => ms.toFixed(1)).join(' '),
    );
  }
  row('people and fakes', '', '', '', [first, last].map(({ ownCpuPerTask }) => ownCpuPerTask.toFixed(1)).join(' '));
  lines.push(
    `From a task to its answer: median ${first.median} then ${last.median} ms, 95% within ${first.p95} then ${last.p95} ms`,
  );
  if (last.length < LEAST_FOR_LATENCY)
    lines.push(`Too short to judge ${last.length < LEAST_FOR_MEMORY ? 'flatness' : 'latency'}.`);
  else if (last.median > first.median * MOST.slowdown) complain('not flat', 'latency');
  return lines;
}
