// What happens to joined machines. Each meets one fault at a time, while the rest of the storm goes on around it.
import { setTimeout as sleep } from 'node:timers/promises';
import { signal } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { type Bridge, PATIENCE } from './bridge.ts';
import { type Random, randomFor } from './random.ts';
import type { Fault } from './record.ts';

type Machine = Bridge['machines'][number];
type Note = (kind: Fault['kind'], target: string, workspaces?: string[]) => unknown;

const TASKS_PER_FAULT = 16;
/** An absence lasts until the heartbeats have noticed it, so it is rare. The first comes soon enough for a short soak. */
const ABSENCES = { first: 8, every: 100 };

export function createMachineFaults(seed: number, bridge: Bridge, note: Note) {
  const busy = new Map<Machine, Promise<void>>();
  const aMoment = (random: Random) => sleep(50 + random.below(700));
  const undealt: Happening[] = [];
  let dealt = 0;
  let absence = Promise.resolve();

  async function killSsh(machine: Machine) {
    await until(`${machine.name} to have an ssh`, machine.killSsh, PATIENCE);
    note('kill', 'ssh');
  }

  async function killRunner(machine: Machine) {
    const pid = await until(`the runner of ${machine.name}`, machine.runnerPid, PATIENCE);
    note('kill', machine.name, machine.workspaces);
    signal(pid, 'SIGKILL');
    await until(`the runner of ${machine.name} to die`, () => machine.runnerPid() !== pid, PATIENCE);
  }

  async function whileCut(machine: Machine, meanwhile: () => Promise<unknown>) {
    machine.cut();
    await meanwhile().finally(machine.restore);
  }

  async function whilePaused(machine: Machine, meanwhile: () => Promise<unknown>) {
    await machine.pause();
    await meanwhile().finally(machine.resume);
  }

  /** TCP carries on afterwards, so this only delays. */
  function cutLink(machine: Machine, random: Random) {
    note('cut link', machine.name);
    return whileCut(machine, () => aMoment(random));
  }

  /** What was under way in either direction is lost, and the gateway is left with a connection that looks alive. */
  function cutLinkAndKillSsh(machine: Machine, random: Random) {
    note('cut link', machine.name);
    return whileCut(machine, () => aMoment(random).then(() => killSsh(machine)));
  }

  function pause(machine: Machine, random: Random) {
    note('pause', machine.name);
    return whilePaused(machine, () => aMoment(random));
  }

  /** A closed lid. */
  function beAbsent(machine: Machine) {
    note('absence', machine.name);
    async function isMissed() {
      await sleep(500);
      return bridge.query('SELECT 1 FROM machines WHERE name = ? AND offlineSince IS NOT NULL', machine.name).length;
    }
    return whilePaused(machine, () =>
      whileCut(machine, () => until(`${machine.name} to be missed`, isMissed, PATIENCE)),
    );
  }

  type Happening = (machine: Machine, random: Random) => Promise<void>;
  /** Dealt like cards, so that a short soak too has them all. */
  const deck: Happening[] = [killSsh, killSsh, cutLink, cutLinkAndKillSsh, cutLinkAndKillSsh, pause, pause, killRunner];

  function deal(index: number) {
    const random = randomFor(seed, 'machine fault', index);
    const machine = random.pick(bridge.machines);
    if (!undealt.length) undealt.push(...deck);
    const isAbsence = index % ABSENCES.every === ABSENCES.first;
    const [happen] = isAbsence ? [beAbsent] : undealt.splice(random.below(undealt.length), 1);
    const done = Promise.resolve(busy.get(machine)).then(() => happen(machine, random));
    done.catch(() => {});
    busy.set(machine, done);
    if (isAbsence) absence = done;
  }

  return {
    killRunner,
    /** A new gateway counts a machine's silence from the start, so it must be spared until the absence is over. */
    absenceToEnd: () => absence,
    /** Starts the faults that are due once the storm has seen that many tasks. */
    advance(tasks: number) {
      while (bridge.machines.length && dealt < tasks / TASKS_PER_FAULT) deal(dealt++);
    },
    end: () => Promise.all(busy.values()),
  };
}
