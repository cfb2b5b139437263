// Puts the Channel for Signal together.
import type { Channel } from '../../shared/channel-kit/channel.ts';
import { followAppliedConfig, followServedIds } from '../../shared/channel-kit/served.ts';
import { stopWithAlert } from '../../shared/channel-kit/stop.ts';
import { wait } from '../../shared/channel-kit/wait.ts';
import { stateFolderOf } from '../../shared/runtime/channel-state.ts';
import type { Service } from '../../shared/runtime/service.ts';
import { type Account, dataFolder, installationOf } from './account.ts';
import { MAX_FILE_BYTES, openAttachments } from './attachments.ts';
import { createConnection } from './connection.ts';
import { fits } from './format.ts';
import { createTranslator } from './incoming.ts';
import { createIntake } from './intake.ts';
import { createKeyWatch } from './keys.ts';
import { type Settings, signal } from './manifest.ts';
import { createOutgoing } from './outgoing.ts';
import { openSentMessages } from './sent.ts';
import { signalTexts } from './texts.ts';

/** The apps show that someone is typing for 15 seconds. */
const TYPING_REFRESH_MS = 10_000;
/** A progress message rings and leaves "This message was deleted" behind, so a quick task gets none. */
const PROGRESS_DELAY_MS = 8000;
/** A message takes only ten edits. With the delay, this makes one a minute. */
const PROGRESS_EVERY_MS = 52_000;

export function createChannel(service: Service, settings: Settings, account: Account) {
  const { home, config, log } = service;
  const texts = signalTexts[config.language];
  const stateFolder = stateFolderOf(home, signal);
  const servedIds = followServedIds(service, signal.name);
  const isServed = (uuid: string) => servedIds().includes(uuid);
  const isPersonalAccount = () => isServed(account.uuid);
  const workspaceSlugs = followAppliedConfig(service, ({ workspaces }) =>
    workspaces.map(({ slug }) => slug.toLowerCase()),
  );

  const sent = openSentMessages(stateFolder, log);
  const attachments = openAttachments(dataFolder(home), texts, log);
  const connection = createConnection(service, installationOf(home, settings, config.proxy), account, sent.record);
  const keys = createKeyWatch(stateFolder, account, servedIds, log);
  const translate = createTranslator({ account, isServed, isPersonalAccount, workspaceSlugs, sent, attachments });
  const { showTyping, ...outgoing } = createOutgoing({ account, stateFolder, connection, sent, keys, texts, log });

  const channel: Channel = {
    capabilities: { buttons: false, edit: true, rooms: true, liveThreadNames: false },
    fits,
    longTextAs: 'txt',
    async listen(say, stopSignal) {
      keys.reportThrough(say);
      const intake = createIntake({ say, keys, translate, log, signal: stopSignal });
      const problem = await connection.keepRunning(intake, stopSignal);
      if (problem) await stopWithAlert(service, say, 'signal_stopped', problem);
    },
    ...outgoing,
    maxUploadBytes: MAX_FILE_BYTES,
    download: { maxBytes: MAX_FILE_BYTES, open: attachments.open },
    typing: { refreshMs: TYPING_REFRESH_MS, show: showTyping },
    preview: { pace: () => ({ everyMs: PROGRESS_EVERY_MS }) },
    inspect: async () => (isPersonalAccount() ? texts.hearsInGroupAsOwner : texts.hearsInGroup),
    async gate({ kind, signal: deliverySignal }) {
      if (kind === 'preview') await wait(PROGRESS_DELAY_MS, deliverySignal);
    },
  };
  return { channel, stopSignalCli: connection.stop };
}
