// How soon real Claude Code asks its model after a message, with the sandbox on, beside `claude -p`.
import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { loadPresets } from '../shared/presets/presets.ts';
import { bash, offline } from '../test/e2e/agents/claude.ts';
import { AGENTS, claudeFolder, installPinned } from '../test/e2e/agents/install.ts';
import { type Model, type Reply, startModel } from '../test/support/fakes/model.ts';
import { now } from '../test/support/until.ts';
import { type Bridge, EMPTY, startBridge } from './support/bridge.ts';
import { median, repeat } from './support/figure.ts';
import { trips } from './support/floors.ts';
import { mark, words } from './support/inputs.ts';
import { telegram } from './support/platforms.ts';

const SAMPLES = 9;
const TARGET_SHARE = 0.5;
/** Less than a person takes to read an answer and write the next task. The runner opens a spare session meanwhile. */
const PAUSE_MS = 3000;
/** Polling for the answer before this would take the CPU from the step that is being timed. */
const UNWATCHED_MS = 500;

type Chat = Awaited<ReturnType<typeof telegram>>;

/** The time from the call of `send` with a prompt to the model's first request that carries the prompt. */
async function firstRequest(model: Model, replies: Reply[], send: (prompt: string) => Promise<unknown>) {
  const requestTimes: number[] = [];
  const { prompt } = model.script(
    replies.map((reply) => () => {
      requestTimes.push(now());
      return reply;
    }),
  );
  const since = now();
  await send(`${words(12)} ${prompt}`);
  return Math.min(...requestTimes) - since;
}

/** Each task runs a command, whose output shows that the sandbox was on. */
async function newTopic(bridge: Bridge, chat: Chat, model: Model, workspace: string) {
  const [answer, label] = [mark(), mark()];
  const ms = await firstRequest(model, [bash(`echo ${label}=$SANDBOX_RUNTIME`), { text: answer }], async (prompt) => {
    const since = now();
    chat.say(`@${workspace} ${prompt}`);
    await sleep(UNWATCHED_MS);
    await bridge.sees(chat, since, ({ text }) => text.includes(answer));
  });
  if (!JSON.stringify(model.requests.findLast(({ tools }) => tools?.length)).includes(`${label}=1`))
    throw new Error('The command did not run in the sandbox.');
  await bridge.idle();
  return ms;
}

const printMode = (bridge: Bridge, model: Model) =>
  firstRequest(model, [{ text: mark() }], (prompt) => {
    const options = { cwd: bridge.workspaces[0]?.path, env: { ...bridge.home.env, ...offline(model) } };
    const running = promisify(execFile)(join(claudeFolder(), 'claude'), ['-p', prompt], options);
    running.child.stdin?.end();
    return running;
  });

export default async function* benchClaude() {
  if (process.platform !== 'linux') return console.error('The claude group needs Linux, and was skipped.');
  await installPinned(loadPresets({ presets: AGENTS }).presets.get('claude-code'));
  const [model, chat] = await Promise.all([startModel(), telegram({ topics: true })]);
  await using _ = { [Symbol.asyncDispose]: model.close };
  await using bridge = await startBridge([chat], {
    size: EMPTY,
    workspace: { agent: 'claude-code', sandbox: true },
    env: offline(model),
    prepare: (home) => symlinkSync(AGENTS, home.agents),
  });
  const samples = await repeat(SAMPLES, async () => {
    await sleep(PAUSE_MS);
    return { direct: await printMode(bridge, model), bridged: await newTopic(bridge, chat, model, 'shop') };
  });
  const beside = { value: median(samples.map(({ direct }) => direct)), what: '`claude -p`' };
  const figure = (name: string, value: number, target?: number) => ({ name, value, unit: 'ms', beside, target });
  const ms = median(samples.map(({ bridged }) => bridged));
  yield figure('A new topic: message to the first model request', ms, beside.value * TARGET_SHARE);
  yield figure("The same, less the message's trip", ms - (await trips(1)).value);
  await sleep(PAUSE_MS);
  yield figure('A new topic in a workspace whose agent must start first', await newTopic(bridge, chat, model, 'api'));
}
