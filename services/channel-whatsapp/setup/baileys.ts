// Installs Baileys and links a number. Both steps write to a temporary folder, which is moved into place on success.

import type { WASocket } from '@whiskeysockets/baileys';
import { messageOf, SetupError } from '../../../shared/base/errors.ts';
import { prepareHome } from '../../../shared/base/home.ts';
import { wait } from '../../../shared/channel-kit/wait.ts';
import { parseSetting } from '../../../shared/cli-kit/flags.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { installPackage, replaceFolder } from '../../../shared/cli-kit/install.ts';
import { qrCode } from '../../../shared/cli-kit/pairing.ts';
import { withTilde } from '../../../shared/cli-kit/paths.ts';
import { sendersOf } from '../../../shared/cli-kit/senders.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { handOutStorageKeys, waitForStorageKey } from '../../../shared/secrets/storage-key.ts';
import { authFolder, linkedNumber, openAuth } from '../baileys/auth.ts';
import { createTranslator } from '../baileys/incoming.ts';
import { interceptMessages } from '../baileys/intake.ts';
import { openJournal } from '../baileys/journal.ts';
import {
  type Baileys,
  closeCodeOf,
  createDialler,
  loadBaileys,
  PINNED_BAILEYS,
  RESTART_REQUIRED,
  stopReasonOf,
  VERSION_OUTDATED,
} from '../baileys/library.ts';
import { openContacts } from '../contacts.ts';
import { baileysFolder, whatsapp } from '../manifest.ts';
import { createPairing, type WhatsAppConnection } from './pairing.ts';
import { watchQr } from './qr.ts';
import { initWhatsAppTexts } from './texts.ts';

const Phone = whatsapp.userId;
const MAX_CONNECT_ATTEMPTS = 4;
const RECONNECT_DELAY_MS = 1000;

async function installBaileys({ home, language, flags, dialog }: Setup) {
  const texts = initWhatsAppTexts[language].baileys;
  const folder = baileysFolder(home);
  if (!(flags.install ?? (await dialog.confirm(texts.offer(PINNED_BAILEYS, withTilde(folder))))))
    throw new SetupError(texts.needsInstall);
  await dialog.wait(texts.installing(PINNED_BAILEYS), (signal) =>
    installPackage(folder, PINNED_BAILEYS, language, { moreFlags: ['--ignore-scripts'], signal }),
  );
  const baileys = loadBaileys(home);
  if (!baileys) throw new SetupError(texts.needsInstall);
  dialog.done(texts.installed(PINNED_BAILEYS));
  return baileys;
}

/** Asks how to link. Resolves to the phone number for a pairing code, or to undefined for a QR code. */
async function chooseLinkMethod({ language, flags, dialog }: Setup) {
  const texts = initWhatsAppTexts[language];
  if (flags.linkPhone) return parseSetting('--link-phone', flags.linkPhone, Phone, language);
  const linkMethods = (['qr', 'code'] as const).map((value) => ({ value, label: texts.baileys.ways[value] }));
  if ((await dialog.choose(texts.baileys.how, linkMethods, 'qr')) === 'qr') return;
  return dialog.ask(texts.baileys.numberToLink, (input) => parseSetting(texts.number, input, Phone, language));
}

async function linkDevice(setup: Setup, baileys: Baileys, folder: string, phone?: string) {
  const { language, dialog, config } = setup;
  const texts = initWhatsAppTexts[language].baileys;
  const auth = openAuth(baileys, folder);
  const dial = await createDialler(baileys, auth, config.proxy);
  let isCodeShown = false;

  /** Resolves to 'open' once the socket is open, or to its close code if it closes first. */
  async function connectOnce(signal: AbortSignal) {
    const socket = await dial();
    async function showCode(qr: string, mustRescan: boolean) {
      if (phone && isCodeShown) return;
      isCodeShown = true;
      if (mustRescan) dialog.say(texts.scanAgain);
      const code = phone && (await socket.requestPairingCode(phone));
      dialog.show(code ? `\n\n    ${code.slice(0, 4)}-${code.slice(4)}\n` : `\n\n${qrCode(qr)}`);
    }
    const openOrCloseCode = await new Promise<'open' | number | undefined>((resolve) => {
      if (signal.aborted) resolve(undefined);
      signal.addEventListener('abort', () => resolve(undefined));
      watchQr(baileys, socket, auth, (qr, mustRescan) => showCode(qr, mustRescan).catch(() => resolve(undefined)));
      socket.ev.on('connection.update', (update) => {
        if (update.connection === 'open') resolve('open');
        if (update.connection === 'close') resolve(closeCodeOf(update));
      });
    });
    await socket.end(undefined);
    return openOrCloseCode;
  }

  await dialog.wait(phone ? texts.enterCode : texts.scan, async (signal) => {
    for (let attempts = 1; ; attempts++) {
      const openOrCloseCode = await connectOnce(signal);
      if (openOrCloseCode === 'open') return auth.save();
      if (
        attempts < MAX_CONNECT_ATTEMPTS &&
        (openOrCloseCode === RESTART_REQUIRED || openOrCloseCode === VERSION_OUTDATED)
      )
        continue;
      if (!isCodeShown) throw new Refusal(texts.unreachable(openOrCloseCode));
      const pairingCodeHint = phone ? '' : `\n${texts.tryCode(commandLineFor('init whatsapp --link-phone NUMBER'))}`;
      throw new Refusal(texts.notLinked(openOrCloseCode) + pairingCodeHint);
    }
  });
}

/** Stays connected as the linked `number` until somebody has paired, and resolves to their id. */
async function pairByDevice(setup: Setup, baileys: Baileys, number: string) {
  const { home, language, dialog, config } = setup;
  const texts = initWhatsAppTexts[language].baileys;
  const dial = await createDialler(baileys, openAuth(baileys, authFolder(home)), config.proxy);
  const translate = createTranslator(
    baileys,
    number,
    openContacts(home, () => sendersOf(config, whatsapp.name)),
  );
  const pairing = createPairing(setup);
  handOutStorageKeys(home, [whatsapp]);
  const journal = openJournal(home, await waitForStorageKey(home, whatsapp));
  const disconnectController = new AbortController();

  /** Resolves to the socket's close code. A task that arrives during pairing is saved in the journal for the bridge. */
  function listen(socket: WASocket) {
    interceptMessages(baileys, socket, async (message, next) => {
      try {
        const event = await translate(socket, message, next);
        if (event && pairing.handleEvent(event)) journal.add(event);
      } catch (error) {
        dialog.warn(messageOf(error));
      }
    });
    return new Promise<number | undefined>((resolve) => {
      if (disconnectController.signal.aborted) resolve(undefined);
      disconnectController.signal.addEventListener('abort', () => resolve(undefined));
      socket.ev.on('connection.update', (update) => {
        if (update.connection === 'close') resolve(closeCodeOf(update));
      });
    }).finally(() => socket.end(undefined));
  }

  async function stayConnected(): Promise<never> {
    for (let attempts = 1; ; attempts++) {
      const code = await listen(await dial());
      await wait(RECONNECT_DELAY_MS, disconnectController.signal);
      if (disconnectController.signal.aborted || attempts === MAX_CONNECT_ATTEMPTS || stopReasonOf(code))
        throw new Refusal(texts.lostWhilePairing(code));
    }
  }

  return pairing.run(number, stayConnected()).finally(() => disconnectController.abort());
}

export async function connectProvider(setup: Setup, shouldPair: boolean): Promise<WhatsAppConnection> {
  const { home, language, flags, dialog, config } = setup;
  const texts = initWhatsAppTexts[language].baileys;
  const folder = authFolder(home);
  const baileys = loadBaileys(home) ?? (await installBaileys(setup));
  const currentNumber = linkedNumber(folder);
  const wantsRelink = flags.relink || flags.linkPhone;
  if (!currentNumber || wantsRelink || !(await dialog.confirm(texts.keepLink(currentNumber), { otherwise: true }))) {
    // Refuse to relink while the WhatsApp service runs: it would overwrite the new device's keys with its old ones.
    if (currentNumber && isUp(home, 'channel-whatsapp'))
      throw new Refusal(texts.inUse(commandLineFor('ctl stop channel-whatsapp')));
    const phone = await chooseLinkMethod(setup);
    prepareHome(home);
    await replaceFolder(folder, (staging) => linkDevice(setup, baileys, staging, phone));
  }
  const number = linkedNumber(folder) ?? '';
  dialog.done(texts.linked(number));
  return {
    paired: shouldPair ? [await pairByDevice(setup, baileys, number)] : [],
    edit(edit) {
      if (!settingsOf(config, whatsapp)?.acknowledgeRisk) edit.set(['whatsapp', 'acknowledgeRisk'], true);
    },
    next: texts.next(number),
  };
}
