// Builds Slack's implementation of the `Channel` interface from the other modules in this folder.

import { SetupError } from '../../shared/base/errors.ts';
import type { Channel } from '../../shared/channel-kit/channel.ts';
import { createRetrier } from '../../shared/channel-kit/retrier.ts';
import { followServedIds } from '../../shared/channel-kit/served.ts';
import { settingsOf } from '../../shared/config/schema.ts';
import { lines } from '../../shared/markdown/write.ts';
import type { Service } from '../../shared/runtime/service.ts';
import { readSecret } from '../../shared/secrets/secrets.ts';
import { COMMAND_PREFIX } from './app.ts';
import type { Bot } from './bot.ts';
import { createClient } from './client/client.ts';
import { createDirectory } from './directory.ts';
import { fitsInOneMessage } from './format.ts';
import { createHealth } from './health.ts';
import { listen } from './listen.ts';
import { slack } from './manifest.ts';
import { edit, post, remove, upload } from './outgoing.ts';
import { openSendLog } from './send-log.ts';
import { openStateFile } from './state.ts';
import { slackTexts } from './texts.ts';
import { openThread, renameThread } from './threads.ts';

export function createSlack(service: Service): Channel {
  const { home, config, log } = service;
  const settings = settingsOf(config, slack);
  const texts = slackTexts[config.language];
  const token = readSecret(home, slack.secrets.token);
  const appToken = readSecret(home, slack.secrets.appToken);
  if (!settings || !token || !appToken) throw new SetupError(texts.notSetUp);
  const clientFor = (secret: string, badTokenText: string) =>
    createClient({
      token: secret,
      apiRoot: settings.apiRoot,
      proxy: config.proxy,
      onBadToken: () => service.fail(new SetupError(badTokenText)),
    });
  const client = clientFor(token, texts.badToken);
  const appClient = clientFor(appToken, texts.badAppToken);
  const health = createHealth(service, texts);
  let setCommandNames: (names: string[]) => void;
  const commandNames = new Promise<string[]>((resolve) => {
    setCommandNames = resolve;
  });

  /** The token does not say whose it is, so nothing can be read or sent until Slack has. */
  const botPromise = createRetrier({}, log)
    .retry(() => client.api.auth.test().catch(health.countFailure))
    .then(({ user_id: id = '', user }): Bot => {
      const stateFile = openStateFile(home, id);
      return {
        ...client,
        id,
        handle: `@${user}`,
        settings,
        servedIds: followServedIds(service, slack.name),
        stateFile,
        sendLog: openSendLog(home, log),
        directory: createDirectory(client, stateFile),
        commandNames,
        threadRequesters: new Map(),
        log,
        texts,
      };
    });
  const withBot =
    <Args extends unknown[], Result>(call: (bot: Bot, ...args: Args) => Promise<Result>) =>
    async (...args: Args) =>
      call(await botPromise, ...args);

  return {
    capabilities: { buttons: true, edit: true, rooms: true, liveThreadNames: false, lacksReplies: true },
    fits: fitsInOneMessage,
    commandPrefix: COMMAND_PREFIX,
    listen: async (say, signal) => listen(await botPromise, { appClient, health, say, signal }),
    post: withBot(post),
    upload: withBot(upload),
    // Slack takes a gigabyte, but a file is held in memory while it is sent.
    maxUploadBytes: 50 * 2 ** 20,
    edit: withBot(edit),
    remove: withBot(remove),
    // Slack has no way to close a thread.
    threads: { open: withBot(openThread), rename: withBot(renameThread), close: async () => {} },
    // Slack allows an app about 50 edits a minute in all. Previews stay well below that, so that cards need not wait.
    preview: { pace: () => ({ everyMs: 3000 }) },
    download: { maxBytes: 500 * 2 ** 20, open: ({ ref }) => client.download(ref) },
    inspect: async () => lines(texts.hearsSome, settings.threads ? texts.threadsWork : texts.noThreads),
    menu: async (entries) => setCommandNames(entries.map(({ name }) => name)),
  };
}
