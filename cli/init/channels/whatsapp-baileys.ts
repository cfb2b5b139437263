// Installs Baileys and links a number. Both are made beside their final place and moved in whole.

import { isUp } from '../../../shared/bridge.ts';
import { channels } from '../../../shared/config/schema.ts';
import { SetupError } from '../../../shared/errors.ts';
import { prepareHome } from '../../../shared/home.ts';
import { initWhatsAppTexts } from '../../../shared/texts/init-whatsapp.ts';
import { authFolder, linkedNumber, openAuth } from '../../../shared/whatsapp/auth.ts';
import {
  type Baileys,
  closeCodeOf,
  createDialler,
  loadBaileys,
  OUTDATED,
  PINNED_BAILEYS,
  RESTART_REQUIRED,
} from '../../../shared/whatsapp/baileys.ts';
import { ownCommand } from '../../hint.ts';
import { installPackage, replaceFolder } from '../../install.ts';
import { withTilde } from '../../paths.ts';
import { Refusal } from '../../verb.ts';
import { checked } from '../flags.ts';
import { qrCode } from '../pairing.ts';
import type { Connection, Setup } from '../step.ts';

const Phone = channels.whatsapp.unwrap().shape.allowFrom.element;
const MOST_DIALS = 4;

async function install({ home, language, flags, dialog }: Setup) {
  const t = initWhatsAppTexts[language].baileys;
  const folder = home.baileys;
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
  const { dial, learnVersion } = await createDialler(baileys, auth, config.proxy);
  let invited = false;

  /** Resolves once the socket is open, or to the code with which it closed. */
  async function attempt(signal: AbortSignal) {
    const socket = dial();
    async function invite(qr: string) {
      if (phone && invited) return;
      invited = true;
      const code = phone && (await socket.requestPairingCode(phone));
      dialog.show(code ? `\n\n    ${code.slice(0, 4)}-${code.slice(4)}\n` : `\n\n${qrCode(qr)}`);
    }
    const outcome = await new Promise<'open' | number | undefined>((resolve) => {
      signal.addEventListener('abort', () => resolve(undefined));
      socket.ev.on('connection.update', (update) => {
        if (update.qr) invite(update.qr).catch(() => resolve(undefined));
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
      if (dials === MOST_DIALS || (outcome !== RESTART_REQUIRED && outcome !== OUTDATED))
        throw new Refusal(invited ? t.notLinked(outcome) : t.unreachable(outcome));
      if (outcome === OUTDATED) await learnVersion();
    }
  });
}

export async function connectProvider(setup: Setup): Promise<Connection> {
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
    edit: (edit) => void (config.whatsapp?.acknowledgeRisk || edit.set(['whatsapp', 'acknowledgeRisk'], true)),
    next: t.next(number),
  };
}
