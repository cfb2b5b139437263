import { Option } from 'commander';
import { obtainBot } from '../../../shared/cli-kit/bot.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { escapeControls } from '../../../shared/cli-kit/output.ts';
import { pair, qrCode } from '../../../shared/cli-kit/pairing.ts';
import type { ChannelSetup, Connection, Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { telegram } from '../manifest.ts';
import type { Bot } from './bot.ts';
import { initTelegramTexts } from './texts.ts';

/** A bot with a webhook cannot be polled, and the webhook may be another program's. */
async function clearWebhook({ language, flags, dialog }: Setup, bot: Bot) {
  const t = initTelegramTexts[language];
  const url = await bot.webhook();
  if (!url) return;
  // Show only the host, because the rest of the URL often holds that program's secret.
  const host = URL.canParse(url) ? new URL(url).host : escapeControls(url.split('/')[0] ?? '');
  if (!flags.deleteWebhook && !(await dialog.confirm(t.deleteWebhook(host), { initial: false })))
    throw new Refusal(t.webhookKept(host));
  await bot.deleteWebhook();
  dialog.done(t.webhookDeleted);
}

function pairOperator(setup: Setup, bot: Bot) {
  const { language, dialog, config } = setup;
  const t = initTelegramTexts[language];
  return pair(setup, {
    invite(code) {
      const link = `https://t.me/${bot.me.username}?start=${code}`;
      dialog.show(`\n${qrCode(link)}\n${link}`);
    },
    hint: t.invite,
    listen: (code, signal) =>
      bot.listen(code, signal, ({ message, edited_message }) => {
        const { from, text } = message ?? edited_message ?? {};
        const isTask =
          settingsOf(config, telegram)?.allowFrom.includes(`${from?.id}`) && !/^\/start\b/.test(text ?? '');
        return isTask ? new Refusal(t.tasksWaiting(commandLineFor('start'))) : undefined;
      }),
  });
}

async function connect(setup: Setup): Promise<Connection> {
  const { home, language, flags, dialog, config } = setup;
  const t = initTelegramTexts[language];
  const { allowFrom = [], allowChats = [], botUsername, topics = true } = settingsOf(config, telegram) ?? {};
  const { secret, bot, apiRoot, named, pairs } = await obtainBot(setup, telegram, t, async (token, root) =>
    (await import('./bot.ts')).openBot(setup, token, root),
  );
  const { username, has_topics_enabled } = bot.me;
  dialog.done(t.connected(username));
  if (topics && !has_topics_enabled) dialog.warn(t.topicsOff(username));

  // A second poller would take the bridge's messages and end its poll.
  const polling = isUp(home, 'channel-telegram');
  if (pairs && polling) throw new Refusal(t.bridgePolling(commandLineFor('stop')));
  await clearWebhook(setup, bot);
  const person = pairs ? await pairOperator(setup, bot) : undefined;
  const senders = new Set(person ? [person.id] : named);

  return {
    secrets: { 'telegram.token': secret },
    edit(edit) {
      if (username !== botUsername) edit.set(['telegram', 'botUsername'], username);
      for (const id of senders) {
        if (!allowFrom.includes(id)) edit.append(['telegram', 'allowFrom'], id);
        if (!allowChats.includes(id)) edit.append(['telegram', 'allowChats'], id);
      }
      if (flags.apiRoot) edit.set(['telegram', 'apiRoot'], apiRoot);
    },
    async afterwards() {
      if (person) await bot.tell(person.id, t.paired);
    },
    next: t.next(username),
  };
}

export const telegramSetup: ChannelSetup = {
  ...telegram,
  flags: (language) => [new Option('--delete-webhook', initTelegramTexts[language].deleteWebhookFlag)],
  connect,
};
