// Checks the channels, the proxy and Titen. Credentials are verified by running set-up's steps without saving.

import { once } from 'node:events';
import { connect } from 'node:net';
import { messageOf } from '../../shared/base/errors.ts';
import { proxyFor } from '../../shared/channel-kit/proxy.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import type { ChannelSetup } from '../../shared/cli-kit/step.ts';
import type { Context } from '../../shared/cli-kit/verb.ts';
import type { Secret } from '../../shared/config/manifest.ts';
import { pasteMistakeIn } from '../../shared/secrets/paste-mistakes.ts';
import { findSecret, TITEN_KEY } from '../../shared/secrets/secrets.ts';
import { secretTexts } from '../../shared/secrets/texts.ts';
import { CHANNEL_SETUPS } from '../init/channels.ts';
import { chooseMemory, isRemote } from '../init/memory.ts';
import { asSetup, type Check, type Configured, NETWORK_MS, type Report } from './check.ts';
import { doctorTexts } from './texts.ts';

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
const SOCKS_PORT = 1080;

const channelsIn = ({ config }: Configured) => CHANNEL_SETUPS.filter(({ name }) => config.channels[name]);

/** Reports where the secret comes from, and returns whether it is present and well-formed. */
function hasSecret({ home, language }: Context, report: Report, secret: Secret, init: string) {
  const t = doctorTexts[language];
  const found = findSecret(home, secret);
  const mistake = found && pasteMistakeIn(found.text);
  if (!found) report.fail(t.noSecret(secret.file, secret.variable, init));
  else if (mistake) report.fail(`${found.source}: ${secretTexts[language].pasteMistakes[mistake]}`);
  else report.ok(t.secretFrom(secret.file, found.source));
  return found !== undefined && !mistake;
}

async function checkChannel(context: Configured, report: Report, setup: ChannelSetup) {
  const { config, language } = context;
  const { name } = setup;
  const t = doctorTexts[language];
  const findings = setup.diagnose?.(context, config);
  if (findings) {
    for (const { status, message } of findings) report[status](message);
    return;
  }
  const secrets = Object.values(setup.secrets);
  if (!secrets.map((secret) => hasSecret(context, report, secret, name)).every(Boolean)) return;
  // With senders in the config and no terminal, `connect` skips pairing, so it takes no messages from a running bridge.
  await setup
    .connect(asSetup(context, report, config))
    .catch((error) => report.fail(t.setUpAgain(messageOf(error), name)));
}

export const checkChannels: Check<Configured> = async (context, report) => {
  if (!channelsIn(context).length) report.warn(doctorTexts[context.language].noChannel);
  for (const setup of channelsIn(context)) await checkChannel(context, report, setup);
};

export const checkProxy: Check<Configured> = async (context, report) => {
  const { config, language } = context;
  const t = doctorTexts[language];
  const proxies = channelsIn(context).flatMap(
    ({ name }) => proxyFor(config.channels[name]?.apiRoot ?? '', config.proxy) ?? [],
  );
  for (const proxy of new Set(proxies)) {
    const { protocol, hostname, port, host } = new URL(proxy);
    const source = config.proxy ? 'config.yaml' : 'HTTPS_PROXY';
    const socket = connect(Number(port) || (DEFAULT_PORTS[protocol] ?? SOCKS_PORT), hostname.replace(/^\[|\]$/g, ''));
    await once(socket, 'connect', { signal: AbortSignal.timeout(NETWORK_MS) }).then(
      () => report.ok(t.proxy(host, source)),
      () => report.fail(t.proxyDown(host, source)),
    );
    socket.destroy();
  }
};

export const checkMemory: Check<Configured> = async (context, report) => {
  const { config, language } = context;
  const { provider, endpoint } = config.memory;
  const t = initTexts[language].memory;
  if (provider !== 'titen') return report.ok(t.providers[provider].label);
  if (hasSecret(context, report, TITEN_KEY, '--memory titen'))
    await chooseMemory(asSetup(context, report, config, { memory: provider }));
  else if (isRemote(endpoint)) report.warn(t.remote(new URL(endpoint).host));
};
