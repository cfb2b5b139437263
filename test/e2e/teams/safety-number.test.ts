// A changed safety number, from the phone to its confirmation, through the real processes.
import { expect, it, onTestFinished } from 'vitest';
import { commandIn } from '../../cli/command.ts';
import { startBridgeOn } from '../../conformance/driver.ts';
import { signalPlatform } from '../../conformance/drivers/signal.ts';
import { telegramPlatform } from '../../conformance/drivers/telegram.ts';
import { shell } from '../../support/fakes/agent.ts';
import { OWNER } from '../../support/fakes/signal/world.ts';
import { OWNER as TELEGRAM_OWNER } from '../../support/fakes/telegram.ts';
import { outcomesOf } from './team.ts';

async function start(otherPlatforms = {}, config = {}) {
  const platform = await signalPlatform();
  const bridge = await startBridgeOn({ signal: platform, ...otherPlatforms }, { config });
  onTestFinished(bridge.close);
  const { fake } = platform;
  return {
    ...bridge,
    fake,
    /** What the phone with the newest key has been sent. */
    sentToNewKey: () => fake.view().flatMap(({ key, text }) => (key === fake.world.keyOf(OWNER) ? text : [])),
    refused: (count) => bridge.until(`${count} refusals`, () => bridge.audit('message.refused').length >= count),
  };
}

it("takes no code from an only operator's new key, across a restart, until the terminal confirms it", async () => {
  const { fake, agent, users, env, audit, restart, settled, until, refused, sentToNewKey } = await start();
  const phone = users.signal;
  const task = agent.script([{ ask: shell('rm -rf build') }]);
  await phone.say(task.prompt);
  const card = await phone.card('rm -rf build');
  const safetyNumber = fake.changeKey(OWNER);
  await phone.choose(card, card.options[0]);
  await phone.sees('run caraka people confirm');
  await refused(1);
  await until('the task to stop', () => audit('run.ended').length);
  expect(outcomesOf(task)).not.toContain('allow_once');

  await restart();
  const later = agent.script([{ say: 'Too early.' }]);
  await phone.say(later.prompt);
  await refused(2);
  expect(sentToNewKey()).toEqual([expect.stringContaining('Your safety number has changed')]);

  const people = (...words) => commandIn(env)('people', ...words);
  expect((await people()).stdout).toContain(`signal:${OWNER} has a new safety number`);
  expect((await commandIn(env)('doctor')).stdout).toContain(`signal:${OWNER} has a new safety number`);
  expect((await people('confirm')).stderr).toContain('--yes');
  const { stdout } = await people('confirm', OWNER, '--yes');
  expect(stdout.replace(/\s+/g, ' ')).toContain(safetyNumber.trim());
  await phone.sees('is confirmed');
  await phone.say(agent.script([{ say: 'Welcome back.' }]).prompt);
  await phone.sees('Welcome back.');
  await settled();
  expect(later.events('prompt')).toEqual([]);
  expect(audit('identity.confirmed')).toMatchObject([{ actor: 'terminal:local' }]);
});

it('keeps an answer from the new key until the same operator confirms it on another channel', async () => {
  const telegram = await telegramPlatform();
  telegram.tg.setChat(TELEGRAM_OWNER);
  const { fake, agent, users, audit, sentToNewKey, settled } = await start(
    { telegram },
    { people: [{ name: 'ayu', role: 'operator', signal: OWNER, telegram: `${TELEGRAM_OWNER}` }] },
  );
  let safetyNumber = '';
  // The key changes just as the answer is on its way.
  fake.intercept(({ params }) => {
    if (audit('run.ended').length && `${params.message}`.includes('The private answer.'))
      safetyNumber ||= fake.changeKey(OWNER);
  });
  await users.signal.say(agent.script([{ say: 'The private answer.' }]).prompt);
  const card = await users.telegram.card('ayu has a new safety number on Signal');
  expect(card.text.replace(/\s+/g, ' ')).toContain(safetyNumber.trim());
  await users.signal.sees('Your safety number has changed');
  expect(sentToNewKey()).toHaveLength(1);

  await users.telegram.choose(card, 'Confirm');
  await settled();
  expect(sentToNewKey().filter((text) => text.includes('The private answer.'))).toHaveLength(1);
});
