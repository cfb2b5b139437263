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
import {
  type Check,
  type ContextWithConfig,
  createNonInteractiveSetup,
  NETWORK_TIMEOUT_MS,
  type Report,
} from './check.ts';
import { doctorTexts } from './texts.ts';

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443 };
const SOCKS_PORT = 1080;

const configuredChannels = ({ config }: ContextWithConfig) =>
  CHANNEL_SETUPS.filter(({ name }) => config.channels[name]);

/** Reports where the secret comes from, and returns whether it is present and well-formed. */
function hasSecret({ home, language }: Context, report: Report, secret: Secret, initArguments: string) {
  const texts = doctorTexts[language];
  const storedSecret = findSecret(home, secret);
  const pasteMistake = storedSecret && pasteMistakeIn(storedSecret.text);
  if (!storedSecret) report.fail(texts.noSecret(secret.file, secret.variable, initArguments));
  else if (pasteMistake) report.fail(`${storedSecret.source}: ${secretTexts[language].pasteMistakes[pasteMistake]}`);
  else report.ok(texts.secretFrom(secret.file, storedSecret.source));
  return storedSecret !== undefined && !pasteMistake;
}

async function checkChannel(context: ContextWithConfig, report: Report, setup: ChannelSetup) {
  const { config, language } = context;
  const { name } = setup;
  const texts = doctorTexts[language];
  const findings = setup.diagnose?.(context, config);
  if (findings) {
    for (const { status, message } of findings) report[status](message);
    return;
  }
  const secrets = Object.values(setup.secrets);
  if (!secrets.map((secret) => hasSecret(context, report, secret, name)).every(Boolean)) return;
  // Run the channel's set-up to verify its credentials. This is safe beside a running bridge: with no terminal and with
  // senders already configured, set-up skips pairing and so reads no messages.
  await setup
    .connect(createNonInteractiveSetup(context, report, config))
    .catch((error) => report.fail(texts.setUpAgain(messageOf(error), name)));
}

export const checkChannels: Check<ContextWithConfig> = async (context, report) => {
  if (!configuredChannels(context).length) report.warn(doctorTexts[context.language].noChannel);
  for (const setup of configuredChannels(context)) await checkChannel(context, report, setup);
};

export const checkProxy: Check<ContextWithConfig> = async (context, report) => {
  const { config, language } = context;
  const texts = doctorTexts[language];
  const proxies = configuredChannels(context).flatMap(({ name }) => {
    const apiRoot = config.channels[name]?.apiRoot;
    return (apiRoot ? proxyFor(apiRoot, config.proxy) : config.proxy) ?? [];
  });
  for (const proxy of new Set(proxies)) {
    const { protocol, hostname, port, host } = new URL(proxy);
    const proxySource = config.proxy ? 'config.yaml' : 'HTTPS_PROXY';
    const socket = connect(Number(port) || (DEFAULT_PORTS[protocol] ?? SOCKS_PORT), hostname.replace(/^\[|\]$/g, ''));
    await once(socket, 'connect', { signal: AbortSignal.timeout(NETWORK_TIMEOUT_MS) }).then(
      () => report.ok(texts.proxy(host, proxySource)),
      () => report.fail(texts.proxyDown(host, proxySource)),
    );
    socket.destroy();
  }
};

export const checkMemory: Check<ContextWithConfig> = async (context, report) => {
  const { config, language } = context;
  const { provider, endpoint } = config.memory;
  const texts = initTexts[language].memory;
  if (provider !== 'titen') return report.ok(texts.providers[provider].label);
  if (hasSecret(context, report, TITEN_KEY, '--memory titen'))
    await chooseMemory(createNonInteractiveSetup(context, report, config, { memory: provider }));
  else if (isRemote(endpoint)) report.warn(texts.remote(new URL(endpoint).host));
};
