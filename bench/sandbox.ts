// What Caraka adds to a command inside the sandbox: the time from the agent's request to the decision's arrival.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { confinedShell, withSandboxedAgent } from '../test/support/agent-with-sandbox.ts';
import { type Bridge, settle, startBridge } from './support/bridge.ts';
import { median, repeat } from './support/figure.ts';
import { flushedWrite } from './support/floors.ts';
import { fillRepository, LARGE_WORKSPACES } from './support/large-workspace.ts';
import { telegram } from './support/platforms.ts';
import { reaches } from './support/steps.ts';

const TARGET_MS = 5;
const TURNS = 5;
/** Less than a model takes to reply to a prompt. The turn's checkpoint is made meanwhile. */
const FIRST_REPLY_MS = 1000;
const COMMANDS = [
  'npm test -- src/cart.test.ts',
  'git status --short && git diff --stat',
  'grep -rn "total" src notes | head -n 20',
  'python3 -m pytest -q tests/test_refund.py 2>&1 | tail -n 30',
  'cat notes/1.md',
  'mkdir -p build && cp notes/*.md build/',
  'npx tsc --noEmit && npx eslint src',
  'git add -A && git commit -m "Round the total once"',
  'ls -la',
];

type Chat = Awaited<ReturnType<typeof telegram>>;

/** Returns how long each command of one turn waited for its decision. */
async function turn(bridge: Bridge, chat: Chat) {
  const task = bridge.task(COMMANDS.flatMap((command) => [{ wait: true }, { ask: confinedShell(command) }]));
  await reaches(task, 'prompt', () => chat.say(task.text));
  await sleep(FIRST_REPLY_MS);
  const waits = await repeat(COMMANDS.length, async (index) => {
    task.release();
    await settle();
    const { t, outcome } = await task.event('outcome', index);
    if (outcome !== 'allow_once') throw new Error(`The sandbox did not allow: ${COMMANDS[index]}`);
    return t - (await task.event('ask', index)).t;
  });
  await bridge.idle();
  return waits;
}

export default async function* benchSandbox() {
  for (const large of [undefined, LARGE_WORKSPACES[0]]) {
    const chat = await telegram();
    await using bridge = await startBridge([chat], {
      workspace: { agent: 'boxed', sandbox: true },
      prepare(home) {
        withSandboxedAgent().prepare(home);
        if (large) fillRepository(join(home.base, 'work', 'shop'), large);
      },
    });
    const turns = await repeat(TURNS, () => turn(bridge, chat));
    const beside = await flushedWrite(bridge.home.base);
    const waitsByName = {
      'a command, request to decision': turns.flat(),
      "a turn's first command": turns.flatMap((waits) => waits.slice(0, 1)),
    };
    for (const [name, waits] of Object.entries(waitsByName))
      yield { name: `${large?.name ?? '200 files'}: ${name}`, value: median(waits), unit: 'ms', beside, target: TARGET_MS };
  }
}
