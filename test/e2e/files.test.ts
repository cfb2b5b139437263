import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { edit, shell } from '../support/fakes/agent.ts';

let bridge;
let owner;
beforeEach(async () => {
  // The "recordings" are text, so cat stands in for a transcriber.
  bridge = await startBridge({ config: { voice: { command: ['cat', '{file}'] } } });
  owner = bridge.owner;
});
afterEach(() => bridge.close());

const fileWith = (content) =>
  bridge.until(`a file with ${content}`, () => owner.news().find(({ file }) => file?.bytes.includes(content)));
const uploads = () => bridge.tg.calls.filter(({ method }) => method === 'sendDocument');

it('ends a turn that changed something with evidence from git, and sends the diff on request', async () => {
  const task = bridge.agent.script([
    { ask: edit('notes.txt', 'one\ntwo\n'), write: true },
    { ask: shell('npm test'), fails: true },
    { usage: { used: 1, size: 2, cost: { amount: 0.25, currency: 'USD' } } },
    { say: 'I changed nothing and all tests pass.' },
  ]);
  owner.say(task.prompt);
  owner.tap(await owner.card('+two'), 'Allow');
  owner.tap(await owner.card('npm test'), 'Allow');
  await owner.sees(/1 file changed, \+2 −0 · 1 command failed · \d+ s · \$0\.25/);
  owner.say('/diff');
  await owner.sees('+two');
  expect(uploads()).toEqual([]);
  writeFileSync(join(bridge.workspaces[0].path, 'long.txt'), 'A long line.\n'.repeat(200));
  owner.say('/diff');
  await fileWith('+two');
});

it('only offers a file that an answer names, and sends it through the same gate as /file', async () => {
  writeFileSync(join(bridge.workspaces[0].path, 'notes.txt'), 'one\ntwo\n');
  writeFileSync(join(bridge.workspaces[0].path, '.env'), 'A=hidden\n');
  owner.say(bridge.agent.script([{ say: 'Here.\nMEDIA:notes.txt\nMEDIA:.env\n' }]).prompt);
  const [notes, env] = [await owner.card('notes.txt'), await owner.card('.env')];
  expect(uploads()).toEqual([]);
  owner.tap(env, 'Send');
  await owner.sees(/credential/);
  owner.tap(notes, 'Send');
  await fileWith('one\ntwo');
  owner.say(`/file ${bridge.home.config}`);
  await owner.sees(/inside the workspace/);
  expect(uploads()).toHaveLength(1);
});

it('shows what it heard in a voice note, and runs that in its turn', async () => {
  owner.say('hello');
  await owner.sees('Noted.');
  const before = bridge.agent.events('prompt').length;
  bridge.tg.voice('rename the *button*', { thread: owner.thread });
  bridge.tg.say('and then this', { thread: owner.thread });
  await owner.sees('🎙 rename the *button*');
  await bridge.agent.event('prompt', before + 1);
  expect(
    bridge.agent
      .events('prompt')
      .slice(before)
      .map(({ text }) => text),
  ).toEqual(['rename the *button*', 'and then this']);
  expect(bridge.db().prepare('SELECT title FROM runs').pluck().all()).toContain('rename the *button*');
});

it('hands a document to the agent from outside the repository', async () => {
  const task = bridge.agent.script([{ say: 'Got it.' }]);
  bridge.tg.document('../../report.csv', 'a,b\n', { caption: task.prompt, thread: owner.thread });
  const [path] = /\/\S+report\.csv/.exec((await task.event('prompt')).text);
  expect(path.startsWith(bridge.home.root)).toBe(true);
  expect(readFileSync(path, 'utf8')).toBe('a,b\n');
});
