// The daily cost limit through the real processes. Its rules are in test/services/gateway/budget.test.ts.
import { afterEach, beforeEach, expect, it, onTestFinished } from 'vitest';
import { runDashboard, signIn } from '../services/dashboard/rig.ts';
import { startBridge } from '../support/bridge.ts';
import { OWNER, ROOM } from '../support/fakes/telegram.ts';

const COLLEAGUE = 1002;

/** A time zone in which it is about noon, so that no day ends during a test. */
const hoursAhead = 12 - new Date().getUTCHours();
const timeZone = `Etc/GMT${hoursAhead > 0 ? '-' : '+'}${Math.abs(hoursAhead)}`;

let bridge;
beforeEach(async () => {
  bridge = await startBridge({ config: { timeZone, telegram: { allowFrom: [`${OWNER}`, `${COLLEAGUE}`] } } });
});
afterEach(() => bridge.close());

const total = (amount) => ({ usage: { used: 1, size: 2, cost: { amount, currency: 'USD' } } });
const spent = () => bridge.db().prepare('SELECT total(amount) FROM spending').pluck().get();

it('pauses a turn that reports $1,200, shows that everywhere, and goes on after a restart and a tap', async () => {
  const { owner, agent, tg } = bridge;
  owner.say(agent.script([{ once: [total(1200), { wait: true }] }, { say: 'Finished.' }]).prompt);
  const card = await owner.card('$1200.00 of $100.00');
  await owner.sees('limit paused this task');
  await bridge.until('the topic to show the pause', () => tg.topics().some(({ name }) => name.startsWith('⏸')));

  const dashboard = await runDashboard(bridge.env);
  onTestFinished(async () => {
    await dashboard.stop();
  });
  const overview = await (await signIn(dashboard.link)).text('');
  expect(overview).toMatch(/\$1200\.00.*limit is \$100\.00\. All work is paused.*badge warn">Paused/s);

  await bridge.restart();
  owner.tap(card, 'Allow $100.00 more');
  await owner.sees('Finished.');
  expect(spent()).toBe(1200);
});

it('counts a turn that crashes, and a cost that comes between turns', async () => {
  const { owner, agent } = bridge;
  owner.say(agent.script([total(3), total(3), total(-1), { crash: true }]).prompt);
  await owner.card('interrupted');
  expect(spent()).toBe(3);
  owner.say(agent.script([total(2), { say: 'Done.' }, { after: [total(6)] }]).prompt);
  await bridge.until('the late cost', () => spent() === 9);
});

it('takes up waiting tasks when it starts with a higher limit', async () => {
  const { owner, agent } = bridge;
  owner.say(agent.script([total(100), { say: 'First done.' }]).prompt);
  await owner.sees('First done.');
  owner.say(agent.script([{ say: 'Second done.' }]).prompt);
  await owner.card('limit reached');
  bridge.configure({ limits: { dailyCost: 500 } });
  await bridge.restart();
  await owner.sees('Second done.');
});

it('lets an operator whose direct chat is closed to the bot allow more from a group', async () => {
  const { agent, tg } = bridge;
  tg.setChat(OWNER, { blocked: true });
  const [colleague, operator] = [COLLEAGUE, OWNER].map((from) => bridge.person({ from, chat: ROOM }));
  const task = agent.script([{ once: [total(150), { wait: true }] }, { say: 'Finished.' }]);
  colleague.say(`@${tg.bot.username} ${task.prompt}`);
  await colleague.sees('when the operator allows more with /usage');
  operator.say(`/usage@${tg.bot.username}`);
  operator.tap(await operator.card('Daily cost limit reached'), 'Allow');
  await colleague.sees('Finished.');
});
