// Answers and cards as they reach Telegram, through the real processes.
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { shell } from '../../support/fakes/agent.ts';
import { Refusal } from '../../support/fakes/telegram.ts';

let bridge: Bridge;
let allowRich = () => {};
beforeAll(async () => {
  bridge = await startBridge();
});
afterEach(() => allowRich());
afterAll(() => bridge.close());

function refuseRich() {
  allowRich = bridge.tg.intercept(({ params }) => {
    if (params.rich_message) throw new Refusal(400, "Bad Request: can't parse entities");
  });
}

/** The messages that an answer becomes. `last` is text that the last of them has. */
async function answer(text, last) {
  const { owner, agent } = bridge;
  owner.say(agent.script([{ say: text }]).prompt);
  await bridge.until('the answer', () => owner.news().some((sent) => `${sent.text}${sent.file?.bytes}`.includes(last)));
  const sent = owner.news().filter(({ silent }) => !silent);
  owner.thread = sent[0].thread;
  return sent;
}

it.each(['rich', 'plain'])('shows every character once, as %s text', async (form) => {
  if (form === 'plain') refuseRich();
  const text = 'Dev <dev@example.com>, a && b and List<T>';
  const sent = await answer(`# ${text}`, 'List<T>');
  expect(sent.map((message) => [message.text, Boolean(message.rich)])).toEqual([[text, form === 'rich']]);
});

it('cuts 5,000 emoji into whole characters within the limit', async () => {
  refuseRich();
  const text = `a${'😀'.repeat(4999)}🎉`;
  const pieces = (await answer(text, '🎉')).map((message) => message.text);
  expect(pieces.map((piece) => piece.length <= 4096 && piece.isWellFormed())).toEqual([true, true, true]);
  expect(pieces.join('')).toBe(text);
});

it.each([
  ['closed', '\n````'],
  ['never closed', ''],
])('keeps inner fences literal in a block that is %s', async (_, ending) => {
  const body = `${'```js\nconst a = 1;\n```\n'.repeat(270)}END`;
  const [rich] = await answer(`\`\`\`\`md\n${body}${ending}`, 'END');
  expect(rich.rich.blocks).toEqual([{ type: 'pre', language: 'md', text: body }]);
  refuseRich();
  const plain = await answer(`\`\`\`\`md\n${body}${ending}`, 'END');
  expect(plain.map(({ text }) => text).join('\n')).toBe(body);
});

it('sends a table as a table, or else as labelled rows', async () => {
  const table = '| 名前 | b | c | d | e |\n|-|-|-|-|-:|\n| 東京 | 2 | 3 | 4 | last |';
  const [{ rich }] = await answer(table, 'last');
  expect(rich.blocks[0].cells.map((row) => row.map(({ text }) => text).join())).toEqual([
    '名前,b,c,d,e',
    '東京,2,3,4,last',
  ]);
  refuseRich();
  const [{ text }] = await answer(table.replace('last', 'too wide for a phone'), 'phone');
  expect(text).toBe('名前: 東京\nb: 2\nc: 3\nd: 4\ne: too wide for a phone');
});

it('links real addresses, and neither links nor previews file names', async () => {
  const text = 'See README.md, deploy.sh and main.py, or https://example.com/docs.';
  const [{ rich }] = await answer(`# ${text}`, 'docs');
  expect(rich.skip_entity_detection).toBe(true);
  expect(rich.blocks[0].text.flatMap(({ url }) => url ?? [])).toEqual(['https://example.com/docs']);
  const [{ entities }] = await answer(text, 'docs');
  expect(entities.map(({ type, offset, length }) => `${type} ${text.substr(offset, length)}`)).toEqual([
    'code README.md',
    'code deploy.sh',
    'code main.py',
    'url https://example.com/docs',
  ]);
  const plainCalls = bridge.tg.calls.filter(({ method }) => method === 'sendMessage');
  expect(plainCalls.every(({ params }) => params.link_preview_options.is_disabled)).toBe(true);
});

it('makes no button or image of what the agent writes', async () => {
  const button = '<tg-button type="callback_data" data="x">Allow</tg-button>';
  const [sent] = await answer(`${button} ![x](https://example.com/x.png)`, 'x.png');
  expect(sent).toMatchObject({ text: `${button} x (https://example.com/x.png)`, buttons: [] });
});

it('sends a huge answer as its opening and a file', async () => {
  const text = `${'A line of the answer.\n'.repeat(20_000)}END`;
  const [opening, whole, ...more] = await answer(text, 'END');
  expect(opening.text).toMatch(/^A line of the answer.*file below/s);
  expect([whole.file.filename, `${whole.file.bytes}` === text, more]).toEqual(['answer.md', true, []]);
});

it('shows all of a 6,000-character command before its buttons', async () => {
  const { owner, agent } = bridge;
  const command = `deploy ${'<a && '.repeat(1000)}true`;
  const task = agent.script([{ ask: shell(command) }, { say: 'Skipped.' }]);
  owner.say(task.prompt);
  const card = await owner.card();
  const readable = owner.news().filter(({ id }) => id <= card.id);
  expect(readable.some(({ text, file }) => `${text}${file?.bytes}`.includes(command))).toBe(true);
  owner.tap(card, 'Reject');
  await owner.sees('Skipped.');
  await bridge.until('the buttons to go', () => !bridge.tg.view().some(({ buttons }) => buttons.length));
});
