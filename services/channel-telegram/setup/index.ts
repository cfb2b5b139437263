import { Option } from 'commander';
import { obtainBot } from '../../../shared/cli-kit/bot.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import { pair, qrCode } from '../../../shared/cli-kit/pairing.ts';
import { addSenders, sendersOf } from '../../../shared/cli-kit/senders.ts';
import type { ChannelSetup, ChannelSetupResult, Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { telegram } from '../manifest.ts';
import type { Bot } from './bot.ts';
import { initTelegramTexts } from './texts.ts';

/** Deletes the bot's webhook, which blocks polling. Asks first, because another program may depend on it. */
async function clearWebhook({ language, flags, dialog }: Setup, bot: Bot) {
  const texts = initTelegramTexts[language];
  const { url: webhookUrl } = await bot.fetchWebhookInfo();
  if (!webhookUrl) return;
  // Show only the host, because the rest of the URL often holds that program's secret.
  const host = URL.canParse(webhookUrl) ? new URL(webhookUrl).host : escapeControls(webhookUrl.split('/')[0] ?? '');
  if (!flags.deleteWebhook && !(await dialog.confirm(texts.deleteWebhook(host), { initial: false })))
    throw new Refusal(texts.webhookKept(host));
  await bot.deleteWebhook();
  dialog.done(texts.webhookDeleted);
}

function pairOperator(setup: Setup, bot: Bot) {
  const { language, dialog, config } = setup;
  const texts = initTelegramTexts[language];
  return pair(setup, {
    invite(code) {
      const pairingLink = `https://t.me/${bot.me.username}?start=${code}`;
      dialog.show(`\n${qrCode(pairingLink)}\n${pairingLink}`);
    },
    hint: texts.invite,
    listen: (code, signal) =>
      bot.listen(code, signal, ({ message, edited_message }) => {
        const { from, text } = message ?? edited_message ?? {};
        const isTask = sendersOf(config, telegram.name).includes(`${from?.id}`) && !/^\/start\b/.test(text ?? '');
        return isTask ? new Refusal(texts.tasksWaiting(commandLineFor('start'))) : undefined;
      }),
  });
}

async function findOrCreateBot(setup: Setup) {
  const { managerTokenFile } = setup.flags;
  if (typeof managerTokenFile === 'string')
    return (await import('./managed.ts')).createManagedBot(setup, managerTokenFile);
  const { senderIdsFromFlag, ...found } = await obtainBot(
    setup,
    telegram,
    initTelegramTexts[setup.language],
    async (token, root) => (await import('./bot.ts')).openBot(setup, token, root),
  );
  return { ...found, knownSenderIds: senderIdsFromFlag };
}

async function connect(setup: Setup): Promise<ChannelSetupResult> {
  const { home, language, flags, dialog, config } = setup;
  const texts = initTelegramTexts[language];
  const { allowChats = [], botUsername, topics: topicsEnabled = true } = settingsOf(config, telegram) ?? {};
  const { secret, bot, apiRoot, knownSenderIds, shouldPair } = await findOrCreateBot(setup);
  const { username, has_topics_enabled } = bot.me;
  dialog.done(texts.connected(username));
  if (topicsEnabled && !has_topics_enabled) dialog.warn(texts.topicsOff(username));

  // Pairing polls Telegram too, so it would take messages that are meant for the running bridge.
  const isBridgePolling = isUp(home, 'channel-telegram');
  if (shouldPair && isBridgePolling) throw new Refusal(texts.bridgePolling(commandLineFor('stop')));
  await clearWebhook(setup, bot);
  const pairedPerson = shouldPair ? await pairOperator(setup, bot) : undefined;
  const senderIds = new Set(pairedPerson ? [pairedPerson.id] : knownSenderIds);

  return {
    secrets: { [telegram.secrets.token.file]: secret },
    edit(edit) {
      if (username !== botUsername) edit.set(['telegram', 'botUsername'], username);
      addSenders(setup, edit, telegram.name, senderIds);
      for (const id of senderIds) if (!allowChats.includes(id)) edit.append(['telegram', 'allowChats'], id);
      if (flags.apiRoot) edit.set(['telegram', 'apiRoot'], apiRoot);
    },
    async afterwards() {
      if (pairedPerson) await bot.tell(pairedPerson.id, texts.paired);
    },
    next: texts.next(username),
  };
}

export const telegramSetup: ChannelSetup = {
  ...telegram,
  flags: (language) => [
    new Option('--delete-webhook', initTelegramTexts[language].deleteWebhookFlag),
    new Option('--manager-token-file <path>', initTelegramTexts[language].manager.flag).conflicts('tokenFile'),
  ],
  connect,
};
