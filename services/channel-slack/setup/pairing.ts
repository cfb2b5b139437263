// Pairs whoever sends the one-time code to the bot in a direct message.

import { EventEmitter, on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { GenericMessageEvent } from '@slack/web-api';
import { pair } from '../../../shared/cli-kit/pairing.ts';
import { sendersOf } from '../../../shared/cli-kit/senders.ts';
import type { Setup } from '../../../shared/cli-kit/step.ts';
import type { Envelope } from '../client/socket.ts';
import { slack } from '../manifest.ts';
import type { App, Bot } from './bot.ts';
import { initSlackTexts } from './texts.ts';

const RECONNECT_DELAY_MS = 500;

/** The envelope's message, if a person wrote it to the bot directly. */
function directMessageIn({ body }: Envelope) {
  const { event } = body as { event?: GenericMessageEvent };
  return event?.type === 'message' && event.channel_type === 'im' && !event.subtype && !event.bot_id
    ? event
    : undefined;
}

/** Resolves to the messages that held a code. The last is the paired person's, and any others were declined. */
export async function pairSender(setup: Setup, bot: Bot, app: App) {
  const { language, config, dialog } = setup;
  const texts = initSlackTexts[language];
  const senderIds = sendersOf(config, slack.name);
  const events = new EventEmitter().on('error', () => {});
  const finished = new AbortController();

  function onEnvelope(envelope: Envelope) {
    const message = directMessageIn(envelope);
    if (!message) return;
    // Slack repeats what is not acknowledged. What someone wrote before they were allowed must not come back as a task.
    if (!senderIds.includes(message.user)) envelope.ack().catch(() => {});
    events.emit('message', message);
  }

  // Connect before showing the code, so that the code is not sent to an app that is offline.
  let socket = await dialog.wait(texts.connecting, () => app.connect(onEnvelope));
  async function reconnectAfterDrops() {
    for (;;) {
      await socket.closed;
      await sleep(RECONNECT_DELAY_MS, undefined, { signal: finished.signal });
      socket = await app.connect(onEnvelope);
    }
  }
  reconnectAfterDrops().catch((error) => events.emit('error', error));

  const codeMessages: GenericMessageEvent[] = [];
  try {
    await pair(setup, {
      invite(code) {
        dialog.say(texts.sendCode(bot.name, bot.chatLink));
        dialog.show(`\n${code}\n`);
      },
      hint: texts.waiting,
      async listen(code, signal) {
        for await (const [message] of on(events, 'message', { signal }) as AsyncIterable<[GenericMessageEvent]>) {
          // Slack's apps may keep the formatting of pasted text, so the code can come with marks around it.
          if (!message.text?.toLowerCase().includes(code)) continue;
          const user = await bot.fetchUser(message.user);
          codeMessages.push(message);
          return {
            id: message.user,
            name: [user?.real_name, user?.name && `(@${user.name})`].filter(Boolean).join(' '),
          };
        }
        throw signal.reason;
      },
    });
    return codeMessages;
  } finally {
    finished.abort();
    await socket.close();
  }
}
