// Both routes to an agent, and eight agents at once.
import { spawnSync } from 'node:child_process';
import { now } from '../test/support/until.ts';
import { type Bridge, settle, startBridge, USUAL } from './support/bridge.ts';
import { above, median, repeat, timed } from './support/figure.ts';
import { STEP_MARGIN_MS, trips } from './support/floors.ts';
import { mark, words } from './support/inputs.ts';
import { telegram } from './support/platforms.ts';
import { exchange } from './support/steps.ts';

const TURN = { chunks: 40, everyMs: 50 };
const PARALLEL_MARGIN_MS = 80;

type Chat = Awaited<ReturnType<typeof telegram>>;

/** `cat` is the quickest agent there is: its answer is its prompt. */
const ECHO = { id: 'echo', cli: { command: 'cat', readOnly: true } };

async function* routes() {
  const chat = await telegram();
  await using bridge = await startBridge([chat], { prepare: (home) => home.writePreset(ECHO) });
  const floor = await trips(2);
  const acp = await repeat(9, () => exchange(bridge, chat));
  yield above(
    'ACP route: message to answer',
    median(acp.map(({ message, answer }) => message + answer)),
    floor,
    2 * STEP_MARGIN_MS,
  );

  const launch = median(await repeat(9, () => timed(() => spawnSync('cat'))));
  chat.say('/switch echo');
  await bridge.sees(chat, now(), ({ text }) => text.includes('uses echo'));
  const cli = await repeat(9, async () => {
    await settle();
    const [last, since] = [mark(), now()];
    chat.say(`${words(12)} ${last}`);
    return (await bridge.sees(chat, since, ({ text }) => text.includes(last))).t - since;
  });
  yield above('CLI route: message to answer', median(cli), { value: floor.value + launch, what: '2 trips and `cat`' });
}

/** From sending a streamed turn to every workspace until the last answer, beside the longest turn alone. */
async function everyWorkspace(bridge: Bridge, chat: Chat) {
  const turns = bridge.workspaces.map(({ slug }) => {
    const [stream, last] = [Array.from({ length: TURN.chunks }, () => `${words(1)} `), mark()];
    return { last, ...bridge.task([{ stream, everyMs: TURN.everyMs }, { say: last }], slug) };
  });
  const since = now();
  for (const { text } of turns) chat.say(text);
  let [end, longest] = [0, 0];
  for (const { last, event } of turns) {
    end = Math.max(end, (await bridge.sees(chat, since, ({ text }) => text.includes(last))).t);
    longest = Math.max(longest, (await event('end')).t - (await event('prompt')).t);
  }
  return { ms: end - since, floor: { value: longest + (await trips(2)).value, what: 'a turn and 2 trips' } };
}

async function* parallel() {
  const chat = await telegram({ topics: true });
  await using bridge = await startBridge([chat], { size: { ...USUAL, workspaces: 8 } });
  const cold = await everyWorkspace(bridge, chat);
  yield above('Eight workspaces at once, each starting its agent', cold.ms, cold.floor);
  const rounds = await repeat(3, () => everyWorkspace(bridge, chat));
  const warm = rounds.find(({ ms }) => ms === median(rounds.map((round) => round.ms))) ?? cold;
  yield above('Eight workspaces at once, agents running', warm.ms, warm.floor, PARALLEL_MARGIN_MS);
}

export default async function* benchAgents() {
  yield* parallel();
  yield* routes();
}
