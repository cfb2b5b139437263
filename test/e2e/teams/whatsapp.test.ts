// People on WhatsApp who are in `people` and not in `allowFrom`.
import { expect, it, onTestFinished } from 'vitest';
import { createUser, startBridgeOn } from '../../conformance/driver.ts';
import { telegramPlatform } from '../../conformance/drivers/telegram.ts';
import { baileysPlatform, cloudPlatform } from '../../conformance/drivers/whatsapp.ts';
import { shell } from '../../support/fakes/agent.ts';
import { OWNER as TELEGRAM_ID } from '../../support/fakes/telegram.ts';
import { BRAZIL, OWNER as PHONE } from '../../support/fakes/whatsapp/phone.ts';
import { outcomesOf } from './team.ts';

const PUSH = 'git push --force origin main';
const LEAD = { name: 'lead', role: 'operator', telegram: `${TELEGRAM_ID}` };
const REVIEWER = { name: 'reviewer', role: 'member', whatsapp: PHONE };
const PROVIDERS = [
  ['the Cloud API', cloudPlatform],
  ['Baileys', baileysPlatform],
];

async function start(startWhatsApp) {
  const platforms = { telegram: await telegramPlatform({ topics: false }), whatsapp: await startWhatsApp() };
  const bridge = await startBridgeOn(platforms, {
    workspaces: [{ slug: 'shop', secondApproval: ['reviewer'] }],
    config: { people: [LEAD, REVIEWER], telegram: { allowFrom: [] }, whatsapp: { allowFrom: [] } },
  });
  onTestFinished(bridge.close);
  return bridge;
}

it.each(PROVIDERS)('serves a second approver through %s, who answers by button or by code', async (_, provider) => {
  const bridge = await start(provider);
  const { telegram: lead, whatsapp: reviewer } = bridge.users;
  await reviewer.say('/usage');
  await reviewer.sees('Today, in this chat');

  const task = bridge.agent.script([{ ask: shell(PUSH) }, { say: 'Pushed.' }]);
  await lead.say(task.prompt);
  await lead.choose(await lead.card(PUSH), 'Allow');
  await lead.sees('lead chose “Allow”');
  // This reply follows whatever the first vote did to the reviewer's card, which must still be answerable.
  await reviewer.platform.say('/help');
  await reviewer.sees('/status');
  expect(outcomesOf(task)).toEqual([]);
  await reviewer.choose(await reviewer.card(PUSH), 'Allow');
  await lead.sees('Pushed.');
  expect(outcomesOf(task)).toEqual(['allow_once']);
});

it.each(PROVIDERS)('serves a person who was added while %s runs, by their number as written', async (_, provider) => {
  const bridge = await start(provider);
  await bridge.stop('gateway');
  bridge.configure({ people: [LEAD, REVIEWER, { name: 'dev', role: 'member', whatsapp: BRAZIL.written }] });
  await bridge.start('gateway');

  const { platform } = bridge.users.whatsapp;
  const { fake } = platform;
  const dev = createUser(
    { ...platform, say: (text) => fake.say(text, BRAZIL.id), seen: () => fake.view(BRAZIL.id) },
    bridge,
  );
  await dev.say('/usage');
  await dev.sees('Today, in this chat');
});
