// The faults. They are spread over the tasks, not over time, so that a slow machine meets as many as a fast one.
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { commandOf, descendantsOf, folderOf, signal } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { type Bridge, PATIENCE } from './bridge.ts';
import type { Lead } from './lead.ts';
import { createMachineFaults } from './machine-faults.ts';
import type { Ordeal, People } from './people.ts';
import type { Platform } from './platforms/platform.ts';
import { type Random, randomFor } from './random.ts';
import type { Fault, Story } from './record.ts';

/** Dealt like cards, so that a short soak too has every victim. */
const VICTIMS = Object.entries({
  agent: 6,
  gateway: 3,
  'agent-runner': 1,
  'channel-telegram': 2,
  'channel-discord': 2,
  'channel-whatsapp': 2,
  'channel-slack': 2,
  'channel-signal': 2,
}).flatMap(([name, cards]) => Array<string>(cards).fill(name));
const AGENT = /^scripted-agent/;
const MISHAPS = { duplicate: 10, 'lost answer': 5, outage: 2, 429: 2 };
const TASKS_PER_MISHAP = 8;
const TASKS_PER_CHORE = 50;
/** Each of these holds work up for seconds. They take turns, so that a short soak too has them all. */
const ORDEALS: Ordeal[] = ['traveller unreached', 'runaway', 'sender unreached'];
const TASKS_PER_ORDEAL = 80;

interface Stage {
  seed: number;
  bridge: Bridge;
  platforms: Platform[];
  people: People;
  lead: Lead;
  story: Story;
}

export function createStorm({ seed, bridge, platforms, people, lead, story }: Stage) {
  const answersToLose = new Map(platforms.map((platform) => [platform, 0]));
  const slowness = randomFor(seed, 'slowness');
  const undealt: string[] = [];
  let raging = false;

  function note(kind: Fault['kind'], target: string, workspaces: string[] = []) {
    const fault = { kind, target, workspaces, at: Date.now(), until: Date.now() };
    story.faults.push(fault);
    return fault;
  }

  const machineFaults = createMachineFaults(seed, bridge, note);

  for (const platform of platforms)
    platform.intercept((call) => {
      if (!raging) return;
      // A slow answer widens the moment between a send and its record.
      if (slowness.chance(0.05)) call.holdMs = slowness.below(100);
      const left = answersToLose.get(platform) ?? 0;
      if (!left) return;
      answersToLose.set(platform, left - 1);
      call.loseAnswer = true;
      const fault = note('lost answer', `channel-${platform.name}`);
      setImmediate(() => Object.assign(fault, { until: Date.now() }));
    });

  /** Resolves once it is dead, which for a service is not yet when it is back. */
  async function killService(service: string) {
    if (service === 'gateway') await machineFaults.absenceToEnd();
    const pid = await until(`${service} to come back`, () => bridge.pidOf(service), PATIENCE);
    const fault = note('kill', service, service === 'agent-runner' ? bridge.ownWorkspaces : []);
    signal(pid, 'SIGKILL');
    fault.until = Infinity;
    // On a busy machine a fake can read the dead process's last request after its successor has been born.
    const successor = () => (bridge.pidOf(service) ?? pid) !== pid && bridge.isReady(service);
    until('its successor', successor, PATIENCE).then(
      () => Object.assign(fault, { until: Date.now() }),
      () => {},
    );
    await until(`${service} to die`, () => bridge.pidOf(service) !== pid, PATIENCE);
  }

  /** Just after the runner's death there is no agent, and then the gateway stands in. */
  async function killAgent(random: Random) {
    const pid = random.pick([
      ...descendantsOf(bridge.pm2).filter((each) => AGENT.test(commandOf(each))),
      ...bridge.machines.flatMap((machine) => machine.pidsOf(AGENT)),
    ]);
    if (!pid) return killService('gateway');
    note('kill', 'agent', [basename(folderOf(pid))]);
    signal(pid, 'SIGKILL');
  }

  async function kill(random: Random) {
    await sleep(random.below(60));
    if (!undealt.length) undealt.push(...VICTIMS);
    const [victim] = undealt.splice(random.below(undealt.length), 1);
    await (victim === 'agent' ? killAgent(random) : killService(victim));
  }

  function mishap(random: Random) {
    const [kind, platform] = [String(random.weighted(MISHAPS)), random.pick(platforms)];
    if (kind === 'lost answer') {
      answersToLose.set(platform, (answersToLose.get(platform) ?? 0) + 1);
      return;
    }
    if (kind === 'duplicate') {
      const { target, again } = random.pick(people.redeliveries.slice(-random.pick([10, 1000])));
      note(kind, target);
      return again();
    }
    note(kind as Fault['kind'], `channel-${platform.name}`);
    if (kind === 'outage') platform.outage(50 + random.below(400));
    else platform.throttle();
  }

  return {
    /** Kills each service once, on every machine. */
    killEverything: () =>
      Promise.all([...bridge.services.map(killService), ...bridge.machines.map(machineFaults.killRunner)]),
    /** Has the people work up to task `last`, with all the kills on the way. */
    async rage(last: number, kills: number) {
      const first = story.tasks.length;
      const random = randomFor(seed, 'kills');
      const dueAt = Array.from({ length: kills }, () => first + random.below(last - first)).sort((a, b) => b - a);
      let killing = Promise.resolve();
      let [mishaps, chores, ordeals] = [0, 0, 0];
      /** No task is held back for its own kills, only for earlier ones that have yet to happen. */
      async function pace() {
        const earlier = killing;
        const given = story.tasks.length - first;
        while (mishaps < given / TASKS_PER_MISHAP) mishap(randomFor(seed, 'mishap', mishaps++));
        while (chores < given / TASKS_PER_CHORE) lead.startChore(chores++);
        while (ordeals < given / TASKS_PER_ORDEAL) people.ordeals.add(ORDEALS[ordeals++ % ORDEALS.length]);
        if (kills) machineFaults.advance(given);
        if ((dueAt.at(-1) ?? Infinity) > story.tasks.length) return;
        while ((dueAt.at(-1) ?? Infinity) <= story.tasks.length) {
          const own = randomFor(seed, 'kill', dueAt.length);
          dueAt.pop();
          killing = killing.then(() => kill(own));
          killing.catch(() => {});
        }
        await earlier;
      }
      raging = true;
      try {
        await people.workUntil(last, pace);
      } finally {
        await killing;
        await machineFaults.end();
        people.ordeals.clear();
        raging = false;
      }
      await lead.finishChores();
    },
  };
}
