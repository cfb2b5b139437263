// Long answers and files, in both directions, on each channel.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Platform } from '../test/conformance/driver.ts';
import { now } from '../test/support/until.ts';
import { type Bridge, settle, startBridge } from './support/bridge.ts';
import { above, median, repeat } from './support/figure.ts';
import { trips } from './support/floors.ts';
import { mark, prose } from './support/inputs.ts';
import { networked } from './support/platforms.ts';
import { exchange, reaches } from './support/steps.ts';

const SAMPLES = 3;
const FILE_KB = [200, 2000];
/** What each may cost beyond one trip, from the agent's first word to the last on the screen. */
const ANSWERS = {
  '80 KB answer': { length: 80_000, chunk: 4000, margin: 250 },
  '800 KB answer': { length: 800_000, chunk: 30_000, margin: 250 },
  'answer in 20,000 chunks': { length: 160_000, chunk: 8, margin: 550 },
};

async function answer(bridge: Bridge, chat: Platform, { length, chunk }: { length: number; chunk: number }) {
  const [first, last] = [mark(), mark()];
  const whole = `${first} ${prose(length)}${last}`;
  const pieces = whole.match(new RegExp(`.{1,${chunk}}`, 'gsu')) ?? [];
  const task = bridge.task([{ wait: true }, ...pieces.map((say) => ({ say }))]);
  await reaches(task, 'prompt', () => chat.say(task.text)).then(settle);
  const since = now();
  task.release();
  await task.event('end');
  const shown = await bridge.sees(chat, since, ({ text }) => text.includes(whole));
  await settle();
  return shown.t - (await task.event('chunk')).t;
}

async function fileIn(bridge: Bridge, chat: Platform, content: string) {
  const task = bridge.task([{ wait: true }]);
  const ms = await reaches(task, 'prompt', () => chat.attach?.('trace.log', content, task.text));
  const [path = ''] = /\/\S+\.log/.exec(task.events('prompt')[0]?.text ?? '') ?? [];
  if (readFileSync(path, 'utf8') !== content) throw new Error('The agent got another file.');
  task.release();
  await task.event('end').then(settle);
  return ms;
}

async function fileOut(bridge: Bridge, chat: Platform, content: string) {
  writeFileSync(join(bridge.workspaces[0]?.path ?? '', 'report.txt'), content);
  const since = now();
  await chat.say('/file report.txt');
  const shown = await bridge.sees(chat, since, ({ text }) => text.includes(content));
  await settle();
  return shown.t - since;
}

/** One-way trips that the platform's API needs. A download or an upload that is a call of its own adds two. */
const TRIPS: Record<string, { in: number; out: number }> = {
  Telegram: { in: 5, out: 2 },
  Discord: { in: 3, out: 2 },
  'WhatsApp Cloud API': { in: 5, out: 4 },
  Slack: { in: 3, out: 6 },
  Signal: { in: 1, out: 2 },
};

export default async function* benchTransfers() {
  const platforms = await networked();
  await using bridge = await startBridge(Object.values(platforms));
  const sampled = async (one: () => Promise<number>) => median(await repeat(SAMPLES, one));
  for (const [channel, chat] of Object.entries(platforms)) {
    await exchange(bridge, chat);
    for (const [name, shape] of Object.entries(ANSWERS)) {
      const ms = await sampled(() => answer(bridge, chat, shape));
      yield above(`${channel}: ${name}, whole`, ms, await trips(1, shape.length), shape.margin);
    }
    for (const kilobytes of FILE_KB) {
      const content = prose(kilobytes * 1000);
      for (const [way, move] of [
        ['in', fileIn],
        ['out', fileOut],
      ] as const) {
        const floor = await trips(TRIPS[channel]?.[way] ?? 0, content.length);
        yield above(`${channel}: ${kilobytes} KB file ${way}`, await sampled(() => move(bridge, chat, content)), floor);
      }
    }
  }
}
