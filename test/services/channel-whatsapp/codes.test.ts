import { afterEach, expect, it } from 'vitest';
import { sha256 } from '../../../shared/base/ids.ts';
import { filesHolding } from '../../cli/fixture.ts';
import { repliesIn } from '../../conformance/drivers/codes.ts';
import { baileysPlatform } from '../../conformance/drivers/whatsapp.ts';
import { shell } from '../../support/fakes/agent.ts';
import { startRig } from './rig.ts';

const platform = await baileysPlatform();
const { fake } = platform;
const { bridge, user, send, settled } = await startRig(platform);
afterEach(settled);

async function openCard(command: string) {
  const task = await send({ ask: shell(command) });
  const card = await user.card(command);
  return { task, card, code: repliesIn(card.text)[0][0].slice(-4) };
}
function everythingKept() {
  const tables = bridge.db().prepare("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage").pluck().all();
  const cells = tables.flatMap((table) => bridge.db().prepare(`SELECT * FROM "${table}"`).raw().all().flat());
  return [...cells.filter((cell) => typeof cell === 'string'), bridge.logs()].join('\n');
}
const wordsIn = (text: string) => new Set(text.toUpperCase().match(/[\w-]+/g));
const prompts = () => bridge.agent.events().flatMap(({ text }) => text ?? []);

it('takes a code in any letter case, once, and never passes such a message on', async () => {
  const { task, code } = await openCard('npm run one');
  expect(code).toMatch(/^[A-HJ-NP-Z2-9]{4}$/);
  await user.say(`9 ${code}`);
  await user.sees('no such option');
  await user.say(` \`Ok ${code.toLowerCase()}\` `);
  expect((await task.event('outcome')).outcome).toBe('allow_once');
  await settled();
  await user.say(`ok ${code.toLowerCase()}`);
  await user.sees('none is open');
  expect(prompts()).toHaveLength(1);
  expect(fake.view().filter(({ text }) => text.includes(code))).toEqual([]);
});

it('passes on words that only look like an answer, while no card is open', async () => {
  await user.say('No idea');
  await bridge.until('the prompt', () => prompts().some((text) => text.includes('No idea')));
  await settled();
});

it('takes no code from a forward or an edit', async () => {
  const { task, code } = await openCard('npm run two');
  const conversation = `ok ${code}`;
  fake.write({ extendedTextMessage: { text: conversation, contextInfo: { isForwarded: true } } });
  fake.write({ protocolMessage: { type: 14, key: { id: 'earlier' }, editedMessage: { conversation } } });
  await bridge.until('both refusals', () => user.news().filter(({ text }) => /type yourself/.test(text)).length === 2);
  await user.say(`NO ${code}`);
  expect((await task.event('outcome')).outcome).toBe('reject_once');
});

it('keeps the code out of prompts, the database, the audit log and every file, even when the card is quoted', async () => {
  const known = wordsIn(everythingKept());
  const { card, code } = await openCard('npm run three');
  const { raw } = fake.view().find(({ id }) => id === card.id);
  const asking = bridge.agent.script([]);
  const contextInfo = { quotedMessage: { conversation: raw } };
  fake.write({ extendedTextMessage: { text: `${asking.prompt} is ${code} for me?`, contextInfo } });
  await user.say(`no ${code}`);
  const asked = await bridge.until('the question', () => prompts().find((text) => text.includes(asking.prompt)));
  await settled();
  expect(asked).toContain('is [code] for me?');
  expect(asked).toContain('npm run three');
  expect(asked).not.toContain(code);

  // Four characters turn up by chance among ids and ciphertext, or spell a word such as CHAT, but not a new word.
  const everything = everythingKept();
  expect([...wordsIn(everything)].filter((word) => !known.has(word))).not.toContain(code);
  for (const words of [`ok ${code}`, `no ${code}`]) {
    expect(filesHolding(bridge.home.root, words)).toEqual([]);
    expect(everything).not.toContain(sha256(words));
  }
  const cards = bridge.audit('message.sent').filter(({ detail }) => JSON.parse(detail).kind === 'card');
  expect(cards.map(({ detail }) => JSON.parse(detail).sha256)).toEqual([undefined, undefined, undefined]);
});

it('takes an answer that is sent again for no guess at the next card', async () => {
  const task = await send({ ask: shell('npm run first') }, { ask: shell('npm run second') });
  const [[firstAnswer]] = repliesIn((await user.card('npm run first')).text);
  await user.say(firstAnswer);
  const [[secondAnswer]] = repliesIn((await user.card('npm run second')).text);
  for (const words of [...Array(6).fill(firstAnswer), secondAnswer]) fake.say(words);
  expect((await task.event('outcome', 1)).outcome).toBe('allow_once');
});

it('closes the route for a session after five wrong codes, says so once, and opens it for the next', async () => {
  const { task, code } = await openCard('npm run four');
  for (const words of [...Array(7).fill('ok 0000'), `ok ${code}`]) fake.say(words);
  await bridge.until('three to be ignored', () => bridge.audit('code.ignored').length === 3);
  expect(task.events('outcome')).toEqual([]);
  fake.say('/stop');
  await settled();
  const told = (words: string) => fake.view().filter(({ text }) => text.includes(words)).length;
  expect([told('No open card has that code'), told('fifth wrong code')]).toEqual([4, 1]);

  fake.say('/new');
  const next = await openCard('npm run five');
  await user.say(`ok ${next.code}`);
  expect((await next.task.event('outcome')).outcome).toBe('allow_once');
});
