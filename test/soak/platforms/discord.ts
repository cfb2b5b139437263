import { tooManyRequests } from '../../support/fakes/discord/refusal.ts';
import { APP, BOT, startDiscord } from '../../support/fakes/discord.ts';
import { BYSTANDERS } from '../record.ts';
import { divert, type Platform, SEATS, type Show } from './platform.ts';

const SILENT_FLAG = 4096;

/** Two people write in direct chats, and two in rooms where each session is a thread. */
export async function discord(show: Show): Promise<Omit<Platform, 'name'>> {
  const dc = await startDiscord();
  const people = SEATS.map((seat) => ({
    from: `23000000000000000${seat}`,
    room: seat > 2 ? dc.createChannel().id : undefined,
  }));
  divert(dc.calls);
  divert(dc.shown, ({ message, channel, text }) => {
    if (!message) return;
    const { owner, parent } = dc.world.channels.get(channel) ?? {};
    const from = people.find(({ room }) => room === (parent ?? channel))?.from ?? owner;
    const buttons = Object.fromEntries(message.buttons.map((button) => [button.label, button.custom_id]));
    show({
      place: channel,
      text: text + message.files.map(({ bytes }) => bytes).join(''),
      isFile: message.files.length > 0,
      silent: Boolean(message.flags & SILENT_FLAG),
      buttons,
      isDeleted: () => Boolean(message.deleted),
      tap: (label) => dc.tap(message, buttons[label], from),
    });
  });
  const allowChats = people.flatMap(({ room }) => room ?? []);
  const traveller = people[1].from;
  return {
    ...dc,
    config: { appId: APP, allowFrom: people.map(({ from }) => from), allowChats, apiRoot: dc.apiRoot },
    env: { CARAKA_DISCORD_TOKEN: dc.token },
    people: [{ name: 'traveller', role: 'member', discord: traveller, telegram: `${BYSTANDERS.traveller}` }],
    desks: people.map(({ from, room }) => {
      let thread: string | undefined;
      return {
        person: from === traveller ? 'traveller' : undefined,
        withhold: (text) =>
          dc.intercept(({ body }) => {
            if (JSON.stringify(body ?? '').includes(text)) throw tooManyRequests(1);
          }),
        write(text, anew) {
          const message = dc.say(room ? `<@${BOT}> ${text}` : text, { from, channel: room && (anew ? room : thread) });
          if (anew) thread = message.id;
          return () => dc.redeliver(message);
        },
      };
    }),
    throttle: () =>
      void setTimeout(
        dc.throttle(({ route }) => route.endsWith('/messages'), 0.3),
        300,
      ),
  };
}
