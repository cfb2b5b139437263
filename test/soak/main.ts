// `npm run soak -- [--seed N] [--tasks N] [--kills N] [--one-machine]`. docs/soak.md has the method.
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../../shared/base/errors.ts';
import { canRunMachines } from '../support/machines/namespaces.ts';
import { commandOf, signal, workingIn } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { type Bridge, startBridge } from './bridge.ts';
import { calmStretch, judgeFlatness } from './flatness.ts';
import { createLead } from './lead.ts';
import { judge } from './oracle/index.ts';
import { findLeftProgress, findRepeats } from './oracle/repeats.ts';
import { createPeople } from './people.ts';
import { startPlatforms } from './platforms/index.ts';
import type { Complain, Row, Story } from './record.ts';
import { createStorm } from './storm.ts';

/** The lines with which a service reports a fault of its own, or input that it had to drop. */
const LOGGED_FAILURE =
  /^.*"(uncaught|printed|unexpected failure|(order|handler) failed|frame dropped|(event|update|message) skipped)".*$/gm;

function readOptions() {
  const text = { type: 'string' } as const;
  try {
    const { values } = parseArgs({
      options: { seed: text, tasks: text, kills: text, 'one-machine': { type: 'boolean' } },
    });
    const [seed, tasks] = [Number(values.seed ?? 1), Number(values.tasks ?? 10_000)];
    const kills = Number(values.kills ?? Math.floor(tasks / 10));
    if (![seed, tasks - 20, kills].every((value) => Number.isInteger(value) && value >= 0))
      throw new Error('Each option takes a whole number, and --tasks at least 20.');
    if (process.platform !== 'linux') throw new Error('The soak reads /proc, so it needs Linux.');
    const hasMachines = !values['one-machine'];
    if (hasMachines && !canRunMachines()) throw new Error('Joined machines cannot run here. Add --one-machine.');
    return { seed, tasks, kills, hasMachines };
  } catch (error) {
    console.error(`${messageOf(error)}\nUsage: npm run soak -- [--seed N] [--tasks N] [--kills N] [--one-machine]`);
    process.exit(2);
  }
}

function tally(names: unknown[]) {
  const counts = new Map<unknown, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [
    names.length,
    ...(names.length
      ? [
          `(${[...counts]
            .sort()
            .map(([name, count]) => `${name} ${count}`)
            .join(', ')})`,
        ]
      : []),
  ].join(' ');
}

async function stopAndInspect({ home, machines, network, stop, caraka }: Bridge, complain: Complain) {
  await Promise.all(machines.map((machine) => machine.caraka('stop')));
  void stop();
  await until('every process to end', () => !workingIn(home.base).length, { timeoutMs: 15_000 }).catch(() => {
    for (const pid of workingIn(home.base)) {
      complain('process left', commandOf(pid));
      signal(pid, 'SIGKILL');
    }
  });
  await network?.close();
  const { code, stdout, stderr } = await caraka('audit', 'verify').done;
  if (code !== 0) complain('chain broken', stdout + stderr);
  const folders = [home.logs, ...machines.map((machine) => machine.home.logs)];
  for (const path of folders.flatMap((folder) => readdirSync(folder).map((file) => join(folder, file))))
    for (const line of readFileSync(path, 'utf8').match(LOGGED_FAILURE) ?? [])
      complain('a service failed by itself', `${relative(home.base, path)}: ${line.slice(0, 400)}`);
}

const { seed, tasks, kills, hasMachines } = readOptions();
const began = Date.now();
const say = (line: string) => console.log(`${`${Math.round((Date.now() - began) / 1000)} s`.padStart(6)}  ${line}`);
const complaints = new Map<string, string[]>();
const complain: Complain = (rule, about) => complaints.get(rule)?.push(about) ?? complaints.set(rule, [about]);

const story: Story = { tasks: [], posts: [], faults: [], reversals: [], configs: new Map(), raises: [] };
const platforms = await startPlatforms((post) => {
  story.posts.push(post);
  setImmediate(people.read, post);
  setImmediate(lead.read, post);
});
const bridge = await startBridge(platforms, hasMachines, story);
process.on('exit', bridge.stop);
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => process.exit(130));
const people = createPeople(seed, bridge, platforms, story);
const lead = createLead(seed, bridge, platforms, people, story);
const storm = createStorm({ seed, bridge, platforms, people, lead, story });
const progress = setInterval(() => say(`${story.tasks.length} tasks`), 30_000);
const calm = Math.floor(tasks / 10);
let figures: string[] = [];
say(`Seed ${seed}: ${tasks} tasks and ${kills} kills, in ${bridge.home.base}`);
await bridge.started();
try {
  await bridge.joinMachines();
  bridge.bindRooms();
  const first = await calmStretch(bridge, people, story, calm);
  say('The storm begins');
  await storm.rage(tasks - calm, kills);
  await bridge.rest();
  // So that both stretches begin with new processes. With no kills, one life of each spans the whole soak.
  if (kills) await storm.killEverything();
  await bridge.rest();
  say('The storm is over');
  figures = judgeFlatness(first, await calmStretch(bridge, people, story, tasks), complain);
} catch (error) {
  complain('stalled', messageOf(error));
}
clearInterval(progress);
await stopAndInspect(bridge, complain);
await Promise.all(platforms.map((platform) => platform.close()));

const audit = bridge
  .query<Omit<Row, 'detail'> & { detail: string }>('SELECT id, at, event, actor, run, detail FROM audit ORDER BY id')
  .map((row): Row => ({ ...row, detail: JSON.parse(row.detail) }));
const events = bridge.agent.events();
const { repeats, originals } = findRepeats(story, complain);
const leftProgress = findLeftProgress(story, complain);
judge(story, originals, events, audit, complain);

const { faults, posts } = story;
const details = (name: string) => audit.flatMap(({ event, detail }) => (event === name ? detail : []));
console.log(`
Tasks: ${story.tasks.length}
Runs: ${tally(details('run.ended').map(({ state }) => state))}
Decisions that agents received: ${tally(events.flatMap(({ outcome }) => outcome ?? []))}
Allowed by: ${tally(details('request.allowed').map(({ by }) => by))}
First votes of two: ${details('choice.voted').length}
Escalated cards: ${tally(details('choice.delivered').flatMap(({ why, recipient }) => (why === 'unreachable' ? recipient : [])))}
Lasting grants made by a tap: ${details('trust.opened').length}
Undos and redos: ${tally(story.reversals.map(({ workspace }) => workspace))}
Pauses at the cost limit: ${details('budget.paused').length}
Edits of the config: ${story.configs.size - 1}
Kills: ${tally(faults.flatMap(({ kind, target }) => (kind === 'kill' ? target : [])))}
Other faults: ${tally(faults.flatMap(({ kind }) => (kind === 'kill' ? [] : kind)))}
Machines missed by the gateway: ${details('machine.offline').length}
Chat messages: ${tally(posts.map(({ channel }) => channel))}
Repeated: ${tally(repeats.map(({ post, cause }) => `${post.channel} after ${cause?.kind ?? 'nothing'}`))}
Progress messages left after a fault: ${tally(leftProgress.map(({ channel }) => channel))}
Audit rows: ${audit.length}

${figures.join('\n')}
`);
for (const [rule, cases] of complaints)
  console.log(`FAILED, ${rule}: ${cases.length}\n  ${cases.slice(0, 5).join('\n  ')}`);
say(complaints.size ? `Failed. The home, its logs and the agents' log are in ${bridge.home.base}` : 'Passed');
if (!complaints.size) bridge.home.remove();
process.exit(complaints.size ? 1 : 0);
