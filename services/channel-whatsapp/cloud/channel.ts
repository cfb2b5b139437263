// The Channel for Meta's WhatsApp Cloud API.

import { once } from 'node:events';
import type { Server } from 'node:http';
import { messageOf, SetupError } from '../../../shared/base/errors.ts';
import type { Channel, Say } from '../../../shared/channel-kit/channel.ts';
import { stopWithAlert } from '../../../shared/channel-kit/stop.ts';
import { backoffMs, wait } from '../../../shared/channel-kit/wait.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { readSecret } from '../../../shared/secrets/secrets.ts';
import type { MessageContent } from '../inbound.ts';
import type { Settings } from '../manifest.ts';
import { whatsapp } from '../manifest.ts';
import { format, MAX_TEXT_CHARS } from '../markup.ts';
import { COMMON_CAPABILITIES, MAX_FILE_BYTES } from '../provider.ts';
import { whatsappTexts } from '../texts.ts';
import { MAX_BODY_CHARS } from './buttons.ts';
import { errorKindOf, isFatal } from './errors.ts';
import { GraphError, openGraph } from './graph.ts';
import { createOutgoing } from './outgoing.ts';
import { createReceiver } from './receive.ts';
import { createWebhook } from './webhook.ts';

/** WhatsApp hides the typing indicator after 25 seconds. */
const TYPING_REFRESH_MS = 22_000;
const FAILURES_BEFORE_DEGRADED = 10;

export async function createChannel(service: Service, settings: Settings): Promise<Channel> {
  const { home, log, config } = service;
  const { phoneNumberId, apiRoot, webhook } = settings;
  const texts = whatsappTexts[config.language];
  const token = readSecret(home, whatsapp.secrets.token);
  const appSecret = readSecret(home, whatsapp.secrets.appSecret);
  const verifyToken = readSecret(home, whatsapp.secrets.verifyToken);
  if (!phoneNumberId || !token || !appSecret || !verifyToken) {
    const requiredValues = { phoneNumberId, token, appsecret: appSecret, verify: verifyToken };
    const missingNames = Object.entries(requiredValues).flatMap(([name, value]) => (value ? [] : `whatsapp.${name}`));
    throw new SetupError(texts.missing(missingNames.join(', ')));
  }

  const graph = openGraph({ apiRoot, phoneNumberId, token, proxy: config.proxy });
  const recentContent = new Map<string, MessageContent>();
  const latestMessages = new Map<string, { id: string; timestamp: number }>();
  let stopService: ((problem: string) => void) | undefined;
  const onFatal = ({ code, message }: GraphError) => {
    const errorKind = errorKindOf(code);
    stopService?.(texts.stopped[isFatal(errorKind) ? errorKind : 'number'](message));
    stopService = undefined;
  };
  const outgoing = createOutgoing({ graph, texts, recentContent, onFatal });

  /** Starts the webhook's server. Returns a warning for the service's status if other machines can reach it. */
  async function startWebhookServer(server: Server, say: Say) {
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

  /** Fetches the business number. This finds a bad token at start-up, and opens the connection for the first reply. */
  async function fetchOwnNumber(signal: AbortSignal) {
    for (let failureCount = 0; !signal.aborted; failureCount++) {
      try {
        return (await graph.describeNumber()).display_phone_number;
      } catch (error) {
        if (error instanceof GraphError && error.status < 500) {
          const errorKind = errorKindOf(error.code);
          if (!errorKind || isFatal(errorKind)) return onFatal(error);
        }
        if (failureCount >= FAILURES_BEFORE_DEGRADED || messageOf(error) === 'no answer')
          service.report({ state: 'degraded', problem: texts.unreachable(messageOf(error)) });
        await wait(backoffMs(failureCount), signal);
      }
    }
  }

  return {
    capabilities: { ...COMMON_CAPABILITIES, buttons: true, edit: false },
    fits: (content) => format(content).length <= (content.buttons?.length ? MAX_BODY_CHARS : MAX_TEXT_CHARS),
    longTextAs: 'txt',
    async listen(say, signal) {
      stopService = (problem) => {
        void stopWithAlert(service, say, 'whatsapp_stopped', problem);
      };
      const receive = createReceiver(service, { say, phoneNumberId, outgoing, recentContent, latestMessages, onFatal });
      const warn = (reason: string) => log.warn('webhook refused', { why: reason });
      const server = createWebhook({ path: webhook.path, appSecret, verifyToken, warn, receive });
      signal.addEventListener('abort', () => server.close());
      const [problem, identity] = await Promise.all([startWebhookServer(server, say), fetchOwnNumber(signal)]);
      if (identity) service.report({ state: 'ready', identity, problem });
    },
    post: outgoing.post,
    upload: outgoing.upload,
    maxUploadBytes: MAX_FILE_BYTES,
    download: { maxBytes: MAX_FILE_BYTES, open: ({ ref }) => outgoing.download(ref) },
    typing: {
      refreshMs: TYPING_REFRESH_MS,
      async show({ chat }) {
        const message = latestMessages.get(chat.id);
        if (message) await outgoing.showTyping(message.id);
      },
    },
  };
}
