import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { CHANNELS } from '../../../services/channels.ts';
import { readJsonFile } from '../../../shared/base/files.ts';
import { saveEnvironment, shareOutEnvironment } from '../../../shared/runtime/environment.ts';
import { openLog } from '../../../shared/runtime/log.ts';
import { learnNewSecrets } from '../../../shared/runtime/new-secrets.ts';
import { peersFolder } from '../../../shared/secrets/peers.ts';
import { keyFile, scrubberFor } from '../../../shared/secrets/secrets.ts';
import { enrol } from '../../../shared/wire/enrolment.ts';
import { prepare } from '../../cli/fixture.ts';
import { makeHome } from '../../support/home.ts';
import { reservePort } from '../../support/listen.ts';
import { createServices } from '../../support/services.ts';
import { until } from '../../support/until.ts';

async function prepareServices() {
  const rig = await prepare();
  const services = createServices(rig.home, rig.env);
  onTestFinished(() => services.close().then(rig.close));
  return { ...rig, services };
}

it("hands a channel its own variables from an environment that was saved whole, and no one else's", () => {
  const home = makeHome();
  onTestFinished(home.remove);
  saveEnvironment(home, {
    CARAKA_TELEGRAM_TOKEN: '1:a',
    CARAKA_DISCORD_TOKEN: 'b',
    HTTPS_PROXY: 'http://proxy',
    API_KEY: 'c',
  });
  shareOutEnvironment(home, CHANNELS, ['gateway', 'channel-telegram']);
  expect(readJsonFile(join(peersFolder(home), 'channel-telegram', 'environment.json'))).toEqual({
    CARAKA_HOME: home.root,
    CARAKA_TELEGRAM_TOKEN: '1:a',
    HTTPS_PROXY: 'http://proxy',
  });
});

it('runs a channel and the dashboard without reading a secret of another', async () => {
  const { home, config, services } = await prepareServices();
  home.writeConfig({ ...config, dashboard: { port: await reservePort() } });
  // Reading a folder fails, even for root.
  for (const name of ['approval.key', 'discord.token', 'titen.key']) mkdirSync(join(home.secrets, name));
  await Promise.all([services.start('channel-telegram'), services.start('dashboard')]);
  expect(services.logs()).not.toContain('EISDIR');
});

it('makes no approval.key for the runner', async () => {
  const { home, services } = await prepareServices();
  await services.start('agent-runner', 'starting');
  await services.stop('agent-runner');
  expect(existsSync(keyFile(home))).toBe(false);
});

it("scrubs each peer's key, also one that is made later or replaced", async () => {
  const home = makeHome();
  onTestFinished(home.remove);
  const scrubber = scrubberFor(home, CHANNELS);
  learnNewSecrets({ home, channels: CHANNELS, scrubber, log: openLog(home, 'test', scrubber) });
  async function enrolAndWait(peer: string) {
    const { secretKey } = enrol(home, peer, 'runner');
    await until('the key to be learned', () => !scrubber.scrub(`a ${secretKey} b`).includes(secretKey));
  }
  await enrolAndWait('agent-runner');
  await enrolAndWait('agent-runner');
  rmSync(peersFolder(home), { recursive: true });
  await enrolAndWait('machine-laptop');
});
