// What the fake Discord holds: one guild, its channels and threads, direct chats, messages and files.
import { now } from '../../until.ts';

export const BOT = '140000000000000001';
export const APP = '140000000000000002';
export const GUILD = '150000000000000001';
/** Discord makes this role for the bot, with the bot's name. */
export const BOT_ROLE = '150000000000000002';
export const TEAM_ROLE = '150000000000000003';
export const ROOM = '160000000000000001';
/** The default sender. */
export const OWNER = '230000000000000123';

export const BITS = { view: 10n, send: 11n, attach: 15n, history: 16n, createThreads: 35n, sendInThreads: 38n };
export type Right = keyof typeof BITS;
export const bitsOf = (rights: string[]) => `${rights.reduce((all, name) => all | (1n << BITS[name as Right]), 0n)}`;

export interface Channel {
  id: string;
  /** 0 text, 1 direct, 11 thread, 15 forum. */
  type: number;
  name?: string;
  parent?: string;
  /** The person in a direct chat, or whoever made a thread. */
  owner?: string;
  archived?: boolean;
  locked?: boolean;
  /** The person takes no direct messages. */
  closed?: boolean;
  /** The permissions that a channel overwrite denies the bot. */
  denied?: Right[];
  members?: string[];
  renamedAt?: number[];
}

export interface Button {
  type: number;
  style: number;
  label: string;
  custom_id: string;
}

export interface Message {
  id: string;
  channel: string;
  from: string;
  /** When it was sent or last edited, on the clock of `now()`. */
  t: number;
  content: string;
  /** As the client shows it. */
  text: string;
  buttons: Button[];
  files: { name: string; mime?: string; bytes: Buffer }[];
  embeds?: object[];
  flags: number;
  nonce?: string;
  replyTo?: Message;
  /** Whom a reply pings. */
  pings?: string;
  editedAt?: string;
  deleted?: boolean;
  /** Further fields on the wire. */
  fields?: object;
}

export interface Shown {
  t: number;
  /** An aside is seen only by the person who tapped or gave the command. */
  kind: 'send' | 'edit' | 'aside' | 'thread' | 'typing';
  channel: string;
  text: string;
  buttons?: Button[];
  /** Set only for a `send` to a channel. */
  message?: Message;
}

export const wireUser = (id: string) =>
  id === BOT
    ? { id, username: 'caraka_test', global_name: null, discriminator: '0001', avatar: null, bot: true }
    : { id, username: `user${id.slice(-3)}`, global_name: `User${id.slice(-3)}`, discriminator: '0', avatar: null };

export function createWorld() {
  const channels = new Map<string, Channel>([[ROOM, { id: ROOM, type: 0, name: 'dev' }]]);
  const messages = new Map<string, Message>();
  const byChannel = new Map<string, Message[]>();
  const shown: Shown[] = [];
  const links = { http: '' };
  let lastId = 0n;

  /** A Discord id, which begins with a timestamp. */
  function nextId() {
    const id = BigInt(Date.now() - 1_420_070_400_000) << 22n;
    lastId = id > lastId ? id : lastId + 1n;
    return `${lastId}`;
  }

  function add(channel: Omit<Channel, 'id'> & { id?: string }) {
    const made = { ...channel, id: channel.id ?? nextId() };
    channels.set(made.id, made);
    return made;
  }

  const directChat = (user: string) =>
    [...channels.values()].find(({ type, owner }) => type === 1 && owner === user) ?? add({ type: 1, owner: user });
  const guildOf = (channel: string) => (channels.get(channel)?.type === 1 ? undefined : GUILD);
  const history = (channel: string) => (byChannel.get(channel) ?? []).filter(({ deleted }) => !deleted);

  function wireChannel({ id, type, name, parent, owner = '', archived = false, locked = false, denied = [] }: Channel) {
    const common = { id, type, last_message_id: byChannel.get(id)?.findLast(({ deleted }) => !deleted)?.id ?? null };
    if (type === 1) return { ...common, recipients: [wireUser(owner)] };
    const inGuild = { ...common, name, guild_id: GUILD, parent_id: parent ?? '160000000000000999' };
    if (parent) return { ...inGuild, owner_id: owner, thread_metadata: { archived, locked } };
    return { ...inGuild, permission_overwrites: [{ id: BOT, type: 1, allow: '0', deny: bitsOf(denied) }] };
  }

  const wireFiles = ({ id, files }: Pick<Message, 'id' | 'files'>) =>
    files.map(({ name, mime, bytes }, index) => ({
      id: `${BigInt(id) + BigInt(index)}`,
      filename: name,
      size: bytes.length,
      content_type: mime,
      url: `${links.http}/attachments/${id}/${index}/${encodeURIComponent(name)}?ex=1&hm=signed`,
    }));

  /** Without the privileged intent, a guild message that is neither the bot's nor mentions it arrives empty. */
  function wireMessage(message: Message, nested = false): object {
    const { id, channel, from, content, replyTo, pings, flags, editedAt = null, fields } = message;
    const mentioned = [...content.matchAll(/<@!?(\d+)>/g)].map(([, user = '']) => user).concat(pings ?? []);
    const readable = !guildOf(channel) || from === BOT || mentioned.includes(BOT);
    return {
      id,
      type: replyTo ? 19 : 0,
      channel_id: channel,
      author: wireUser(from),
      content: readable ? content : '',
      attachments: readable ? wireFiles(message) : [],
      embeds: (readable && message.embeds) || [],
      mentions: mentioned.map(wireUser),
      mention_roles: [...content.matchAll(/<@&(\d+)>/g)].map(([, role]) => role),
      edited_timestamp: editedAt,
      flags,
      ...(replyTo && !nested && { referenced_message: wireMessage(replyTo, true) }),
      ...fields,
    };
  }

  return {
    channels,
    messages,
    shown,
    links,
    /** Interactions, by their token. */
    interactions: new Map<string, { id: string; at: number; channel: string; isTap: boolean; answered?: boolean }>(),
    commands: [] as { name: string; options?: { name: string; type: number; required?: boolean }[] }[],
    application: { id: APP, name: 'Caraka', bot: wireUser(BOT), interactions_endpoint_url: null as string | null },
    nextId,
    add,
    directChat,
    guildOf,
    history,
    wireChannel,
    wireFiles,
    wireMessage,
    activeThreads: () => [...channels.values()].filter(({ parent, archived }) => parent && !archived).map(wireChannel),
    show: (what: Omit<Shown, 't'>) => shown.push({ t: now(), ...what }),
    store(given: Pick<Message, 'channel' | 'from' | 'content'> & Partial<Message>) {
      const message = { id: nextId(), t: now(), text: given.content, buttons: [], files: [], flags: 0, ...given };
      messages.set(message.id, message);
      if (!byChannel.get(message.channel)?.push(message)) byChannel.set(message.channel, [message]);
      return message;
    },
  };
}
export type World = ReturnType<typeof createWorld>;
