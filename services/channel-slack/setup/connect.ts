// Checks the app's two tokens, and pairs.
import type { GenericMessageEvent } from '@slack/web-api';
import { SetupError } from '../../../shared/base/errors.ts';
import { obtainBot } from '../../../shared/cli-kit/bot.ts';
import { commandLineFor } from '../../../shared/cli-kit/hint.ts';
import { obtainSecret } from '../../../shared/cli-kit/secret.ts';
import { addSenders, sendersOf } from '../../../shared/cli-kit/senders.ts';
import type { ChannelSetupResult, Setup } from '../../../shared/cli-kit/step.ts';
import { Refusal } from '../../../shared/cli-kit/verb.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { prepareStateFolder } from '../../../shared/runtime/channel-state.ts';
import { slack } from '../manifest.ts';
import { openStateFile } from '../state.ts';
import { createAppLink } from './app-manifest.ts';
import { initSlackTexts } from './texts.ts';

/**
 * Records where the bridge's first start begins to read history: after the pairing code, so that neither the code nor
 * anything before it becomes a task. The place of an earlier sender stays, since tasks of theirs may be waiting, and
 * the bridge skips just their codes.
 */
function saveCursor({ home, config }: Setup, botId: string, codeMessages: GenericMessageEvent[]) {
  prepareStateFolder(home, slack);
  const stateFile = openStateFile(home, botId);
  const code = codeMessages.at(-1);
  if (code) stateFile.state.pairingCodes = codeMessages.map(({ ts }) => ts);
  if (code && !sendersOf(config, slack.name).includes(code.user))
    stateFile.keep(code.channel, code.user).after = code.ts;
  stateFile.save();
}

export async function connect(setup: Setup): Promise<ChannelSetupResult> {
  const { home, language, flags, dialog } = setup;
  const texts = initSlackTexts[language];
  const appTokenFile = flags.appTokenFile as string | undefined;
  if (appTokenFile === '-' && flags.tokenFile === '-') throw new SetupError(texts.oneStandardInput);
  const { secret, bot, apiRoot, senderIdsFromFlag, shouldPair } = await obtainBot(
    setup,
    slack,
    { ...texts, howTo: texts.botToken.howTo(createAppLink(language)), token: texts.botToken.question },
    async (token, root) => (await import('./bot.ts')).openBot(setup, token, root),
  );
  // Pairing opens a socket too, so it would take messages and taps that are meant for the running bridge.
  if (shouldPair && isUp(home, 'channel-slack')) throw new Refusal(texts.bridgeRunning(commandLineFor('stop')));
  const { secret: appToken, proof: app } = await obtainSecret(setup, {
    secret: slack.secrets.appToken,
    howTo: texts.appToken.howTo(`https://api.slack.com/apps/${bot.appId}/general`),
    question: texts.appToken.question,
    file: appTokenFile,
    fileFlag: '--app-token-file',
    verify: async (token) => (await import('./bot.ts')).openApp(setup, bot, token, apiRoot),
  });
  dialog.done(texts.connected(bot.name, bot.team));
  const codeMessages = shouldPair ? await (await import('./pairing.ts')).pairSender(setup, bot, app) : [];
  const codeMessage = codeMessages.at(-1);

  return {
    secrets: { [slack.secrets.token.file]: secret, [slack.secrets.appToken.file]: appToken },
    edit(edit) {
      addSenders(setup, edit, slack.name, codeMessage ? [codeMessage.user] : (senderIdsFromFlag ?? []));
      if (flags.apiRoot) edit.set(['slack', 'apiRoot'], apiRoot);
    },
    async afterwards() {
      // A running Slack channel owns the state file.
      if (!isUp(home, 'channel-slack')) saveCursor(setup, bot.id, codeMessages);
      if (codeMessage) await bot.tell(codeMessage.channel, texts.paired);
    },
    next: texts.next(bot.name, bot.chatLink),
  };
}
