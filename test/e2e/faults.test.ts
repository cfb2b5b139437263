// Whatever goes wrong with one task, its workspace does not stay blocked.
import { afterAll, beforeAll, it } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { shell } from '../support/fakes/agent.ts';
import { OWNER, ROOM } from '../support/fakes/telegram.ts';

let bridge;
beforeAll(async () => {
  bridge = await startBridge({ topics: false });
});
afterAll(() => bridge.close());

it.each([
  ['a request', { ask: shell('rm a') }, 'INSERT ON choices'],
  ['a question', { question: { text: 'Which?', options: ['a'] } }, 'INSERT ON choices'],
  ['the end of a turn', { say: 'Lost.' }, "UPDATE ON runs WHEN NEW.state = 'done'"],
])('stops a task and says so when the handler of %s throws', async (_what, step, when) => {
  const { owner, alter } = bridge;
  alter(`CREATE TRIGGER fault BEFORE ${when} BEGIN SELECT RAISE(ABORT, 'a bug'); END`);
  owner.say(bridge.agent.script([step]).prompt);
  await owner.sees('went wrong inside Caraka').finally(() => alter('DROP TRIGGER fault'));
  await owner.sees('Stopped');
  owner.say('the next task');
  await owner.sees('Noted.');
});

it("lets the operator stop another chat's task whose download hangs", async () => {
  const { owner, tg } = bridge;
  const member = bridge.person({ from: OWNER, chat: ROOM });
  tg.intercept(({ method }) => method === 'download' && new Promise(() => {}));
  tg.document('big.log', 'text', { chat: ROOM, caption: `@${tg.bot.username} read this` });
  owner.say('behind it');
  await owner.sees('number 2');
  owner.say('/stop');
  await member.sees('Stopped');
  await owner.sees('Noted.');
});
