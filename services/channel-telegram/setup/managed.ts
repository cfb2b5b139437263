// Makes Caraka's bot through a manager bot that the user owns. The manager's token stays in this process's memory, and
// its updates are only looked at: no poll has an offset, so Telegram keeps them all for the manager's own program.

import { setTimeout as sleep } from 'node:timers/promises';
import { SetupError } from '../../../shared/base/errors.ts';
import { parseBotFlags } from '../../../shared/cli-kit/bot.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { pair, qrCode } from '../../../shared/cli-kit/pairing.ts';
import { readSecretFile, warnIfOverridden } from '../../../shared/cli-kit/secret.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { settingsOf } from '../../../shared/config/schema.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { telegram } from '../manifest.ts';
import { type Bot, openBot, personOf } from './bot.ts';
import { initTelegramTexts } from './texts.ts';

/** A poll returns no more than this many updates, so later ones cannot be seen without discarding these. */
const MAX_VISIBLE_UPDATES = 100;
/** While an update waits, Telegram answers every poll at once. */
const POLL_PAUSE_MS = 1000;
/** The code stays in the bot's username, so it is short. Each guess at it would cost a stranger a new bot. */
const CODE_LENGTH = 8;

const usernameFor = (code: string) => `caraka_${code}_bot`;

/** Refuses a manager that cannot make a bot, or that another program reads. Returns the update types to ask for. */
async function checkManager({ home, language, config, dialog }: Setup, manager: Bot) {
  const texts = initTelegramTexts[language].manager;
  const { username, can_manage_bots } = manager.me;
  if (!can_manage_bots) throw new SetupError(texts.cannotManage(username));
  const { url, pending_update_count, allowed_updates } = await manager.fetchWebhookInfo();
  if (url) throw new Refusal(texts.hasWebhook(username));
  if (settingsOf(config, telegram)?.botUsername === username && isUp(home, 'channel-telegram'))
    throw new Refusal(texts.isOwnBot(username, commandLineFor('stop')));
  if (pending_update_count >= MAX_VISIBLE_UPDATES) throw new Refusal(texts.backlog(username));
  dialog.warn(texts.keepsAccess(username));
  // Only a poll can reveal another poller, and it would end that program's poll with an error. So ask first.
  if (!(await dialog.confirm(texts.isStopped(username), { initial: false }))) throw new Refusal(texts.running);
  // Telegram remembers this list, and drops updates of other types. So keep every type that the manager has chosen.
  return allowed_updates && [...new Set([...allowed_updates, 'managed_bot' as const])];
}

/** Shows the link that makes the bot, and resolves once the user confirms who made it. */
async function pairCreator(setup: Setup, manager: Bot) {
  const texts = initTelegramTexts[setup.language].manager;
  const updateTypes = await checkManager(setup, manager);
  let botId = 0;
  const creator = await pair(setup, {
    codeLength: CODE_LENGTH,
    invite(code) {
      const link = `https://t.me/newbot/${manager.me.username}/${usernameFor(code)}?name=Caraka`;
      setup.dialog.show(`\n${qrCode(link)}\n${link}`);
    },
    hint: texts.invite,
    async listen(code, signal) {
      let oldestUpdateId: number | undefined;
      for (;;) {
        const updates = await manager.poll({ allowed_updates: updateTypes }, signal);
        // Short polls do not conflict with another program's, but the updates that it confirms leave the queue.
        oldestUpdateId ??= updates[0]?.update_id;
        if (updates[0]?.update_id !== oldestUpdateId) throw new Refusal(texts.running);
        // Anyone can make a bot through a manager, so only the bot with the code in its username counts.
        const created = updates.find(
          ({ managed_bot }) => managed_bot?.bot.username?.toLowerCase() === usernameFor(code),
        )?.managed_bot;
        if (created) {
          botId = created.bot.id;
          return personOf(created.user);
        }
        if (updates.length >= MAX_VISIBLE_UPDATES) throw new Refusal(texts.backlog(manager.me.username));
        if (updates.length) await sleep(POLL_PAUSE_MS, undefined, { signal });
      }
    },
  });
  return { creator, botId };
}

/** Makes the bot and gets its token. The bot's creator becomes a sender, so nobody is left to pair. */
export async function createManagedBot(setup: Setup, managerTokenFile: string) {
  const texts = initTelegramTexts[setup.language].manager;
  if (!setup.dialog.interactive || managerTokenFile === '-') throw new SetupError(texts.needsTerminal);
  const { apiRoot, senderIdsFromFlag = [] } = parseBotFlags(setup, telegram);
  const managerToken = await readSecretFile(setup, '--manager-token-file', managerTokenFile);
  const manager = await openBot(setup, managerToken, apiRoot, { refused: texts.refused, otherPoller: texts.running });
  const { creator, botId } = await pairCreator(setup, manager);
  const secret = await manager.fetchManagedBotToken(botId);
  warnIfOverridden(setup, telegram.secrets.token, secret);
  const bot = await openBot(setup, secret, apiRoot);
  return { secret, bot, apiRoot, knownSenderIds: [creator.id, ...senderIdsFromFlag], shouldPair: false };
}
