// Links signal-cli to an account, as Signal Desktop is linked. An earlier link stays until the new one has worked.
import { SetupError } from '../../../shared/base/errors.ts';
import { prepareHome } from '../../../shared/base/home.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { replaceFolder } from '../../../shared/cli-kit/install.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import { qrCode } from '../../../shared/cli-kit/pairing.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { serviceOf } from '../../../shared/config/manifest.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { linkedAccount } from '../account.ts';
import { startSignalCli } from '../client/client.ts';
import type { Installation } from '../client/launch.ts';
import { RpcError } from '../client/protocol.ts';
import { signal } from '../manifest.ts';
import { signalTexts } from '../texts.ts';
import { explainFailure } from './program.ts';
import { initSignalTexts } from './texts.ts';

/** The name in the phone's list of linked devices. */
const DEVICE_NAME = 'Caraka';
/** Signal ends the wait for a scan well before this. */
const SCAN_TIMEOUT_MS = 600_000;

/** Shows one QR code, and resolves once the phone has scanned it. */
async function offerLink({ language, dialog }: Setup, installation: Installation) {
  const texts = initSignalTexts[language];
  const signalCli = await dialog.wait(texts.starting, (signal) => startSignalCli({ ...installation, signal }));
  const untilCancelled = <Value>(label: string, work: () => Promise<Value>) =>
    dialog.wait(label, (cancelSignal) => {
      cancelSignal.addEventListener('abort', () => signalCli.stop(0));
      return work();
    });
  try {
    const { deviceLinkUri } = await untilCancelled(texts.connecting, () => signalCli.call('startLink', {}));
    dialog.show(`\n${qrCode(deviceLinkUri)}\n`);
    await untilCancelled(texts.scan, () =>
      signalCli.call('finishLink', { deviceLinkUri, deviceName: DEVICE_NAME }, { timeoutMs: SCAN_TIMEOUT_MS }),
    );
  } finally {
    await signalCli.stop();
  }
}

async function linkDevice(setup: Setup, installation: Installation): Promise<void> {
  const { language, dialog } = setup;
  const texts = initSignalTexts[language];
  try {
    await replaceFolder(installation.folder, (folder) => offerLink(setup, { ...installation, folder }));
  } catch (error) {
    if (!(error instanceof RpcError)) return explainFailure(setup)(error);
    const failure = texts.linkFailed(escapeControls(error.message));
    if (!dialog.interactive) throw new Refusal(failure);
    dialog.warn(failure);
    if (!(await dialog.confirm(texts.tryAgain))) throw new Refusal(signalTexts[language].notLinked);
    await linkDevice(setup, installation);
  }
}

/** Resolves to the linked account. One is linked first if there is none, or if the user wants another. */
export async function obtainAccount(setup: Setup, installation: Installation) {
  const { home, language, flags, dialog } = setup;
  const texts = initSignalTexts[language];
  const current = linkedAccount(home);
  if (!current || flags.linkAgain || !(await dialog.confirm(texts.keepLink(current.number), { otherwise: true }))) {
    const service = serviceOf(signal);
    if (isUp(home, service)) throw new Refusal(texts.stopToLink(commandLineFor(`ctl stop ${service}`)));
    dialog.say(texts.whatLinkingMeans);
    prepareHome(home);
    await linkDevice(setup, installation);
  }
  const account = linkedAccount(home);
  if (!account) throw new SetupError(signalTexts[language].notLinked);
  dialog.done(texts.linked(account.number));
  return account;
}
