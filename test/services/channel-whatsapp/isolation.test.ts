import { expect, it, onTestFinished } from 'vitest';
import { isRunning, prepare } from '../../cli/fixture.ts';
import { discordPlatform } from '../../conformance/drivers/discord.ts';
import { cloudPlatform } from '../../conformance/drivers/whatsapp.ts';
import { shell } from '../../support/fakes/agent.ts';
import { until } from '../../support/until.ts';
import { SERVICE } from './rig.ts';

// Twenty-two starts of a service take most of a minute on a busy machine.
it('leaves a Telegram run untouched while WhatsApp is killed twenty times, hung and restarted', async () => {
  const [discord, whatsapp] = await Promise.all([discordPlatform(), cloudPlatform()]);
  const rig = await prepare({ ...discord.env, ...whatsapp.env });
  onTestFinished(async () => {
    await rig.close();
    await Promise.all([discord.close?.(), whatsapp.close()]);
  });
  rig.home.writeConfig({ ...rig.config, ...discord.config, ...whatsapp.config });
  const host = rig.begin('start');
  await host.prints(/Ctrl-C/);
  const { [SERVICE]: first, ...others } = await rig.ready();
  expect(Object.keys(others)).toEqual(expect.arrayContaining(['channel-telegram', 'channel-discord']));

  const task = rig.agent.script([{ ask: shell('npm run one') }, { ask: shell('npm run two') }, { say: 'Untouched.' }]);
  rig.owner.say(task.prompt);
  const card = await rig.owner.card('npm run one');

  let pid = first;
  for (let kills = 0; kills < 20; kills++) {
    process.kill(pid, 'SIGKILL');
    pid = await until('WhatsApp to be back', () => {
      const status = rig.statusFile(SERVICE);
      return status.pid !== pid && status.state === 'ready' && status.pid;
    });
  }

  process.kill(pid, 'SIGSTOP');
  const asked = whatsapp.say('/help');
  rig.owner.tap(card, 'Allow');
  const second = await rig.owner.card('npm run two');
  expect((await rig.caraka(`ctl restart ${SERVICE}`)).code).toBe(0);
  expect(isRunning(pid)).toBe(false);
  rig.owner.tap(second, 'Allow');
  await rig.owner.sees('Untouched.');

  expect(task.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once', 'allow_once']);
  expect([task.events('prompt').length, task.events('cancel').length, rig.agent.events('start').length]).toEqual([
    1, 0, 1,
  ]);
  expect(await rig.ready()).toMatchObject(others);
  // The restarted process answers the message that was sent while the old one hung.
  await asked;
  await until('the help on WhatsApp', () => whatsapp.seen().length);
}, 180_000);
