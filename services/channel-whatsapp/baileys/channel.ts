// A device linked through Baileys, as a Channel.

import type { WAMessage, WASocket } from '@whiskeysockets/baileys';
import { SetupError } from '../../../shared/base/errors.ts';
import type { Channel, Say } from '../../../shared/channel-kit/channel.ts';
import { ChannelError } from '../../../shared/channel-kit/failure.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { openContacts } from '../contacts.ts';
import { pathInHome, type Settings } from '../manifest.ts';
import { format, MAX_TEXT_CHARS } from '../markup.ts';
import { giveUp, MAX_FILE_BYTES, NO_THREADS_OR_ROOMS } from '../provider.ts';
import { whatsappTexts } from '../texts.ts';
import { authFolder, forgetLink, linkedNumber, openAuth } from './auth.ts';
import { stayConnected } from './connection.ts';
import { createGate, PROGRESS_EVERY_MS } from './gate.ts';
import { isOwnId } from './ids.ts';
import { createTranslator } from './incoming.ts';
import { takeMessages } from './intake.ts';
import { createDialler, loadBaileys, PINNED_BAILEYS } from './library.ts';
import { createDownloader } from './media.ts';
import { createOutgoing } from './outgoing.ts';
import { startRelay } from './relay.ts';

const TYPING_REFRESH_MS = 10_000;
const RESTRICTED = '463';

export async function createChannel(service: Service, { acknowledgeRisk, allowFrom }: Settings): Promise<Channel> {
  const { home, log, config } = service;
  const texts = whatsappTexts[config.language];
  if (!acknowledgeRisk) throw new SetupError(texts.riskNotAcknowledged);
  log.warn(texts.separateNumber);
  const number = linkedNumber(authFolder(home));
  if (!number) throw new SetupError(texts.notLinked);
  const baileys = loadBaileys(home);
  if (!baileys) throw new SetupError(texts.notInstalled(PINNED_BAILEYS));

  const identity = `+${number}; ${texts.separateNumber}`;
  const contacts = openContacts(home, allowFrom);
  const dial = await createDialler(baileys, openAuth(baileys, authFolder(home)), config.proxy);
  const translate = createTranslator(baileys, number, contacts);
  const download = createDownloader(baileys, config.proxy);
  const gate = createGate(pathInHome(home, 'rateLimit'));
  let connected: WASocket | undefined;
  const { getMessage, showTyping, settled, ...outgoing } = createOutgoing(gate, () => connected, contacts.idOf);
  const { ERROR } = baileys.WAMessageStatus;

  const skipped = (error: unknown) => log.error('message skipped', { error });

  const listen = async (say: Say, signal: AbortSignal) => {
    const keepAndSay = startRelay(home, say, log);
    let inOrder = Promise.resolve();

    async function pass(socket: WASocket, message: WAMessage, next?: WAMessage) {
      const heard = await translate(socket, message, next);
      if (heard?.fact.type === 'report') log.warn(heard.fact.detail);
      if (heard?.fact.type === 'message' && allowFrom.includes(heard.fact.chat.id)) keepAndSay(heard);
      // Only to be refused and audited, so it need not outlast a crash.
      else if (heard) say(heard.fact, heard.id).catch(skipped);
    }

    const watch = (socket: WASocket) => {
      takeMessages(baileys, socket, (message, next) => {
        inOrder = inOrder.then(() => pass(socket, message, next)).catch(skipped);
        return inOrder;
      });
      socket.ev.on('messages.update', async (updates) => {
        for (const { key, update } of updates) {
          if (update.status !== ERROR || !key.id || !isOwnId(key.id)) continue;
          const code = `${update.messageStubParameters?.[0]}`;
          const why = code === RESTRICTED ? texts.restricted : `error ${code}`;
          // The refusal can overtake the end of the write, and the gateway must know the message first.
          await settled();
          // Never sent again: each try would count against a restricted account.
          void say({ type: 'bounced', message: key.id, hold: false, why }, `${key.id}/failed`);
          if (code !== RESTRICTED) continue;
          const today = new Date().toDateString();
          void say({ type: 'report', event: 'whatsapp_restricted', detail: why, alert: why }, `restricted/${today}`);
        }
      });
      return socket;
    };

    const ending = await stayConnected(
      {
        dial: async () => watch(await dial({ getMessage })),
        onOpen(socket) {
          connected = socket;
          gate.setOpen(true);
          service.report({ state: 'ready', identity });
        },
        onClose({ code, reached }) {
          connected = undefined;
          gate.setOpen(false);
          service.report({ state: 'degraded', identity, problem: reached ? texts.disconnected(code) : texts.offline });
        },
      },
      signal,
    );
    if (ending === 'loggedOut') forgetLink(authFolder(home));
    if (ending) await giveUp(service, say, 'whatsapp_stopped', texts.stopped[ending]);
  };

  return {
    capabilities: { ...NO_THREADS_OR_ROOMS, buttons: false, edit: true },
    fits: (content) => format(content).length <= MAX_TEXT_CHARS,
    longTextAs: 'txt',
    listen,
    ...outgoing,
    maxUploadBytes: MAX_FILE_BYTES,
    download: { maxBytes: MAX_FILE_BYTES, open: ({ ref }) => download(ref) },
    typing: { refreshMs: TYPING_REFRESH_MS, show: showTyping },
    preview: { pace: () => ({ everyMs: PROGRESS_EVERY_MS }) },
    async gate(turn) {
      if (!allowFrom.includes(turn.to.chat.id)) throw new ChannelError({ kind: 'refused' }, 'not in allowFrom');
      await gate.turn(turn);
    },
  };
}
