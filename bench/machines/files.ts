// Cards from one workspace, while a large file travels to and from another on the same machine.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Platform } from '../../test/conformance/driver.ts';
import { shell } from '../../test/support/fakes/agent.ts';
import { now } from '../../test/support/until.ts';
import { type Bridge, settle } from '../support/bridge.ts';
import { above, median, repeat } from '../support/figure.ts';
import { STEP_MARGIN_MS, trips } from '../support/floors.ts';
import { mark, prose } from '../support/inputs.ts';
import { exchange, isCardFor, reaches } from '../support/steps.ts';
import type { MeasuredLink, Rig } from './rig.ts';

const FILE_BYTES = 20_000_000;
const QUIET_SAMPLES = 7;
const SLOWEST_MARGIN_MS = 100;
/** The fake chat runs in this process, and sees no card while it decodes the file. Such a card says nothing of Caraka. */
const MAX_OWN_WORK_MS = 50;
const MAX_CARDS = 1000;

/** Starts a task that asks once for each call of `nextCard`, which allows the request and returns its time to the chat. */
async function startAsking(bridge: Bridge, chat: Platform) {
  const commands = Array.from({ length: MAX_CARDS }, () => `npm test -- ${mark()}`);
  const task = bridge.task(commands.flatMap((command) => [{ wait: true }, { ask: shell(command) }]));
  await reaches(task, 'prompt', () => chat.say(task.text)).then(settle);
  let cards = 0;
  return {
    async nextCard() {
      const [index, since] = [cards++, now()];
      const usage = performance.eventLoopUtilization();
      task.release();
      const card = await bridge.sees(chat, since, isCardFor(commands[index]));
      const ownWorkMs = performance.eventLoopUtilization(usage).active;
      await chat.choose(card, 'Allow');
      await settle();
      await task.event('outcome', index);
      return { ms: card.t - (await task.event('ask', index)).t, ownWorkMs };
    },
    async stop() {
      await chat.say('/stop');
      await task.event('end');
    },
  };
}

/** Each way resolves to the file's own time. */
function waysOfFile(rig: Rig, { machine }: MeasuredLink, content: Buffer) {
  const { tg } = rig.chat;
  const bridge = rig.bridgeTo(machine.slugs[1]);
  writeFileSync(join(machine.folders[1], 'report.txt'), content);
  const answer = mark();
  return {
    async to() {
      const task = bridge.task([{ wait: true }, { say: answer }]);
      const ms = await reaches(task, 'prompt', () => rig.chat.attach?.('trace.log', `${content}`, task.text));
      const [path = ''] = /\/\S+\.log/.exec(task.events('prompt')[0]?.text ?? '') ?? [];
      const arrived = readFileSync(path.replace(machine.inside(machine.home.base), machine.home.base));
      if (!arrived.equals(content)) throw new Error('The agent got another file.');
      task.release();
      await task.event('end');
      return ms;
    },
    async from() {
      // `/file` reads from the workspace of the topic, so it goes to the topic that `to` opened.
      const { thread } = await bridge.until('the answer', () => tg.view().find(({ text }) => text.includes(answer)));
      const since = now();
      tg.say('/file report.txt', { thread });
      const shown = await bridge.until('the file', () => tg.view().find(({ t, file }) => t > since && file));
      if (!shown.file?.bytes.equals(content)) throw new Error('The chat got another file.');
      // Every later look at the chat would decode it again.
      shown.file.bytes = Buffer.alloc(0);
      return shown.t - since;
    },
  };
}

export async function* cardsBesideFile(rig: Rig, link: MeasuredLink) {
  const { name, machine } = link;
  const content = Buffer.alloc(FILE_BYTES, prose(100_000).replace(/[^ -~\n]/g, ''));
  const ways = waysOfFile(rig, link, content);
  await exchange(rig.bridgeTo(machine.slugs[1]), rig.chat);
  const asking = await startAsking(rig.bridgeTo(machine.slugs[0]), rig.chat);
  const quietCards = await repeat(QUIET_SAMPLES, asking.nextCard);
  const quiet = { value: median(quietCards.map(({ ms }) => ms)), what: 'with no file' };

  for (const [way, tripCount] of [
    ['to', 5],
    ['from', 2],
  ] as const) {
    const floor = await trips(tripCount, FILE_BYTES);
    const cards: number[] = [];
    let hasArrived = false;
    async function askMeanwhile() {
      while (!hasArrived) {
        const { ms, ownWorkMs } = await asking.nextCard();
        if (ownWorkMs <= MAX_OWN_WORK_MS) cards.push(ms);
      }
    }
    const moved = ways[way]().finally(() => {
      hasArrived = true;
    });
    const [ms] = await Promise.all([moved, askMeanwhile()]);
    yield above(`${name}: a 20 MB file ${way} it`, ms, floor);
    yield above(`${name}: request to card meanwhile`, median(cards), quiet, STEP_MARGIN_MS);
    yield above(`${name}: the slowest of those ${cards.length} cards`, Math.max(...cards), quiet, SLOWEST_MARGIN_MS);
    await settle();
  }
  await asking.stop();
}
