// `npm run bench [-- group…]`: measures the built product and prints one table. docs/performance.md has the method.
import { cpus, loadavg } from 'node:os';
import { messageOf } from '../shared/base/errors.ts';
import type { Figures } from './support/figure.ts';
import { SEED } from './support/inputs.ts';
import { HEAD, heading, misses, row } from './support/table.ts';

/** Each is a file beside this one. `start` comes first, since its launches fill the code cache for the rest. */
const GROUPS = [
  'start',
  'channels',
  'commands',
  'transfers',
  'agents',
  'machines',
  'taps',
  'sandbox',
  'claude',
  'assess',
  'checkpoints',
  'undo',
  'growth',
  'memory',
  'verbs',
  'idle',
  'peaks',
  'million',
  'audit',
  'dashboard',
  'review',
];

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !GROUPS.includes(name));
if (unknown) {
  console.error(`There is no group "${unknown}". There are: ${GROUPS.join(', ')}.`);
  process.exit(2);
}
if (!(Number.isInteger(SEED) && SEED > 0 && SEED < 2 ** 31 - 1)) {
  console.error('BENCH_SEED must be a whole number from 1 to 2147483646.');
  process.exit(2);
}

const machine = `${cpus().length} × ${cpus()[0]?.model.trim()}, load ${loadavg()[0]?.toFixed(1)}`;
console.log(`Node ${process.version} on ${process.platform}, ${machine}, seed ${SEED}\n\n${HEAD}`);
const count = { figures: 0, missed: 0 };
for (const group of wanted.length ? wanted : GROUPS) {
  console.log(heading(group));
  try {
    const { default: measure }: { default: () => Figures | Promise<Figures> } = await import(`./${group}.ts`);
    for await (const figure of await measure()) {
      console.log(row(figure));
      count.figures++;
      if (misses(figure)) count.missed++;
    }
  } catch (error) {
    console.error(`The group ${group} failed: ${messageOf(error)}`);
    process.exitCode = 1;
  }
}
console.log(`\n${count.figures} figures in ${Math.round(process.uptime())} s. Targets missed: ${count.missed}.`);
