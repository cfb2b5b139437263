// How long messages and commands appear in Telegram's apps.
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { edit, read, shell } from '../support/fakes/agent.ts';

let bridge;
beforeAll(async () => {
  bridge = await startBridge();
});
beforeEach(() => bridge.settled());
afterAll(() => bridge.close());

const textsOf = ({ text, entities }, type) =>
  entities.filter((entity) => entity.type === type).map(({ offset, length }) => text.slice(offset, offset + length));

function send(...steps) {
  const person = bridge.person();
  person.say(bridge.agent.script(steps).prompt);
  return person;
}

it('folds the narration under the conclusion, and still offers a file that it names', async () => {
  const person = send(
    { say: '# Plan\nI will look.\n\nMEDIA: README.md' },
    { tool: read('README.md') },
    { say: 'All is well.' },
  );
  const answer = await person.sees('All is well.');
  expect([answer.text.startsWith('All is well.'), answer.rich]).toEqual([true, undefined]);
  expect(textsOf(answer, 'expandable_blockquote')).toEqual([expect.stringContaining('I will look.')]);
  await person.card('offers README.md');
});

it('folds the narration of a rich answer too', async () => {
  const answer = await send({ say: 'I will look.' }, { tool: read('README.md') }, { say: '# Result' }).sees('Result');
  expect(JSON.stringify(answer.rich)).toMatch(/"type":"details".*I will look/);
});

it("makes Caraka's commands tappable, the everyday ones first, but none in an answer", async () => {
  const person = bridge.person();
  person.say('/help');
  const commands = textsOf(await person.sees('Every day'), 'bot_command');
  expect(commands.slice(0, 3)).toEqual(['/status', '/new', '/stop']);
  expect(commands).toContain('/yolo');
  expect(textsOf(await send({ say: 'Now send /yolo or `/lock`.' }).sees('Now send'), 'bot_command')).toEqual([]);
});

it("shows a here-document once, under the agent's own reason", async () => {
  const command = "cat > notes.txt <<'EOF'\nfirst line\nsecond line\nEOF";
  const person = send({ ask: { ...shell(command), rawInput: { command, description: 'Save the **notes**' } } });
  const card = await person.card('notes.txt');
  expect(card.text.match(/first line/g)).toHaveLength(1);
  expect(card.text).toContain('The agent says: “Save the **notes**”');
  person.tap(card, 'Reject');
});

it('keeps the buttons of a long write near, and sends the whole of it first', async () => {
  const content = Array.from({ length: 220 }, (_, index) => `line ${index}`).join('\n');
  const person = send({ ask: edit('long.txt', content) });
  const card = await person.card('long.txt');
  expect(card.text.split('\n').length).toBeLessThan(35);
  expect(card.text).toContain('only the beginning');
  expect(`${person.news().find(({ file }) => file).file.bytes}`).toContain('+line 219');
  person.tap(card, 'Reject');
});

it('opens "allowed without a card" to the whole list', async () => {
  const person = bridge.person();
  person.say('/yolo 5');
  person.tap(await person.card(), 'Grant it');
  await person.sees('granted');
  const names = Array.from({ length: 30 }, (_, index) => `file${index}.txt`);
  const notice = await send(...names.map((name) => ({ ask: edit(name, 'x') }))).sees('30 allowed without a card');
  expect([notice.silent, textsOf(notice, 'expandable_blockquote')[0].match(/file\d+\.txt/g)]).toEqual([true, names]);
  person.say('/lock');
  await person.sees('Locked');
});
