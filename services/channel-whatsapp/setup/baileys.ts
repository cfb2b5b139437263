// Installs Baileys and links a number. Both are made beside their final place and moved in whole.

import type { WASocket } from '@whiskeysockets/baileys';
import { messageOf, SetupError } from '../../../shared/base/errors.ts';
import { prepareHome } from '../../../shared/base/home.ts';
import { wait } from '../../../shared/channel-kit/wait.ts';
import { checked } from '../../../shared/cli-kit/flags.ts';
import { ownCommand } from '../../../shared/cli-kit/hint.ts';
import { installPackage, replaceFolder } from '../../../shared/cli-kit/install.ts';
import { qrCode } from '../../../shared/cli-kit/pairing.ts';
import { withTilde } from '../../../shared/cli-kit/paths.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { authFolder, linkedNumber, openAuth } from '../baileys/auth.ts';
import { createTranslator } from '../baileys/incoming.ts';
import { takeMessages } from '../baileys/intake.ts';
import { openJournal } from '../baileys/journal.ts';
import {
  type Baileys,
  closeCodeOf,
  createDialler,
  endingOf,
  loadBaileys,
  OUTDATED,
  PINNED_BAILEYS,
  RESTART_REQUIRED,
} from '../baileys/library.ts';
import { openContacts } from '../contacts.ts';
import { pathInHome, whatsapp } from '../manifest.ts';
import { createPairing, type WhatsAppConnection } from './pairing.ts';
import { watchQr } from './qr.ts';
import { initWhatsAppTexts } from './texts.ts';

const Phone = whatsapp.settings.shape.allowFrom.element;
const MOST_DIALS = 4;
const REDIAL_MS = 1000;

async function install({ home, language, flags, dialog }: Setup) {
  const t = initWhatsAppTexts[language].baileys;
  const folder = pathInHome(home, 'baileys');
  if (!(flags.install ?? (await dialog.confirm(t.offer(PINNED_BAILEYS, withTilde(folder))))))
    throw new SetupError(t.needsInstall);
  await dialog.wait(t.installing(PINNED_BAILEYS), (signal) =>
    installPackage(folder, PINNED_BAILEYS, language, { moreFlags: ['--ignore-scripts'], signal }),
  );
  const baileys = loadBaileys(home);
  if (!baileys) throw new SetupError(t.needsInstall);
  dialog.done(t.installed(PINNED_BAILEYS));
  return baileys;
}

/** The number to ask a pairing code for, or nothing for a QR code. */
async function chooseWay({ language, flags, dialog }: Setup) {
  const t = initWhatsAppTexts[language];
  if (flags.linkPhone) return checked('--link-phone', flags.linkPhone, Phone, language);
  const ways = (['qr', 'code'] as const).map((value) => ({ value, label: t.baileys.ways[value] }));
  if ((await dialog.choose(t.baileys.how, ways, 'qr')) === 'qr') return;
  return dialog.ask(t.baileys.numberToLink, (typed) => checked(t.number, typed, Phone, language));
}

async function link(setup: Setup, baileys: Baileys, folder: string, phone?: string) {
  const { language, dialog, config } = setup;
  const t = initWhatsAppTexts[language].baileys;
  const auth = openAuth(baileys, folder);
  const dial = await createDialler(baileys, auth, config.proxy);
  let invited = false;

  /** Resolves once the socket is open, or to the code with which it closed. */
  async function attempt(signal: AbortSignal) {
    const socket = await dial();
    async function invite(qr: string, rescan: boolean) {
      if (phone && invited) return;
      invited = true;
      if (rescan) dialog.say(t.scanAgain);
      const code = phone && (await socket.requestPairingCode(phone));
      dialog.show(code ? `\n\n    ${code.slice(0, 4)}-${code.slice(4)}\n` : `\n\n${qrCode(qr)}`);
    }
    const outcome = await new Promise<'open' | number | undefined>((resolve) => {
      if (signal.aborted) resolve(undefined);
      signal.addEventListener('abort', () => resolve(undefined));
      watchQr(baileys, socket, auth, (qr, rescan) => invite(qr, rescan).catch(() => resolve(undefined)));
      socket.ev.on('connection.update', (update) => {
        if (update.connection === 'open') resolve('open');
        if (update.connection === 'close') resolve(closeCodeOf(update));
      });
    });
    await socket.end(undefined);
    return outcome;
  }

  await dialog.wait(phone ? t.enterCode : t.scan, async (signal) => {
    for (let dials = 1; ; dials++) {
      const outcome = await attempt(signal);
      if (outcome === 'open') return auth.save();
      if (dials < MOST_DIALS && (outcome === RESTART_REQUIRED || outcome === OUTDATED)) continue;
      if (!invited) throw new Refusal(t.unreachable(outcome));
      const otherWay = phone ? '' : `\n${t.tryCode(ownCommand('init whatsapp --link-phone NUMBER'))}`;
      throw new Refusal(t.notLinked(outcome) + otherWay);
    }
  });
}

/** Stays connected as the linked `number` until somebody has paired, and resolves to their id. */
async function pairByDevice(setup: Setup, baileys: Baileys, number: string) {
  const { home, language, dialog, config } = setup;
  const t = initWhatsAppTexts[language].baileys;
  const dial = await createDialler(baileys, openAuth(baileys, authFolder(home)), config.proxy);
  const translate = createTranslator(
    baileys,
    number,
    openContacts(home, settingsOf(config, whatsapp)?.allowFrom ?? []),
  );
  const pairing = createPairing(setup);
  const journal = openJournal(home);
  const done = new AbortController();

  /** Resolves to the code with which the socket closed. A task that arrives is left in the journal, for the bridge. */
  function listen(socket: WASocket) {
    takeMessages(baileys, socket, async (message, next) => {
      try {
        const heard = await translate(socket, message, next);
        if (heard && pairing.hear(heard)) journal.add(heard);
      } catch (error) {
        dialog.warn(messageOf(error));
      }
    });
    return new Promise<number | undefined>((resolve) => {
      if (done.signal.aborted) resolve(undefined);
      done.signal.addEventListener('abort', () => resolve(undefined));
      socket.ev.on('connection.update', (update) => {
        if (update.connection === 'close') resolve(closeCodeOf(update));
      });
    }).finally(() => socket.end(undefined));
  }

  async function stayConnected(): Promise<never> {
    for (let dials = 1; ; dials++) {
      const code = await listen(await dial());
      await wait(REDIAL_MS, done.signal);
      if (done.signal.aborted || dials === MOST_DIALS || endingOf(code)) throw new Refusal(t.lostWhilePairing(code));
    }
  }

  return pairing.run(number, stayConnected()).finally(() => done.abort());
}

export async function connectProvider(setup: Setup, pairs: boolean): Promise<WhatsAppConnection> {
  const { home, language, flags, dialog, config } = setup;
  const t = initWhatsAppTexts[language].baileys;
  const folder = authFolder(home);
  const baileys = loadBaileys(home) ?? (await install(setup));
  const earlier = linkedNumber(folder);
  const asked = flags.relink || flags.linkPhone;
  if (!earlier || asked || !(await dialog.confirm(t.keepLink(earlier), { otherwise: true }))) {
    // The service would go on writing its old keys among the new.
    if (earlier && isUp(home, 'channel-whatsapp')) throw new Refusal(t.inUse(ownCommand('ctl stop channel-whatsapp')));
    const phone = await chooseWay(setup);
    prepareHome(home);
    await replaceFolder(folder, (staging) => link(setup, baileys, staging, phone));
  }
  const number = linkedNumber(folder) ?? '';
  dialog.done(t.linked(number));
  return {
    paired: pairs ? [await pairByDevice(setup, baileys, number)] : [],
    edit: (edit) =>
      void (settingsOf(config, whatsapp)?.acknowledgeRisk || edit.set(['whatsapp', 'acknowledgeRisk'], true)),
    next: t.next(number),
  };
}
