// What Caraka adds to a command inside the sandbox: the time from the agent's request to the decision's arrival.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { confinedShell, withSandboxedAgent } from '../test/support/agent-with-sandbox.ts';
import { until } from '../test/support/until.ts';
import { type Bridge, startBridge } from './support/bridge.ts';
import { median, repeat } from './support/figure.ts';
import { flushedWrite } from './support/floors.ts';
import { fillRepository, LARGE_WORKSPACES } from './support/large-workspace.ts';
import { telegram } from './support/platforms.ts';

const TARGET_MS = 5;
const TURNS = 4;
/** Less than a model takes to reply to a prompt. The turn's checkpoint is made meanwhile. */
const FIRST_REPLY_MS = 1000;
const PAUSE_MS = 100;
/** A large workspace's first checkpoint is slow on a busy machine. */
const FIRST_CHECKPOINT_TIMEOUT_MS = 180_000;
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

const pauseFor = (everyMs: number) => ({ stream: [''], everyMs });

/** Returns how long each command of one turn waited for its decision. A pause stands for the model's next reply. */
async function turn(bridge: Bridge, chat: Chat, { hasPauses }: { hasPauses: boolean }) {
  const pause = hasPauses ? [pauseFor(PAUSE_MS)] : [];
  const steps = COMMANDS.flatMap((command) => [{ ask: confinedShell(command) }, ...pause]);
  const task = bridge.task([pauseFor(FIRST_REPLY_MS), ...steps]);
  chat.say(task.text);
  await sleep(FIRST_REPLY_MS + (COMMANDS.length + 1) * PAUSE_MS);
  await until('the end of the turn', () => task.events('end')[0], { timeoutMs: FIRST_CHECKPOINT_TIMEOUT_MS });
  await bridge.idle();
  const asks = task.events('ask');
  return task.events('outcome').map(({ t, outcome }, index) => {
    if (outcome !== 'allow_once') throw new Error(`The sandbox did not allow: ${COMMANDS[index]}`);
    return t - (asks[index]?.t ?? Number.NaN);
  });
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
    for (const [name, hasPauses] of [
      ['after a pause', true],
      ['straight after another', false],
    ] as const) {
      const waits = (await repeat(TURNS, () => turn(bridge, chat, { hasPauses }))).flat();
      yield {
        name: `${large?.name ?? '200 files'}: a command ${name}`,
        value: median(waits),
        unit: 'ms',
        beside: await flushedWrite(bridge.home.base),
        target: TARGET_MS,
      };
    }
  }
}
