// Each test holds back one thing at Telegram for as long as it takes, and sees that another does not wait for it.
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { shell } from '../support/fakes/agent.ts';
import { posts, showsProgress } from '../support/fakes/telegram.ts';

let bridge;
beforeAll(async () => {
  bridge = await startBridge({ workspaces: ['shop', 'blog'] });
});
beforeEach(() => bridge.settled());
afterAll(() => bridge.close());

function holdBack(matches) {
  const held = [];
  const undo = bridge.tg.intercept((call) => matches(call) && new Promise((release) => held.push(release)));
  function letGo() {
    undo();
    for (const release of held) release();
  }
  onTestFinished(letGo);
  return { letGo, reached: () => bridge.until('a call to hold back', () => held.length), count: () => held.length };
}

it('prompts the agent while its topic is still being made', async () => {
  const topic = holdBack(({ method }) => method === 'createForumTopic');
  const person = bridge.person();
  const task = bridge.agent.script([{ say: 'Early.' }]);
  person.say(`@shop ${task.prompt}`);
  await task.event('end');
  await topic.reached();
  topic.letGo();
  expect((await person.sees('Early.')).thread).toBeDefined();
  expect(topic.count()).toBe(1);
});

it('carries a card, its tap and the answer past previews, renames and toasts that hang', async () => {
  const extras = holdBack(
    (call) => showsProgress(call) || /ChatAction|editForumTopic|answerCallbackQuery/.test(call.method),
  );
  const person = bridge.person();
  const task = bridge.agent.script([{ say: 'Looking. ' }, { wait: true }, { ask: shell('rm a') }, { say: 'Past.' }]);
  person.say(`@shop ${task.prompt}`);
  await extras.reached();
  task.release();
  person.tap(await person.card('rm a'), 'Allow');
  await person.sees('Past.');
  expect(task.events('outcome')).toMatchObject([{ outcome: 'allow_once' }]);
});

it('answers in one conversation while a message of another hangs', async () => {
  const stuck = holdBack(posts('Stuck.'));
  const [first, second] = [bridge.person(), bridge.person()];
  first.say(`@shop ${bridge.agent.script([{ say: 'Stuck.' }]).prompt}`);
  await stuck.reached();
  second.say(`@blog ${bridge.agent.script([{ say: 'Free.' }]).prompt}`);
  await second.sees('Free.');
  expect(stuck.count()).toBe(1);
});

it('holds no short message back to see whether more follows', async () => {
  const lastHeld = bridge.db().prepare("SELECT seq FROM sqlite_sequence WHERE name = 'pendingMessages'").pluck();
  async function isHeldBack(padding) {
    const [before, task] = [lastHeld.get(), bridge.agent.script([])];
    bridge.person().say(`@shop ${task.prompt} ${padding}`);
    await task.event('end');
    return lastHeld.get() !== before;
  }
  expect(await isHeldBack('short')).toBe(false);
  // A message that may be the first piece of a paste is held back, which shows that this test can see it.
  expect(await isHeldBack('word '.repeat(800))).toBe(true);
});
