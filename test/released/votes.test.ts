// Cards from before deliveries and votes. 1.0.0/codes.tar.gz has one that is open on WhatsApp by Baileys, where a card
// is answered with a code. It was recorded in the way that goes-on.test.ts describes, which taps the old buttons.
import { expect, it, onTestFinished } from 'vitest';
import { commandIn } from '../cli/command.ts';
import { startBridgeOn } from '../conformance/driver.ts';
import { baileysPlatform } from '../conformance/drivers/whatsapp.ts';
import { createClock } from '../support/clock.ts';
import { OWNER } from '../support/fakes/telegram.ts';
import { MINUTE, outsideOf, unpack, upgrade } from './upgrade.ts';

it('decides an open card by its old code', async () => {
  const { stoppedAt, cards } = outsideOf('1.0.0/codes');
  const clock = createClock(stoppedAt + 2 * MINUTE - Date.now());
  onTestFinished(clock.remove);
  const prepare = (home) => unpack('1.0.0/codes', home);
  const options = { config: { timeZone: 'UTC' }, env: clock.env, prepare };
  const bridge = await startBridgeOn({ whatsapp: await baileysPlatform() }, options);
  onTestFinished(bridge.close);

  await bridge.users.whatsapp.choose(cards.schedule, 'Schedule');
  await bridge.until('the schedule', () => bridge.audit('schedule.added')[0]);
  expect(bridge.db().prepare('SELECT channel FROM votes').pluck().all()).toEqual(['channel-whatsapp']);
});

it.each([
  ['1.0.0/cards', ['shop', 'blog', 'api', 'docs', 'site', 'app']],
  ['ae59faf/grants', ['shop', 'blog', 'api', 'site']],
])('gives each decided card of %s its delivery and its vote', async (name, workspaces) => {
  const bridge = await upgrade(name, { workspaces });
  onTestFinished(bridge.close);
  const decisions = bridge.audit('choice.decided');
  expect(decisions).not.toEqual([]);
  for (const { id, detail } of decisions) {
    const { choice, outcome } = JSON.parse(detail);
    const storedVotes = bridge.db().prepare('SELECT voter, value FROM votes WHERE choice = ?').all(choice);
    expect(storedVotes).toEqual([{ voter: `${OWNER}`, value: outcome }]);
    const { stdout } = await commandIn(bridge.env)('audit', 'receipt', `${id}`, '--json');
    expect(JSON.parse(stdout)).toMatchObject({
      deliveries: [{ to: `telegram:${OWNER}`, why: 'own' }],
      votes: [{ by: `telegram:${OWNER}`, value: outcome }],
      faults: [],
    });
  }
});
