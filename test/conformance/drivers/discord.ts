import type { Message } from '../../support/fakes/discord/world.ts';
import { APP, type DiscordOptions, OWNER, ROOM, startDiscord } from '../../support/fakes/discord.ts';
import type { Platform, Who } from '../driver.ts';

const idOf = (who?: Who) => (who === 'stranger' ? '230000000000000666' : (who?.id ?? OWNER));

export async function discordPlatform(options?: DiscordOptions) {
  const dc = await startDiscord(options);
  const cards = new Map<string, Message>();
  let last: Message;

  const platform: Platform = {
    services: ['channel-discord'],
    config: { discord: { appId: APP, allowFrom: [OWNER], allowChats: [ROOM], apiRoot: dc.apiRoot } },
    env: { CARAKA_DISCORD_TOKEN: dc.token },
    transcript() {
      const seen = dc.shown.slice(-15).map(({ kind, channel, text, buttons = [] }) => {
        const labels = buttons.map(({ label }) => ` [${label}]`).join('');
        return `${kind} ${channel}: ${JSON.stringify(text.slice(0, 300))}${labels}`;
      });
      const refused = dc.calls.filter(({ error }) => error).map(({ route, error }) => `${route}: ${error}`);
      return ['--- shown in Discord', ...seen, '--- refused by Discord', ...refused.slice(-10)].join('\n');
    },
    close: dc.close,
    say(text, who) {
      last = dc.say(text, { from: idOf(who) });
    },
    attach: (name, content, caption) =>
      dc.say(caption, { files: [{ name, mime: 'text/plain; charset=utf-8', bytes: Buffer.from(content) }] }),
    seen: (who) =>
      dc.view(dc.world.directChat(idOf(who)).id).map((message) => {
        const { id, t, text, files, buttons } = message;
        if (buttons.length) cards.set(id, { ...message });
        return {
          id,
          t,
          text: text + files.map(({ bytes }) => bytes).join(''),
          options: buttons.map(({ label }) => label),
        };
      }),
    glimpsed: () => dc.shown.map(({ text }) => text),
    choose({ id }, label, who) {
      const card = cards.get(id);
      if (card) dc.tap(card, card.buttons.find((button) => button.label === label)?.custom_id ?? '', idOf(who));
    },
    redeliver: () => dc.redeliver(last),
    rateLimit(text) {
      dc.throttle(({ body }) => Boolean(body.content?.includes(text)), 1);
      return () => dc.calls.filter(({ status }) => status === 429).length;
    },
  };
  return { ...platform, dc };
}
