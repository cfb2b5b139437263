// Every command in the gateway's table, from sending it on Telegram to its reply on the screen.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { peerTexts } from '../services/gateway/kernel/peers/texts.ts';
import type { Platform } from '../test/conformance/driver.ts';
import { COMMANDS } from '../test/support/commands.ts';
import type { Step } from '../test/support/fakes/agent.ts';
import { now } from '../test/support/until.ts';
import { type Bridge, type Size, settle, startBridge, TENFOLD, USUAL } from './support/bridge.ts';
import { above, median, repeat } from './support/figure.ts';
import { STEP_MARGIN_MS, trips } from './support/floors.ts';
import { prose, words } from './support/inputs.ts';
import { telegram } from './support/platforms.ts';
import { exchange, reaches } from './support/steps.ts';

const SAMPLES = 3;

interface Use {
  argument?: (sample: number) => string;
  /** Part of the right reply, so that no figure comes from a refusal. */
  reply: RegExp;
  /** What the agent does in a task that is sent first. */
  after?: Step[];
  /** It waits for git, the disk or the agent, so the margin of a step does not apply. */
  works?: true;
}

const USES: Record<string, Use> = {
  new: { reply: /New session/ },
  stop: { reply: /Stopped/, after: [{ wait: true }], works: true },
  status: { reply: /Agent: scripted/ },
  steer: { argument: () => words(8), reply: /Sent to the agent/, after: [{ wait: true }], works: true },
  retry: {
    reply: /Recovered/,
    after: [{ once: [{ error: { message: 'Overloaded' } }] }, { say: 'Recovered' }],
    works: true,
  },
  queue: { reply: /No task is waiting/ },
  diff: { reply: /^@@ /m, works: true },
  file: { argument: () => 'notes/1.md', reply: /\w{4}/, works: true },
  sessions: { reply: /Which session/ },
  close: { reply: /Session closed/, after: [] },
  ws: { reply: /Pick one/ },
  model: { reply: /Which model/ },
  mode: { reply: /Which mode/ },
  switch: { argument: () => 'scripted', reply: /uses scripted/ },
  commands: { reply: /review/ },
  usage: { reply: /Context/, after: [{ usage: { used: 9000, size: 200_000 } }] },
  yolo: { argument: () => '5m', reply: /Grant ordinary work/ },
  lock: { reply: /no grants to end/ },
  grants: { reply: /no grants/ },
  groups: { reply: /Change the workspaces of a group/ },
  remember: { argument: () => words(12), reply: /Noted/ },
  forget: { argument: (sample) => `${sample + 1}`, reply: /is erased/ },
  memory: { reply: /Your notes/ },
  cron: { argument: () => `add every weekday at 9:00 ${words(6)}`, reply: /Schedule this task/ },
  inbox: { argument: () => words(8), reply: /Left in the inbox/ },
  fork: { argument: () => words(8), reply: /Forked/, works: true },
  merge: { reply: /nothing to merge/, works: true },
  resume: { reply: /Which session in shop/, works: true },
  handoff: { reply: /is released/, works: true },
  help: { reply: /Send a task/ },
};

/** These end the long-lived session, which the others should meet. */
const LAST = ['new', 'close', 'fork', 'merge'];

async function use(bridge: Bridge, chat: Platform, name: string, sample: number) {
  const { argument, reply, after } = USES[name] ?? { reply: /./ };
  const task = after && bridge.task(after);
  if (task) await reaches(task, 'prompt', () => chat.say(task.text)).then(settle);
  const since = now();
  chat.say(`/${name} ${argument?.(sample) ?? ''}`.trim());
  const shown = await bridge.sees(chat, since, ({ text }) => reply.test(text));
  if (shown.text.includes(peerTexts.en.bug)) throw new Error(`/${name} failed.`);
  task?.release();
  await bridge.idle();
  return shown.t - since;
}

export async function* timeCommands(size: Size, names: string[]) {
  const chat = await telegram();
  const agent = { commands: [{ name: 'review', description: 'Review the changes' }] };
  await using bridge = await startBridge([chat], {
    size,
    agent,
    config: { limits: { messagesPerMinute: 6000, forks: SAMPLES } },
  });
  const floor = await trips(2);
  appendFileSync(join(bridge.workspaces[0]?.path ?? '', 'notes/0.md'), prose(size.answer));
  await exchange(bridge, chat);
  for (const name of names.toSorted((a, b) => LAST.indexOf(a) - LAST.indexOf(b))) {
    const ms = median(await repeat(SAMPLES, (sample) => use(bridge, chat, name, sample)));
    yield above(`\`/${name}\`, ${size.name}`, ms, floor, USES[name]?.works ? undefined : STEP_MARGIN_MS);
  }
}

export default async function* benchCommands() {
  const names = COMMANDS.map(({ name }) => name);
  for (const size of [USUAL, TENFOLD]) yield* timeCommands(size, names);
}
