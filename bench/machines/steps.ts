// Each step of a task on a joined machine. Where the link is slow, a second trip over it cannot hide in the margin.
import type { Platform } from '../../test/conformance/driver.ts';
import { shell } from '../../test/support/fakes/agent.ts';
import { now } from '../../test/support/until.ts';
import { type Bridge, settle, USUAL } from '../support/bridge.ts';
import { above, medians, repeat } from '../support/figure.ts';
import { ROUND_TRIP_MS, STEP_MARGIN_MS, STEP_SAMPLES } from '../support/floors.ts';
import { mark } from '../support/inputs.ts';
import { approvedTask, exchange, isCardFor, stoppedTask } from '../support/steps.ts';
import type { MeasuredLink, Rig } from './rig.ts';

/** The agent never pauses, so it speaks while the runner's earlier facts are still on their way. */
async function hurriedTask(bridge: Bridge, chat: Platform) {
  const [command, last] = [`npm test -- ${mark()}`, mark()];
  const task = bridge.task([{ ask: shell(command) }, { say: last }]);
  const since = now();
  await chat.say(task.text);
  const card = await bridge.sees(chat, since, isCardFor(command));
  await settle();
  await chat.choose(card, 'Allow');
  const shown = await bridge.sees(chat, since, ({ text }) => text.includes(last));
  await settle();
  return {
    'request to card, straight after the message': card.t - (await task.event('ask')).t,
    'answer to chat, straight after the tap': shown.t - (await task.event('end')).t,
  };
}

export async function* eachStep(rig: Rig, { name, machine, tripMs, floor }: MeasuredLink) {
  const bridge = rig.bridgeTo(machine.slugs[0]);
  yield { name: `${name}: one trip over its link`, value: tripMs, unit: 'ms' };
  await exchange(bridge, rig.chat);
  const samples = await repeat(STEP_SAMPLES, async () => ({
    ...(await approvedTask(bridge, rig.chat, USUAL.answer)),
    ...(await stoppedTask(bridge, rig.chat)),
    // On a quicker link, these would only time the wait for the chat's own earlier call, such as a topic's creation.
    ...(2 * tripMs >= ROUND_TRIP_MS && (await hurriedTask(bridge, rig.chat))),
  }));
  for (const [step, ms] of medians(samples)) yield above(`${name}: ${step}`, ms, floor, STEP_MARGIN_MS);
}
