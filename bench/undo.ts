// What checkpoints cost a turn in a very large workspace, and a task in another workspace meanwhile.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { edit } from '../test/support/fakes/agent.ts';
import { now } from '../test/support/until.ts';
import { type Bridge, EMPTY, settle, startBridge } from './support/bridge.ts';
import { above, medians, repeat } from './support/figure.ts';
import { STEP_MARGIN_MS, trips } from './support/floors.ts';
import { mark } from './support/inputs.ts';
import { fillRepository, LARGE_WORKSPACES } from './support/large-workspace.ts';
import { telegram } from './support/platforms.ts';
import { reaches } from './support/steps.ts';

const SAMPLES = 11;
const TAP_AFTER_MS = 1000;
/** A checkpoint checks files that are newer than this in a slower way. Few of a real workspace's files are so new. */
const FILE_AGE_MS = 2000;

type Chat = Awaited<ReturnType<typeof telegram>>;

/** How long a message takes to reach the agent of the small workspace. */
async function messageElsewhere(bridge: Bridge, chat: Chat) {
  const task = bridge.task([{ say: mark() }]);
  return reaches(task, 'prompt', () => chat.say(task.text));
}

/** A turn in the large workspace that makes one edit. A message goes to another workspace during each checkpoint. */
async function turn(bridge: Bridge, chat: Chat) {
  const [content, answer] = [mark(), mark()];
  const task = bridge.task([{ ask: edit('note.txt', content), write: true }, { wait: true }, { say: answer }], 'api');
  const beforeTurn = await messageElsewhere(bridge, chat);
  await bridge.idle();
  await settle();
  const since = now();
  const message = await reaches(task, 'prompt', () => chat.say(task.text));
  // Let the channel poll again first, or the next message would wait for that and not for the checkpoint.
  await settle();
  const duringBegin = await messageElsewhere(bridge, chat);
  const card = await bridge.sees(
    chat,
    since,
    ({ text, options }) => options.includes('Allow') && text.includes(content),
  );
  await sleep(Math.max(0, (await task.event('prompt')).t + TAP_AFTER_MS - now()));
  const tap = await reaches(task, 'outcome', () => chat.choose(card, 'Allow'));
  if (task.events('outcome')[0]?.outcome !== 'allow_once') throw new Error('The tap did not allow the request.');
  await settle();
  task.release();
  const { t: endedAt } = await task.event('end');
  const duringEnd = await messageElsewhere(bridge, chat);
  const shown = await bridge.sees(chat, since, ({ text }) => text.includes(answer));
  await bridge.sees(chat, since, ({ text }) => text.includes('1 file changed'));
  await bridge.idle();
  return {
    'message to agent': message,
    'tap to agent, 1 s after the prompt': tap,
    'answer to chat': shown.t - endedAt,
    "another workspace's message, between turns": beforeTurn,
    "another workspace's message, as the turn starts": duringBegin,
    "another workspace's message, as the turn ends": duringEnd,
  };
}

export default async function* benchUndo() {
  for (const workspace of LARGE_WORKSPACES) {
    const chat = await telegram();
    await using bridge = await startBridge([chat], {
      size: EMPTY,
      prepare: ({ base }) => fillRepository(join(base, 'work', 'api'), workspace),
    });
    await sleep(FILE_AGE_MS);
    await messageElsewhere(bridge, chat);
    await bridge.idle();
    const firstTurn = await turn(bridge, chat);
    const trip = await trips(1);
    yield above(`${workspace.name}: tap to agent, first turn`, firstTurn['tap to agent, 1 s after the prompt'], trip);
    for (const [step, ms] of medians(await repeat(SAMPLES, () => turn(bridge, chat))))
      yield above(`${workspace.name}: ${step}`, ms, trip, STEP_MARGIN_MS);
  }
}
