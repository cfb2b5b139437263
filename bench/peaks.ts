// The runner's peak memory for the largest inputs of a task. It reads /proc, so it needs Linux.
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Call, edit } from '../test/support/fakes/agent.ts';
import { OWNER } from '../test/support/fakes/telegram.ts';
import { now } from '../test/support/until.ts';
import { type Bridge, startBridge } from './support/bridge.ts';
import { repeat } from './support/figure.ts';
import { mark, prose } from './support/inputs.ts';
import { telegram } from './support/platforms.ts';
import { exchange } from './support/steps.ts';
import { peakMiB } from './support/usage.ts';

const TARGET_MIB = 200;
const EDIT_CHARS = 8e6;
/** The largest photo that goes into a prompt. A larger one is saved as a file, piece by piece. */
const PHOTO_BYTES = 3.75e6;
/** Each job is done twice, so that the peak includes whatever the first left behind. */
const ROUNDS = 2;

type Chat = Awaited<ReturnType<typeof telegram>>;

const tenPhotos = () => Array.from({ length: 10 }, () => randomBytes(PHOTO_BYTES));

async function allowEdit(bridge: Bridge, chat: Chat, call: Call, file: string, expectedText: string) {
  const task = bridge.task([{ ask: call, write: true }]);
  const since = now();
  chat.say(task.text);
  chat.choose(await bridge.sees(chat, since, ({ options }) => options.includes('Allow')), 'Allow');
  await task.event('end');
  if (readFileSync(file, 'utf8') !== expectedText) throw new Error('The edit was not written.');
}

const newPathIn = ({ workspaces }: Bridge) => join(workspaces[0]?.path ?? '', `${mark()}.md`);

function newFile(bridge: Bridge, chat: Chat) {
  const [file, text] = [newPathIn(bridge), prose(EDIT_CHARS)];
  return allowEdit(bridge, chat, edit(file, text), file, text);
}

/** Some agents send the whole of a file's old and new text, however little changes. */
function changedFile(bridge: Bridge, chat: Chat) {
  const [file, head, tail] = [newPathIn(bridge), prose(EDIT_CHARS / 2), prose(EDIT_CHARS / 2)];
  const [oldText, newText] = [head + tail, `${mark()}\n${head}${mark()}\n${tail}${mark()}\n`];
  writeFileSync(file, oldText);
  return allowEdit(bridge, chat, { ...edit(file, newText, oldText), rawInput: {} }, file, newText);
}

async function photosIn(bridge: Bridge, chat: Chat) {
  const [photos, answer] = [tenPhotos(), mark()];
  const task = bridge.task([{ say: answer }]);
  const since = now();
  chat.tg.album(photos, { caption: task.text });
  await bridge.sees(chat, since, ({ text }) => text.includes(answer));
  const images = (await task.event('prompt')).blocks?.filter((block) => block.type === 'image') ?? [];
  if (!photos.every((photo, index) => photo.toString('base64') === images[index]?.data))
    throw new Error('The agent did not get the ten photos.');
}

async function photosOut(bridge: Bridge, chat: Chat) {
  const photos = tenPhotos();
  const task = bridge.task(
    photos.map((photo) => ({ image: { data: photo.toString('base64'), mimeType: 'image/png' } })),
  );
  chat.say(task.text);
  const isShown = (photo: Buffer) => chat.tg.view(OWNER).some(({ file }) => file?.bytes.equals(photo));
  await bridge.until('the ten photos in the chat', () => photos.every(isShown));
}

const JOBS = {
  'a new file of 8 MB': newFile,
  'three lines added to 8 MB, sent whole': changedFile,
  'ten large photos to the agent': photosIn,
  'ten large photos from the agent': photosOut,
};

export default async function* benchPeaks() {
  if (process.platform !== 'linux') return console.error('The peaks group needs Linux, and was skipped.');
  for (const [name, job] of Object.entries(JOBS)) {
    const chat = await telegram();
    await using bridge = await startBridge([chat]);
    const runnerPeak = () => peakMiB(bridge.status('agent-runner')?.pid);
    await exchange(bridge, chat);
    const beside = { value: runnerPeak(), what: 'after a small task' };
    await repeat(ROUNDS, () => job(bridge, chat).then(bridge.idle));
    yield { name: `The runner's peak memory: ${name}`, value: runnerPeak(), unit: 'MiB', beside, target: TARGET_MIB };
  }
}
