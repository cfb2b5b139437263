// The steps of a task, each from one end's clock reading to the other's.
import type { Platform, Seen } from '../../test/conformance/driver.ts';
import { type EventName, shell, type Task } from '../../test/support/fakes/agent.ts';
import { now } from '../../test/support/until.ts';
import { type Bridge, settle, standBack } from './bridge.ts';
import { mark, prose } from './inputs.ts';

/** How long after `act` began the agent had that event. */
export async function reaches(task: Task, event: EventName, act: () => unknown) {
  const from = now();
  await act();
  await standBack();
  return (await task.event(event)).t - from;
}

export const isCardFor =
  (command: string) =>
  ({ text, options }: Seen) =>
    options.includes('Allow') && text.includes(command);

/** A task that is answered at once. */
export async function exchange(bridge: Bridge, platform: Platform, answer = '') {
  const last = mark();
  const task = bridge.task([{ say: answer + last }]);
  const since = now();
  const message = await reaches(task, 'prompt', () => platform.say(task.text));
  const shown = await bridge.sees(platform, since, ({ text }) => text.includes(last));
  await settle();
  return { message, answer: shown.t - (await task.event('end')).t, task };
}

/** A task that thinks, asks, is allowed, works and answers. */
export async function approvedTask(bridge: Bridge, platform: Platform, answerLength: number) {
  const [command, last] = [`npm test -- ${mark()}`, mark()];
  const answer = prose(answerLength) + last;
  const task = bridge.task([{ wait: true }, { ask: shell(command) }, { wait: true }, { say: answer }]);
  const since = now();
  const message = await reaches(task, 'prompt', () => platform.say(task.text));
  await settle();
  task.release();
  const card = await bridge.sees(platform, since, isCardFor(command));
  await settle();
  const tap = await reaches(task, 'outcome', () => platform.choose(card, 'Allow'));
  if (task.events('outcome')[0]?.outcome !== 'allow_once') throw new Error('The tap did not allow the request.');
  await settle();
  task.release();
  const shown = await bridge.sees(platform, since, ({ text }) => text.includes(last));
  await settle();
  return {
    'message to agent': message,
    'request to card': card.t - (await task.event('ask')).t,
    'tap to agent': tap,
    'answer to chat': shown.t - (await task.event('end')).t,
  };
}

export async function stoppedTask(bridge: Bridge, platform: Platform) {
  const task = bridge.task([{ wait: true }]);
  await reaches(task, 'prompt', () => platform.say(task.text));
  await settle();
  const stop = await reaches(task, 'cancel', () => platform.say('/stop'));
  await task.event('end');
  await settle();
  return { '`/stop` to agent': stop };
}
