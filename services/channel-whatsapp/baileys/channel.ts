// The Channel for a number that is linked as a device, through the Baileys library.

import type { WAMessage, WASocket } from '@whiskeysockets/baileys';
import { SetupError } from '../../../shared/base/errors.ts';
import type { Channel, Say } from '../../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import { followServedIds } from '../../../shared/channel-kit/served.ts';
import { stopWithAlert } from '../../../shared/channel-kit/stop.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { waitForStorageKey } from '../../../shared/secrets/storage-key.ts';
import { openContacts } from '../contacts.ts';
import { type Settings, statePath, whatsapp } from '../manifest.ts';
import { format, MAX_TEXT_CHARS } from '../markup.ts';
import { COMMON_CAPABILITIES, MAX_FILE_BYTES } from '../provider.ts';
import { whatsappTexts } from '../texts.ts';
import { authFolder, deleteAuth, linkedNumber, openAuth } from './auth.ts';
import { stayConnected } from './connection.ts';
import { createGate, PROGRESS_EVERY_MS } from './gate.ts';
import { isOwnId } from './ids.ts';
import { createTranslator } from './incoming.ts';
import { interceptMessages } from './intake.ts';
import { createDialler, loadBaileys, PINNED_BAILEYS } from './library.ts';
import { createDownloader } from './media.ts';
import { createOutgoing } from './outgoing.ts';
import { startRelay } from './relay.ts';

const TYPING_REFRESH_MS = 10_000;
const ACCOUNT_RESTRICTED_CODE = '463';

export async function createChannel(service: Service, { acknowledgeRisk }: Settings): Promise<Channel> {
  const { home, log, config } = service;
  const texts = whatsappTexts[config.language];
  if (!acknowledgeRisk) throw new SetupError(texts.riskNotAcknowledged);
  log.warn(texts.separateNumber);
  const ownNumber = linkedNumber(authFolder(home));
  if (!ownNumber) throw new SetupError(texts.notLinked);
  const baileys = loadBaileys(home);
  if (!baileys) throw new SetupError(texts.notInstalled(PINNED_BAILEYS));

  const journalKey = await waitForStorageKey(home, whatsapp);
  const identity = `+${ownNumber}; ${texts.separateNumber}`;
  const servedNumbers = followServedIds(service, whatsapp.name);
  const contacts = openContacts(home, servedNumbers);
  const dial = await createDialler(baileys, openAuth(baileys, authFolder(home)), config.proxy);
  const translate = createTranslator(baileys, ownNumber, contacts);
  const download = createDownloader(baileys, config.proxy);
  const rateLimiter = createGate(statePath(home, 'rateLimit'));
  let openSocket: WASocket | undefined;
  const { getMessage, showTyping, waitForSends, ...outgoing } = createOutgoing(
    rateLimiter,
    () => openSocket,
    contacts.idOf,
  );
  const { ERROR } = baileys.WAMessageStatus;

  const logSkippedMessage = (error: unknown) => log.error('message skipped', { error });

  const listen = async (say: Say, signal: AbortSignal) => {
    const saveAndForward = startRelay(home, journalKey, say, log);
    let forwardingQueue = Promise.resolve();

    async function forwardToGateway(socket: WASocket, message: WAMessage, nextMessage?: WAMessage) {
      const event = await translate(socket, message, nextMessage);
      if (event?.fact.type === 'report') log.warn(event.fact.detail);
      if (event?.fact.type === 'message' && servedNumbers().includes(event.fact.chat.id)) saveAndForward(event);
      // Any other event starts no task, so losing it in a crash is harmless. Send it without saving it in the journal.
      else if (event) say(event.fact, event.id).catch(logSkippedMessage);
    }

    const listenToSocket = (socket: WASocket) => {
      interceptMessages(baileys, socket, (message, nextMessage) => {
        forwardingQueue = forwardingQueue
          .then(() => forwardToGateway(socket, message, nextMessage))
          .catch(logSkippedMessage);
        return forwardingQueue;
      });
      socket.ev.on('messages.update', async (updates) => {
        for (const { key, update } of updates) {
          if (update.status !== ERROR || !key.id || !isOwnId(key.id)) continue;
          const code = `${update.messageStubParameters?.[0]}`;
          const reason = code === ACCOUNT_RESTRICTED_CODE ? texts.restricted : `error ${code}`;
          // Wait for sends in flight, so that the gateway knows the message's id before it hears that the message
          // failed.
          await waitForSends();
          // Report the failure without asking for a resend, because each attempt would count against a restricted
          // account.
          void say({ type: 'bounced', message: key.id, hold: false, why: reason }, `${key.id}/failed`);
          if (code !== ACCOUNT_RESTRICTED_CODE) continue;
          const today = new Date().toDateString();
          void say(
            { type: 'report', event: 'whatsapp_restricted', detail: reason, alert: reason },
            `restricted/${today}`,
          );
        }
      });
      return socket;
    };

    const stopReason = await stayConnected(
      {
        dial: async () => listenToSocket(await dial({ getMessage })),
        onOpen(socket) {
          openSocket = socket;
          rateLimiter.setOpen(true);
          service.report({ state: 'ready', identity });
        },
        onClose({ code, reachedServer }) {
          openSocket = undefined;
          rateLimiter.setOpen(false);
          service.report({
            state: 'degraded',
            identity,
            problem: reachedServer ? texts.disconnected(code) : texts.offline,
          });
        },
      },
      signal,
    );
    if (stopReason === 'loggedOut') deleteAuth(authFolder(home));
    if (stopReason) await stopWithAlert(service, say, 'whatsapp_stopped', texts.stopped[stopReason]);
  };

  return {
    capabilities: { ...COMMON_CAPABILITIES, buttons: false, edit: true },
    fits: (content) => format(content).length <= MAX_TEXT_CHARS,
    longTextAs: 'txt',
    listen,
    ...outgoing,
    maxUploadBytes: MAX_FILE_BYTES,
    download: { maxBytes: MAX_FILE_BYTES, open: ({ ref }) => download(ref) },
    typing: { refreshMs: TYPING_REFRESH_MS, show: showTyping },
    preview: { pace: () => ({ everyMs: PROGRESS_EVERY_MS }) },
    async gate(delivery) {
      if (!servedNumbers().includes(delivery.to.chat.id))
        throw new ChannelError({ kind: 'refused' }, 'not in people or allowFrom');
      await rateLimiter.turn(delivery);
    },
  };
}
