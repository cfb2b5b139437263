// The three fake platforms, each with four people at their desks, and the ways in which each can go wrong.
import { APP, BOT, startDiscord } from '../support/fakes/discord.ts';
import { startTelegram } from '../support/fakes/telegram.ts';
import { Refusal, startCloud } from '../support/fakes/whatsapp/cloud.ts';
import { type ChannelName, type Post, REVIEWER } from './record.ts';

export interface Desk {
  /** Goes on in the last thread unless `anew`. Returns how to have the platform deliver the message again. */
  write(text: string, anew: boolean): () => void;
}

export interface Platform {
  name: ChannelName;
  config: { allowChats?: string[]; [setting: string]: unknown };
  env: NodeJS.ProcessEnv;
  desks: Desk[];
  intercept(fault: (call: { holdMs?: number; loseAnswer?: boolean }) => void): unknown;
  outage(ms: number): unknown;
  throttle(): void;
  close(): Promise<unknown>;
}

type Show = (post: Omit<Post, 'at' | 'channel'>) => void;

const SEATS = [1, 2, 3, 4];
const SILENT_FLAG = 4096;

/** A fake keeps all that it sees, for tests to search. Here each entry is read once, as it comes. */
function divert<Entry>(list: Entry[], take: (entry: Entry) => unknown = () => {}) {
  list.push = (entry) => Number(take(entry));
}

async function telegram(show: Show): Promise<Omit<Platform, 'name'>> {
  const tg = await startTelegram();
  const people = SEATS.map((seat) => tg.setChat(1000 + seat));
  tg.setChat(REVIEWER);
  const topics = new Map<number | undefined, number | undefined>();
  divert(tg.calls);
  divert(tg.shown, ({ kind, chat, thread, text, message }) => {
    if (kind !== 'send' || !message) return;
    topics.set(chat, Math.max(thread ?? 0, topics.get(chat) ?? 0));
    const buttons = Object.fromEntries(message.buttons.map((button) => [button.text, button.callback_data]));
    show({
      place: `${chat}/${thread}`,
      text,
      isFile: Boolean(message.file),
      silent: Boolean(message.silent),
      buttons,
      isDeleted: () => Boolean(message.deleted),
      tap: (label) => tg.tap(message, buttons[label], chat),
    });
  });
  return {
    ...tg,
    config: { allowFrom: people.map(String), apiRoot: tg.apiRoot },
    env: { CARAKA_TELEGRAM_TOKEN: tg.token },
    desks: people.map((from) => ({
      write(text, anew) {
        const message = tg.say(text, { from, thread: anew ? undefined : topics.get(from) });
        return () => tg.redeliver(message);
      },
    })),
    throttle: () =>
      void setTimeout(
        tg.throttle(({ method }) => method.startsWith('send'), 1),
        1000,
      ),
  };
}

/** Two people write in direct chats, and two in rooms where each session is a thread. */
async function discord(show: Show): Promise<Omit<Platform, 'name'>> {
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
  return {
    ...dc,
    config: { appId: APP, allowFrom: people.map(({ from }) => from), allowChats, apiRoot: dc.apiRoot },
    env: { CARAKA_DISCORD_TOKEN: dc.token },
    desks: people.map(({ from, room }) => {
      let thread: string | undefined;
      return {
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

async function whatsapp(show: Show): Promise<Omit<Platform, 'name'>> {
  const wa = await startCloud({ pairRate: false });
  const people = SEATS.map((seat) => `62811100010${seat}`);
  const { phoneNumberId, apiRoot, port } = wa;
  let downUntil = 0;
  let throttled = false;
  let written = 0;
  divert(wa.calls);
  divert(wa.shown, (message) =>
    show({
      place: message.to,
      text: message.text,
      isFile: Boolean(message.file),
      silent: false,
      buttons: Object.fromEntries(message.options.map(({ title, id }) => [title, id])),
      isDeleted: () => false,
      tap: (label) => void wa.tap(message, message.options.filter(({ title }) => title === label)[0], message.to),
    }),
  );
  wa.intercept(({ body }) => {
    if (Date.now() < downUntil) throw new Refusal(2, 'Service temporarily unavailable', 503);
    if (!throttled || !body?.to) return;
    throttled = false;
    throw new Refusal(130429, 'Rate limit hit', 429);
  });
  return {
    ...wa,
    config: { provider: 'cloud-api', allowFrom: people, phoneNumberId, apiRoot, webhook: { port } },
    env: {
      CARAKA_WHATSAPP_TOKEN: wa.token,
      CARAKA_WHATSAPP_APP_SECRET: wa.appSecret,
      CARAKA_WHATSAPP_VERIFY_TOKEN: wa.verifyToken,
    },
    desks: people.map((from) => ({
      write(text) {
        const id = `wamid.${++written}`;
        const deliver = () => void wa.say(text, from, { id });
        deliver();
        return deliver;
      },
    })),
    outage(ms) {
      downUntil = Date.now() + ms;
    },
    throttle() {
      throttled = true;
    },
  };
}

export const startPlatforms = (onPost: (post: Post) => void) =>
  Promise.all(
    Object.entries({ telegram, discord, whatsapp }).map(async ([key, start]): Promise<Platform> => {
      const name = key as ChannelName;
      return { ...(await start((post) => onPost({ ...post, channel: name, at: Date.now() }))), name };
    }),
  );
