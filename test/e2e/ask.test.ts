// /ask and /plan, through the real processes.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { edit, read, shell } from '../support/fakes/agent.ts';

async function start({ acp, ...options } = {}) {
  const bridge = await startBridge({ workspaces: [{ slug: 'shop', files: { 'cart.js': 'total()\n' } }], ...options });
  onTestFinished(() => bridge.close());
  if (acp) bridge.home.writePreset({ ...bridge.agent.preset, acp: { ...bridge.agent.preset.acp, ...acp } });
  return bridge;
}

it.each([
  ['with topics', true],
  ['without topics', false],
])('answers beside a running task, in a chat %s, and leaves that task whole', async (_, topics) => {
  const bridge = await start({ topics });
  const { owner, agent } = bridge;
  const task = agent.script([{ ask: edit('note.txt', 'one'), write: true }, { wait: true }, { say: 'Task over.' }]);
  owner.say(`Write the note ${task.prompt}`);
  const card = await owner.card('note.txt');
  owner.tap(card, 'Allow');
  await task.event('wait');

  const question = agent.script([
    { ask: read('cart.js') },
    { ask: edit('other.txt', 'two'), write: true },
    { ask: shell('npm test') },
    { say: 'It adds up.' },
  ]);
  owner.say(`/ask What does the cart do? ${question.prompt}`);
  expect((await owner.sees('It adds up.')).thread).toBe(card.thread);
  await owner.sees('this task only reads');
  expect(question.events('outcome').map(({ outcome }) => outcome)).toEqual([
    'allow_once',
    'reject_once',
    'reject_once',
  ]);
  const [taskPrompt, questionPrompt] = [await task.event('prompt'), await question.event('prompt')];
  expect(questionPrompt.sessionId).not.toBe(taskPrompt.sessionId);
  expect(questionPrompt.text).toMatch(/read-only.*working in this folder right now, on: "Write the note/s);
  expect((await agent.event('close')).sessionId).toBe(questionPrompt.sessionId);

  task.release();
  await owner.sees('1 file changed');
  const followUp = agent.script([{ say: 'Followed.' }]);
  owner.say(followUp.prompt);
  expect((await followUp.event('prompt')).sessionId).toBe(taskPrompt.sessionId);
  await owner.sees('Followed.');

  const note = join(bridge.workspaces[0].path, 'note.txt');
  expect(readFileSync(note, 'utf8')).toBe('one');
  owner.say('/undo');
  owner.tap(await owner.card('note.txt'), 'Undo');
  await bridge.until('the undo', () => !existsSync(note));
  expect(agent.events('start')).toHaveLength(1);
});

it('asks in the session itself while that is idle, under no grant, and lets the next task write', async () => {
  const bridge = await start();
  const { owner, agent } = bridge;
  owner.say('/yolo 10m');
  owner.tap(await owner.card(), /^(?!.*Reject)/);
  await bridge.settled();
  const question = agent.script([{ ask: edit('a.txt', 'a') }, { wait: true }, { say: 'Answered.' }]);
  owner.say(`/ask ${question.prompt}`);
  await question.event('wait');
  await owner.sees('this task only reads');

  const task = agent.script([{ ask: edit('a.txt', 'a') }, { say: 'Built.' }]);
  owner.say(task.prompt);
  await bridge.until('the task to be queued', () => bridge.audit('run.queued').length === 2);
  expect(bridge.audit('run.started')).toHaveLength(1);
  question.release();
  await owner.sees('Built.');
  expect([question, task].map(({ events }) => events('outcome')[0].outcome)).toEqual(['reject_once', 'allow_once']);
  expect((await task.event('prompt')).sessionId).toBe((await question.event('prompt')).sessionId);
});

it('lets a task start beside an /ask that runs in another session', async () => {
  const bridge = await start();
  const question = bridge.agent.script([{ wait: true }, { say: 'Answered.' }]);
  bridge.person().say(`/ask ${question.prompt}`);
  await question.event('wait');
  bridge.owner.say(bridge.agent.script([{ say: 'Built.' }]).prompt);
  await bridge.owner.sees('Built.');
  question.release();
  await bridge.owner.sees('Answered.');
});

it('waits for the task, and says so, where the agent has one session at a time', async () => {
  const bridge = await start({ acp: { oneSession: true } });
  const task = bridge.agent.script([{ wait: true }, { say: 'Task over.' }]);
  bridge.person().say(task.prompt);
  await task.event('wait');
  bridge.owner.say(`/ask ${bridge.agent.script([{ say: 'Answered.' }]).prompt}`);
  await bridge.owner.progress('cannot do two things at once');
  task.release();
  await bridge.owner.sees('Task over.');
  await bridge.owner.sees('Answered.');
});

it('starts /plan in plan mode, and only when its turn has come', async () => {
  const bridge = await start({ acp: { modes: ['default', 'plan'] }, agent: { modes: ['default', 'plan'] } });
  const { owner, agent } = bridge;
  const first = agent.script([{ ask: shell('rm a') }]);
  owner.say(first.prompt);
  const card = await owner.card('rm a');
  const [second, planned] = [agent.script([{ say: 'Second.' }]), agent.script([{ plan: 'Add a coupon field.' }])];
  owner.say(second.prompt);
  owner.say(`/plan Add coupons ${planned.prompt}`);
  await bridge.until('both to be queued', () => bridge.audit('run.queued').length === 3);
  owner.tap(card, 'Allow');
  await owner.card('Add a coupon field.');
  const planSwitch = agent.events('mode').find(({ value }) => value === 'plan');
  expect(planSwitch.t).toBeGreaterThan((await second.event('end')).t);
  expect(planSwitch.t).toBeLessThan((await planned.event('prompt')).t);
});

it('gets a read-only plan from an agent that has no plan mode', async () => {
  const { owner, agent } = await start();
  const planned = agent.script([{ ask: edit('a.txt', 'a') }, { say: 'First the field.' }]);
  owner.say(`/plan Add coupons ${planned.prompt}`);
  await owner.sees('First the field.');
  expect((await planned.event('prompt')).text).toContain('Make a plan');
  expect((await planned.event('outcome')).outcome).toBe('reject_once');
});

it("takes /ask as a photo's caption, and /clear as /new", async () => {
  const { owner, agent, tg } = await start({ topics: false });
  const question = agent.script([{ say: 'A cart.' }]);
  tg.photo(Buffer.from('not really a picture'), { caption: `/ask What is this? ${question.prompt}` });
  await owner.sees('A cart.');
  const prompt = await question.event('prompt');
  expect(prompt.text).toMatch(/read-only.*\nWhat is this\?/s);
  expect(prompt.blocks.length).toBeGreaterThan(1);

  owner.say('/clear');
  await owner.sees('New session');
  const task = agent.script([]);
  owner.say(task.prompt);
  expect((await task.event('prompt')).sessionId).not.toBe(prompt.sessionId);
});
