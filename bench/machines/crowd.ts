// A task in every workspace of several machines, all open at once. They take each step in turn, and nothing is read
// until all have taken it, since twenty waits that poll would cost more than the steps.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Seen } from '../../test/conformance/driver.ts';
import { type EventName, shell } from '../../test/support/fakes/agent.ts';
import { now } from '../../test/support/until.ts';
import { settle, USUAL } from '../support/bridge.ts';
import { above, type Figure, percentile, repeat } from '../support/figure.ts';
import { STEP_MARGIN_MS, trips } from '../support/floors.ts';
import { mark, prose } from '../support/inputs.ts';
import { isCardFor } from '../support/steps.ts';
import type { JoinedMachine, Rig } from './rig.ts';

const ROUNDS = 4;
const MARGIN_MS = 25;

async function round({ bridge, chat }: Rig, slugs: string[], gapMs: number) {
  const since = now();
  const tasks = slugs.map((slug) => {
    const [command, last] = [`npm test -- ${mark()}`, mark()];
    const answer = prose(USUAL.answer) + last;
    const task = bridge.task([{ wait: true }, { ask: shell(command) }, { wait: true }, { say: answer }], slug);
    return { ...task, command, last };
  });
  type Task = (typeof tasks)[number];
  const forEach = <Value>(one: (task: Task, index: number) => Value | Promise<Value>) =>
    repeat(tasks.length, (index) => one(tasks[index], index));

  /** Returns when each act began. */
  async function inTurn(act: (task: Task, index: number) => unknown) {
    const times = await forEach(async (task, index) => {
      if (gapMs) await sleep(gapMs);
      const time = now();
      await act(task, index);
      return time;
    });
    await settle().then(settle);
    return times;
  }
  const atAgent = (event: EventName) => forEach(async (task) => (await task.event(event)).t);
  const inChat = (fits: (task: Task) => (seen: Seen) => unknown) =>
    forEach((task) => bridge.until('a message', () => chat.seen().find((seen) => seen.t > since && fits(task)(seen))));
  const timesOf = (messages: Seen[]) => messages.map(({ t }) => t);
  const between = (starts: number[], ends: number[]) => ends.map((end, index) => end - starts[index]);

  const messages = between(await inTurn(({ text }) => chat.say(text)), await atAgent('prompt'));
  await bridge.delivered();
  await inTurn(({ release }) => release());
  const cards = await inChat(({ command }) => isCardFor(command));
  const taps = between(await inTurn((_, index) => chat.choose(cards[index], 'Allow')), await atAgent('outcome'));
  await bridge.delivered();
  await inTurn(({ release }) => release());
  const answers = await inChat(
    ({ last }) =>
      (seen) =>
        seen.text.includes(last),
  );
  await bridge.idle();
  return {
    'message to agent': messages,
    'request to card': between(await atAgent('ask'), timesOf(cards)),
    'tap to agent': taps,
    'answer to chat': between(await atAgent('end'), timesOf(answers)),
  };
}

export async function* crowd(rig: Rig, machines: JoinedMachine[], floor: Required<Figure>['beside']) {
  const slugs = machines[0].slugs.flatMap((_, index) => machines.map((machine) => machine.slugs[index]));
  async function* measure(name: string, gapMs: number, margin?: number) {
    const rounds: Record<string, number[]>[] = await repeat(ROUNDS, () => round(rig, slugs, gapMs));
    for (const step of Object.keys(rounds[0])) {
      const times = rounds.flatMap((each) => each[step]);
      yield above(`${name}: ${step}, p95`, percentile(times, 0.95), floor, margin);
    }
  }
  // Any closer, and a message would wait at Telegram for the next poll, which no bridge can help.
  const pollGapMs = (await trips(2)).value + STEP_MARGIN_MS;
  // The first round starts the agents.
  await round(rig, slugs, pollGapMs);
  yield* measure(`${machines.length} runners, ${slugs.length} tasks at once`, pollGapMs, MARGIN_MS);
  yield* measure('The same, all in one instant', 0);
}
