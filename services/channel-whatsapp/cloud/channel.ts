// The Cloud API as a Channel.

import { once } from 'node:events';
import type { Server } from 'node:http';
import { messageOf, SetupError } from '../../../shared/base/errors.ts';
import type { Channel, Say } from '../../../shared/channel-kit/channel.ts';
import { backoffMs, wait } from '../../../shared/channel-kit/wait.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { readSecret } from '../../../shared/secrets/secrets.ts';
import type { Settings } from '../manifest.ts';
import { whatsapp } from '../manifest.ts';
import { format, MAX_TEXT_CHARS } from '../markup.ts';
import { giveUp, MAX_FILE_BYTES, NO_THREADS_OR_ROOMS } from '../provider.ts';
import type { Said } from '../said.ts';
import { whatsappTexts } from '../texts.ts';
import { MAX_BODY_CHARS } from './buttons.ts';
import { isFatal, meaningOf } from './errors.ts';
import { GraphError, openGraph } from './graph.ts';
import { createOutgoing } from './outgoing.ts';
import { createReceiver } from './receive.ts';
import { createWebhook } from './webhook.ts';

/** The indicator lasts 25 seconds. */
const TYPING_REFRESH_MS = 22_000;
const LASTING_FAILURES = 10;

export async function createChannel(service: Service, settings: Settings): Promise<Channel> {
  const { home, log, config } = service;
  const { phoneNumberId, apiRoot, webhook } = settings;
  const texts = whatsappTexts[config.language];
  const token = readSecret(home, whatsapp.secrets.token);
  const appSecret = readSecret(home, whatsapp.secrets.appSecret);
  const verifyToken = readSecret(home, whatsapp.secrets.verifyToken);
  if (!phoneNumberId || !token || !appSecret || !verifyToken) {
    const needed = { phoneNumberId, token, appsecret: appSecret, verify: verifyToken };
    const missing = Object.entries(needed).flatMap(([name, value]) => (value ? [] : `whatsapp.${name}`));
    throw new SetupError(texts.missing(missing.join(', ')));
  }

  const graph = openGraph({ apiRoot, phoneNumberId, token, proxy: config.proxy });
  const recent = new Map<string, Said>();
  const latest = new Map<string, { id: string; timestamp: number }>();
  let stop: ((problem: string) => void) | undefined;
  const onFatal = ({ code, message }: GraphError) => {
    const meaning = meaningOf(code);
    stop?.(texts.stopped[isFatal(meaning) ? meaning : 'number'](message));
    stop = undefined;
  };
  const outgoing = createOutgoing({ graph, texts, recent, onFatal });

  /** Returns the warning that must stay in sight, if there is one. */
  async function bind(server: Server, say: Say) {
    const { port, exposeOn: host = '127.0.0.1' } = webhook;
    const warning = host === '127.0.0.1' ? undefined : texts.exposed(host, port);
    if (warning) {
      log.warn(warning);
      await say({ type: 'report', event: 'webhook_exposed', detail: warning });
    }
    await once(server.listen(port, host), 'listening').catch(({ code }) => {
      throw new SetupError(texts.cannotListen(`${host}:${port}`, code));
    });
    return warning;
  }

  /** Shows a bad token before anyone waits on it, and opens the connection that the first answer will use. */
  async function identify(signal: AbortSignal) {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        return (await graph.describeNumber()).display_phone_number;
      } catch (error) {
        if (error instanceof GraphError && error.status < 500) {
          const meaning = meaningOf(error.code);
          if (!meaning || isFatal(meaning)) return onFatal(error);
        }
        if (failures >= LASTING_FAILURES || messageOf(error) === 'no answer')
          service.report({ state: 'degraded', problem: texts.unreachable(messageOf(error)) });
        await wait(backoffMs(failures), signal);
      }
    }
  }

  return {
    capabilities: { ...NO_THREADS_OR_ROOMS, buttons: true, edit: false },
    fits: (content) => format(content).length <= (content.buttons?.length ? MAX_BODY_CHARS : MAX_TEXT_CHARS),
    longTextAs: 'txt',
    async listen(say, signal) {
      stop = (problem) => void giveUp(service, say, 'whatsapp_stopped', problem);
      const receive = createReceiver(service, settings, { say, outgoing, recent, latest, onFatal });
      const warn = (why: string) => log.warn('webhook refused', { why });
      const server = createWebhook({ path: webhook.path, appSecret, verifyToken, warn, receive });
      signal.addEventListener('abort', () => server.close());
      const [problem, identity] = await Promise.all([bind(server, say), identify(signal)]);
      if (identity) service.report({ state: 'ready', identity, problem });
    },
    post: outgoing.post,
    upload: outgoing.upload,
    maxUploadBytes: MAX_FILE_BYTES,
    download: { maxBytes: MAX_FILE_BYTES, open: ({ ref }) => outgoing.download(ref) },
    typing: {
      refreshMs: TYPING_REFRESH_MS,
      async show({ chat }) {
        const message = latest.get(chat.id);
        if (message) await outgoing.showTyping(message.id);
      },
    },
  };
}
