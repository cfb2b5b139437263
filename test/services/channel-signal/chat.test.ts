// Signal on a number of Caraka's own.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it } from 'vitest';
import { filesHolding } from '../../cli/fixture.ts';
import { repliesIn } from '../../conformance/drivers/codes.ts';
import { shell } from '../../support/fakes/agent.ts';
import { MENTION } from '../../support/fakes/signal/phones.ts';
import { BOT, COLLEAGUE, GROUP, numberOf, OWNER, STRANGER } from '../../support/fakes/signal/world.ts';
import { startRig } from './rig.ts';

const { bridge, fake, user, send, sees, holding, roundTrip } = await startRig({
  workspaces: [{ slug: 'shop', files: { 'laporan é.bin': '\0binary', 'note.ogg': '\0OggS' } }],
});
const downloads = join(bridge.home.secrets, 'signal', 'attachments');
const receivedCount = () => bridge.audit('message.received').length;
afterEach(() => bridge.settled());

it('styles an answer by ranges, and leaves its text as it is', async () => {
  send([{ say: '🎉 **Done** with `a_b` and 2*3*4, ~~not~~ *this*' }]);
  const { text, styles } = await sees('Done with');
  expect(text).toContain('🎉 Done with a_b and 2*3*4, not this');
  expect(styles.slice(-4)).toEqual([
    { style: 'BOLD', text: 'Done' },
    { style: 'MONOSPACE', text: 'a_b' },
    { style: 'STRIKETHROUGH', text: 'not' },
    { style: 'ITALIC', text: 'this' },
  ]);
});

it('passes on the whole of a long message, which Signal sends as an attachment', async () => {
  const before = `${'Sebuah baris yang panjang é. '.repeat(200)}THE END `;
  const { text } = await send([], { before }).event('prompt');
  expect(text).toContain(before);
  expect(text).not.toContain(bridge.home.inbox);
});

it('gives the agent what a reply quotes, with the quoted files', async () => {
  const first = send([], { before: 'Look at this. ', files: [{ name: 'a.log', mime: 'text/plain', content: 'LOG' }] });
  await first.event('end');
  await bridge.settled();
  const reply = send([{ wait: true }], { quote: first.message });
  expect((await reply.event('prompt')).text).toMatch(/Look at this\./);
  expect((await reply.event('prompt')).text).toContain('.log');
  reply.release();
});

it('says so when a file is no longer there, and runs nothing', async () => {
  const files = [{ name: 'lost.txt', mime: 'text/plain', content: 'x' }];
  const task = send([], { files, extra: { attachments: [{ id: '../data/accounts.json', filename: 'lost.txt' }] } });
  await sees('lost.txt did not arrive from Signal');
  expect(task.events('prompt')).toEqual([]);
});

it('sends files under their own names, and keeps no copy', async () => {
  for (const name of ['laporan é.bin', 'note.ogg']) {
    fake.say(`/file ${name}`);
    await bridge.until(name, () => fake.view().some(({ file }) => file?.name === name));
  }
  await bridge.settled();
  expect(fake.view().flatMap(({ file }) => (file ? `${file.bytes}` : []))).toEqual(['\0binary', '\0OggS']);
  expect(readdirSync(join(bridge.home.channels, 'signal', 'uploads'))).toEqual([]);
});

it('runs a queued task with the text of its last edit', async () => {
  const running = send([{ wait: true }]);
  await running.event('wait');
  const queued = send([]);
  await user.sees('Queued');
  const [second, third] = [bridge.agent.script([]), bridge.agent.script([])];
  fake.say(third.prompt, { edits: fake.say(second.prompt, { edits: queued.message }) });
  await bridge.until('both edits', () => bridge.audit('run.edited').length === 2);
  running.release();
  await third.event('end');
  expect([...queued.events('prompt'), ...second.events('prompt')]).toEqual([]);
});

it('rewrites a decided card in place', async () => {
  send([{ ask: shell('npm run tidy') }]);
  const card = await user.card('npm run tidy');
  await user.choose(card, 'Allow');
  await bridge.until('the code to go', () => !repliesIn(holding('npm run tidy')[0].text).length);
  expect(holding('npm run tidy')[0]).toMatchObject({ id: card.id, revisions: [Number(card.id), expect.any(Number)] });
});

it('ignores receipts, typing and reactions, and says what it cannot take', async () => {
  const countBefore = receivedCount();
  fake.send(OWNER, { typingMessage: { action: 'STARTED', timestamp: 1 } });
  fake.send(OWNER, { receiptMessage: { when: 1, isDelivery: true, isRead: false, isViewed: false, timestamps: [1] } });
  fake.say('', { extra: { reaction: { emoji: '👍', targetSentTimestamp: 1, isRemove: false } } });
  fake.say('', { extra: { sticker: { packId: 'ab', stickerId: 1 } } });
  await sees('sticker');
  expect(receivedCount()).toBe(countBefore + 1);
});

it('takes from a group only what is addressed to it', async () => {
  const countBefore = receivedCount();
  const inGroup = { group: GROUP, from: COLLEAGUE };
  for (const text of ['Lunch at noon?', 'no idea', '/usr/bin is full', '@ayu are you in?']) fake.say(text, inGroup);
  fake.say(`${MENTION} are you there?`, { ...inGroup, mentions: [OWNER] });
  const steps = [{ ask: shell('npm run docs') }, { say: 'For the group.' }];
  const task = send(steps, { ...inGroup, before: `${MENTION} ask ${MENTION} `, mentions: [BOT, OWNER] });
  expect((await task.event('prompt')).text).toContain(`ask @${numberOf(OWNER)} `);
  expect(receivedCount()).toBe(countBefore + 1);

  const findCard = () => fake.shown.find(({ text }) => text.includes('npm run docs') && repliesIn(text).length);
  const card = await bridge.until('the card', findCard);
  fake.say(repliesIn(card.text)[0][0], card.to === GROUP ? inGroup : { from: card.to });
  const answer = await sees('For the group.', GROUP);
  await bridge.settled();
  await send([], { ...inGroup, quote: answer }).event('prompt');
});

it("deletes a stranger's files, and leaves no message in signal-cli's output", async () => {
  const files = [{ name: 'big.zip', mime: 'application/zip', content: 'FROM A STRANGER' }];
  const sealed = fake.say('A private word', { from: STRANGER, files });
  await roundTrip();
  expect(existsSync(join(downloads, Object.keys(sealed.files)[0]))).toBe(false);
  const output = () => readFileSync(join(bridge.home.secrets, 'signal', 'output.jsonl'), 'utf8');
  await bridge.until('the output to be blank', () => !output().trim());
  expect(filesHolding(bridge.home.root, 'A private word')).toEqual([]);
});
