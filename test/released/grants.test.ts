// What commit ae59faf had allowed and spent goes on under today's code. That commit recorded the archive, in the way
// that goes-on.test.ts describes. It has a timed grant in shop, an hour's grant for `npm test` and a cost of $30 in
// blog, an open card in api, and consent in site.
import { afterAll, afterEach, beforeAll, it } from 'vitest';
import { shell } from '../support/fakes/agent.ts';
import { upgrade } from './upgrade.ts';

let bridge;
beforeAll(async () => {
  bridge = await upgrade('ae59faf/grants', { workspaces: ['shop', 'blog', 'api', 'site'] });
  bridge.home.writePreset({ id: 'bold', acp: { ...bridge.agent.preset.acp, asksPermission: false } });
});
afterEach(() => bridge.expectNoTrouble());
afterAll(() => bridge.close());

function writeBeside(card, text) {
  const operator = bridge.person({ thread: bridge.oldCard(card).thread });
  operator.say(text);
  return operator;
}

it('ends the timed grant, as any restart does, and says so', async () => {
  await bridge.sees('The timed grant in shop has ended, because Caraka restarted');
});

it("asks again for what the hour's grant covered, and counts only what the session has cost since", async () => {
  const usage = { used: 1, size: 2, cost: { amount: 42, currency: 'USD' } };
  const task = bridge.agent.script([{ ask: shell('npm test') }, { usage }, { say: 'Tested again.' }]);
  const operator = writeBeside('grant', task.prompt);
  operator.tap(await operator.card('npm test'), 'Allow');
  await operator.sees('Tested again.');
  operator.say('/usage');
  await operator.sees('$42.00 of $100.00');
});

it('closes the open card, whose agent is gone, and retries its task', async () => {
  const { thread } = bridge.oldCard('permission');
  const isRetryCard = (message) => message.thread === thread && message.buttons[0]?.text === 'Retry';
  const operator = bridge.person({ thread });
  operator.tap(await bridge.until('Retry', () => bridge.tg.view().find(isRetryCard)), 'Retry');
  operator.tap(await operator.card('Run this command?'), 'Allow');
  await operator.sees('Built.');
});

it('keeps the consent, until it is ended in /grants', async () => {
  const operator = writeBeside('consent', 'publish it again');
  await operator.sees('Noted.');
  operator.say('/grants');
  operator.tap(await operator.card('bold runs without approval'), 'End 1');
  await operator.sees('Ended in site');
  operator.say('and once more');
  operator.tap(await operator.card('can act without approval'), 'Reject');
  await operator.sees('Nothing was run');
});
