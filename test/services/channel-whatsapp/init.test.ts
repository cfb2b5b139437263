import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { authFolder, linkedNumber } from '../../../services/channel-whatsapp/baileys/auth.ts';
import { newUser } from '../../cli/init/rig.ts';
import { startBaileys } from '../../support/fakes/whatsapp/baileys.ts';
import { startCloud } from '../../support/fakes/whatsapp/cloud.ts';
import { BOT, OWNER } from '../../support/fakes/whatsapp/phone.ts';
import { until } from '../../support/until.ts';

const WHATSAPP = ['whatsapp', '--workspace', '.', '--agent', 'sample', '--allow-from', '+62 811-1000-001'];

it('proves each Cloud API credential by a call, and adds to an existing config', async () => {
  const [user, cloud] = await Promise.all([newUser(), startCloud()]);
  onTestFinished(cloud.close);
  const init = (env = {}, id = cloud.phoneNumberId) =>
    user.init([...WHATSAPP, '--provider', 'cloud-api', '--api-root', cloud.apiRoot, '--phone-number-id', id], {
      env: { CARAKA_WHATSAPP_TOKEN: cloud.token, CARAKA_WHATSAPP_APP_SECRET: cloud.appSecret, ...env },
    });
  expect((await init({ CARAKA_WHATSAPP_TOKEN: 'wrong' })).output).toContain('does not accept this token');
  expect((await init({ CARAKA_WHATSAPP_APP_SECRET: 'wrong' })).output).toContain('not the secret');
  expect((await init({}, '42')).output).toContain('no phone number ID 42');
  expect(user.wroteNothing()).toBe(true);

  await user.init(['telegram', '--workspace', '.', '--agent', 'sample', ...user.script.flags], user.script);
  const { code, output } = await init();
  expect(code).toBe(0);
  expect(output).toContain('http://127.0.0.1:7719/whatsapp');
  expect(user.config().channels).toMatchObject({
    telegram: { allowFrom: ['1001'] },
    whatsapp: { provider: 'cloud-api', allowFrom: [OWNER], phoneNumberId: cloud.phoneNumberId },
  });
  expect([user.secret('whatsapp.token'), user.secret('whatsapp.appsecret')]).toEqual([cloud.token, cloud.appSecret]);
  expect(user.secret('whatsapp.verify')).toHaveLength(48);
  expect(existsSync(join(user.home.root, 'baileys'))).toBe(false);
});

// Six runs of the command, three of which load Baileys, take most of a minute on a busy machine.
it('names the risk first, installs the pinned Baileys only on request, and links by QR or pairing code', async () => {
  const [user, fake] = await Promise.all([newUser(), startBaileys({ speed: 1 })]);
  onTestFinished(fake.close);
  fake.install(user.folder('registry'));
  writeFileSync(join(user.bin, 'npm'), '#!/bin/sh\necho "$@" >> "$HOME/npm-args"\ncp -R "$HOME/registry/." .\n');
  const init = (...flags: string[]) => user.init([...WHATSAPP, '--provider', 'baileys', ...flags]);
  const called = (name: string, times: number) =>
    until(name, () => fake.calls.filter(({ method }) => method === name).length >= times);

  expect((await user.init(WHATSAPP)).output).toMatch(/ban the number.*--provider/s);
  expect((await init('--install')).output).toMatch(/ban the number.*--acknowledge-risk/s);
  expect((await init('--acknowledge-risk')).output).toContain('--install');
  expect(user.wroteNothing()).toBe(true);

  const byQr = init('--acknowledge-risk', '--install');
  await called('login', 1);
  fake.scan();
  expect(await byQr).toEqual({ code: 0, output: expect.stringMatching(/█.*Linked to \+628111000009/s) });
  expect(user.config().channels.whatsapp).toMatchObject({
    provider: 'baileys',
    acknowledgeRisk: true,
    allowFrom: [OWNER],
  });
  const folder = authFolder(user.home);
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600, 0o600]);

  const abandoned = init('--link-phone', BOT);
  await called('pairingCode', 1);
  fake.drop(408);
  expect((await abandoned).output).toMatch(/PAIR-2345.*before the number was linked/s);
  expect(linkedNumber(folder)).toBe(BOT);

  const byCode = init('--link-phone', BOT);
  await called('pairingCode', 2);
  fake.scan();
  expect((await byCode).code).toBe(0);
  expect(readFileSync(join(user.home.user, 'npm-args'), 'utf8')).toMatch(
    /^install .* @whiskeysockets\/baileys@7\S+\n$/,
  );
}, 180_000);
