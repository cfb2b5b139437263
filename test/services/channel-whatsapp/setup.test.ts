// Set-up's dealings with WhatsApp: the subscription, the link, and pairing by a message.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { renderUnicodeCompact } from 'uqr';
import { expect, it, onTestFinished } from 'vitest';
import { openJournal } from '../../../services/channel-whatsapp/baileys/journal.ts';
import { whatsapp } from '../../../services/channel-whatsapp/manifest.ts';
import { waitForStorageKey } from '../../../shared/secrets/storage-key.ts';
import { launch } from '../../cli/fixture.ts';
import { hasTerminal, KEYS, newUser } from '../../cli/init/rig.ts';
import { jidOf, startBaileys } from '../../support/fakes/whatsapp/baileys.ts';
import { startCloud } from '../../support/fakes/whatsapp/cloud.ts';
import { BOT, BRAZIL, MEXICO, OWNER, STRANGER } from '../../support/fakes/whatsapp/phone.ts';
import { bundle } from '../../support/services.ts';
import { until } from '../../support/until.ts';

const LINK = new RegExp(`https://wa\\.me/${BOT}\\?text=(\\S+)\\s`);

/** A user whose config has a workspace and this WhatsApp section. */
async function userWith(whatsapp: object) {
  const user = await newUser();
  mkdirSync(user.home.root, { mode: 0o700 });
  const workspaces = [{ slug: 'shop', path: user.shop, agent: 'sample' }];
  writeFileSync(user.home.config, JSON.stringify({ workspaces, whatsapp }));
  return user;
}

async function cloudUser(allowFrom: string[]) {
  const cloud = await startCloud({ subscribed: false });
  onTestFinished(cloud.close);
  const { apiRoot, phoneNumberId, port } = cloud;
  const user = await userWith({ provider: 'cloud-api', allowFrom, apiRoot, phoneNumberId, webhook: { port } });
  const env = { CARAKA_WHATSAPP_TOKEN: cloud.token, CARAKA_WHATSAPP_APP_SECRET: cloud.appSecret };
  return { cloud, user, env };
}

async function baileysUser(allowFrom: string[]) {
  const fake = await startBaileys({ speed: 1 });
  onTestFinished(fake.close);
  const user = await userWith({ provider: 'baileys', acknowledgeRisk: true, allowFrom });
  fake.install(join(user.home.root, 'baileys'));
  const call = (name: string, index = 0) =>
    until(name, () => fake.calls.filter(({ method }) => method === name)[index]);
  return { fake, user, call };
}

it('subscribes the app to the business account, where doctor only tells that it is not', async () => {
  const { cloud, user, env } = await cloudUser([OWNER]);
  async function doctor() {
    const variables = { ...user.home.env, ...env, CARAKA_WHATSAPP_VERIFY_TOKEN: 'a-word' };
    return (await launch([bundle('caraka'), 'doctor'], variables).done).stdout;
  }
  expect(await doctor()).toMatch(/not subscribed.*init whatsapp/s);
  expect(cloud.app.subscribed).toBe(false);
  expect((await user.init(['whatsapp'], { env })).code).toBe(0);
  expect(cloud.app.subscribed).toBe(true);
  expect(await doctor()).not.toContain('not subscribed');
});

it('still takes a token that may only send messages, and names what it lacks', async () => {
  const { cloud, user, env } = await cloudUser([OWNER]);
  cloud.app.mayManage = false;
  expect(await user.init(['whatsapp'], { env })).toEqual({
    code: 0,
    output: expect.stringMatching(/could not check.*whatsapp_business_management/s),
  });
});

it.runIf(hasTerminal)('pairs on the Cloud API by a message, and leaves a first task for Meta to repeat', async () => {
  const { cloud, user, env } = await cloudUser([]);
  const terminal = user.initInTerminal(['--provider', 'cloud-api', '--api-root', cloud.apiRoot], env, 'whatsapp');
  await terminal.answer(/Phone number ID/);
  const [, verifyToken] = await terminal.sees(/\b([0-9a-f]{48})\b/);
  const challenge = await fetch(`${cloud.url}?hub.mode=subscribe&hub.challenge=42&hub.verify_token=${verifyToken}`);
  expect(await challenge.text()).toBe('42');
  await terminal.answer(/Pair by a message/);
  const message = decodeURIComponent((await terminal.sees(LINK))[1]);
  await cloud.say('/start 0123456789abcdef0123', STRANGER);
  await cloud.say(message, STRANGER, { context: { forwarded: true } });
  await cloud.say(message, BRAZIL.id);
  const task = { from: BRAZIL.id, id: 'wamid.1', timestamp: '1', type: 'text', text: { body: 'A first task' } };
  expect(await cloud.webhooks.post(cloud.webhooks.wrap({ messages: [task] }))).toBe(503);
  await terminal.answer(new RegExp(`Let Dev, id ${BRAZIL.id}`), 'y');
  expect((await terminal.ended).code).toBe(0);
  expect(user.config().channels.whatsapp.allowFrom).toEqual([BRAZIL.id]);
  expect(user.secret('whatsapp.verify')).toBe(verifyToken);
});

it.runIf(hasTerminal)('takes a typed number from someone who has no public address yet', async () => {
  const { cloud, user, env } = await cloudUser([]);
  const terminal = user.initInTerminal(['--provider', 'cloud-api', '--api-root', cloud.apiRoot], env, 'whatsapp');
  await terminal.answer(/Phone number ID/);
  await terminal.answer(/Type my number/, KEYS.down + KEYS.enter);
  await terminal.answer(/country code/, `+55 31 98765-0001${KEYS.enter}`);
  expect((await terminal.ended).code).toBe(0);
  expect(user.config().channels.whatsapp.allowFrom).toEqual([BRAZIL.written]);
});

it.runIf(hasTerminal)('links a device, and pairs by a message to it', async () => {
  const { fake, user, call } = await baileysUser([]);
  const terminal = user.initInTerminal(['--provider', 'baileys'], {}, 'whatsapp');
  await terminal.answer(/How will you link/);
  await call('login');
  fake.scan();
  const message = decodeURIComponent((await terminal.sees(LINK))[1]);
  await call('login', 2);
  fake.drop(428);
  fake.write({ conversation: message }, { remoteJid: '1203630@g.us', participant: jidOf(STRANGER) });
  fake.write({ conversation: message }, { remoteJid: '100000000000001@lid', remoteJidAlt: jidOf(MEXICO.id) });
  await terminal.answer(new RegExp(`Let Dev, id ${MEXICO.id}`), 'y');
  expect((await terminal.ended).code).toBe(0);
  expect(user.config().channels.whatsapp.allowFrom).toEqual([MEXICO.id]);
});

it.runIf(hasTerminal)(
  'keeps a written number as the operator when its owner pairs, and a task that waited',
  async () => {
    const { fake, user } = await baileysUser([BRAZIL.written]);
    fake.linkTo(user.home);
    fake.say('A task that waited', BRAZIL.id);
    const terminal = user.initInTerminal(['--provider', 'baileys'], {}, 'whatsapp');
    await terminal.answer(/Pair another/, 'y');
    await terminal.answer(/Keep it/, KEYS.enter);
    fake.say(decodeURIComponent((await terminal.sees(LINK))[1]), BRAZIL.id);
    await terminal.answer(/Let Dev/, 'y');
    expect((await terminal.ended).code).toBe(0);
    expect(user.config().channels.whatsapp.allowFrom).toEqual([BRAZIL.written]);
    const journal = openJournal(user.home, await waitForStorageKey(user.home, whatsapp));
    expect(journal.undelivered.map((entry) => journal.read(entry).fact)).toMatchObject([
      { text: 'A task that waited', sender: { id: BRAZIL.written } },
    ]);
  },
);

it('draws the QR code again with a new secret when WhatsApp retires it, and offers a pairing code if all fails', async () => {
  const { fake, user, call } = await baileysUser([OWNER]);
  const init = user.init(['whatsapp']);
  expect((await call('login')).version).toEqual([2, 3000, fake.web.revision]);
  fake.retireQr();
  const { node, secret } = await call('node');
  expect(node).toMatchObject({ tag: 'ack', attrs: { id: '77', class: 'notification' } });
  fake.nextQr('2@second');
  fake.drop(408);
  const { output } = await init;
  const drawn = (ref: string) =>
    renderUnicodeCompact(`https://wa.me/settings/linked_devices#${ref},noise,identity,${secret},1`, { border: 2 });
  const [before, after] = output.split('Scan this new one');
  expect(before).not.toContain(drawn('2@first'));
  expect(after).toContain(drawn('2@first'));
  expect(after).toContain(drawn('2@second'));
  expect(after).toContain('--link-phone');
});

it("dials with Baileys' own version when the site of WhatsApp Web does not answer", async () => {
  const { fake, user, call } = await baileysUser([OWNER]);
  fake.web.hangs = true;
  const init = user.init(['whatsapp']);
  expect((await call('login')).version).toBeUndefined();
  fake.web.hangs = false;
  fake.scan();
  expect((await init).code).toBe(0);
});
