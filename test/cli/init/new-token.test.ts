import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { prepare } from '../fixture.ts';

it('restarts the channel whose token it has replaced, and nothing else', async () => {
  const rig = await prepare({ CARAKA_TELEGRAM_TOKEN: '' });
  onTestFinished(() => rig.close());
  mkdirSync(rig.home.secrets, { recursive: true });
  writeFileSync(join(rig.home.secrets, 'telegram.token'), rig.tg.createManagedBot('old_bot'), { mode: 0o600 });
  expect((await rig.caraka('start --detach')).code).toBe(0);
  const pids = await rig.ready();

  const init = () => rig.caraka('init telegram --token-file - --allow-from 1001', {}, rig.tg.token);
  expect(await init()).toMatchObject({ code: 0, stdout: expect.stringContaining('channel-telegram ready') });
  const newPids = await rig.ready();
  expect(newPids).toEqual({ ...pids, 'channel-telegram': expect.any(Number) });
  expect(newPids['channel-telegram']).not.toBe(pids['channel-telegram']);
  rig.owner.say(rig.agent.script([{ say: 'With the new token.' }]).prompt);
  await rig.owner.sees('With the new token.');
  expect((await init()).stdout).not.toContain('channel-telegram');
});
