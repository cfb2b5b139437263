// What the fake Slack holds: its app, conversations, messages and files, and their shapes on the wire.
import { BOT_EVENTS, BOT_SCOPES } from '../../../../services/channel-slack/app.ts';
import { now } from '../../until.ts';
import type { Reading } from './blocks.ts';

export const APP = 'A0CARAKA001';
export const TEAM = 'T0TEAM00001';
export const BOT = 'U0CARAKA001';
export const OWNER = 'U0OWNER0001';
export const ROOM = 'C0ROOM00001';

export interface Conversation {
  id: string;
  /** The person in a direct chat with the bot. */
  user?: string;
  name?: string;
  isPrivate?: boolean;
  hasBot: boolean;
  isArchived?: boolean;
}

export interface File {
  id: string;
  name: string;
  mime?: string;
  bytes: Buffer;
  /** Merged into the file on the wire. */
  fields?: object;
}

export interface Message extends Reading {
  ts: string;
  channel: string;
  /** The `ts` of the thread's first message, if this is a reply. */
  thread?: string;
  from: string;
  /** When it was sent or last edited. */
  t: number;
  /** The `text` on the wire. */
  markup: string;
  blocks?: object[];
  files: File[];
  editedTs?: string;
  deleted?: boolean;
  /** Merged into the message on the wire. */
  fields?: object;
}

/** An `aside` is shown to one person, and is not kept. */
export interface Shown extends Reading {
  t: number;
  kind: 'send' | 'edit' | 'delete' | 'aside';
  channel: string;
  thread?: string;
  user?: string;
  message?: Message;
}

export const nameOf = (user: string) => ({ [OWNER]: 'Ana', [BOT]: 'Caraka' })[user] ?? `Person ${user.slice(-3)}`;

export function createWorld() {
  const conversations = new Map<string, Conversation>([[ROOM, { id: ROOM, name: 'dev', hasBot: true }]]);
  const messagesByChannel = new Map<string, Message[]>();
  const files = new Map<string, File>();
  const shown: Shown[] = [];
  const links = { http: '' };
  let lastMicros = 0;
  let lastId = 0;

  function nextTs() {
    lastMicros = Math.max(lastMicros + 1, Date.now() * 1000 + 999);
    return `${lastMicros}`.replace(/\d{6}$/, '.$&');
  }
  const nextId = (letter: string) => `${letter}${`${++lastId}`.padStart(10, '0')}`;

  function directChat(user: string) {
    const id = `D${user.slice(1)}`;
    if (!conversations.has(id)) conversations.set(id, { id, user, hasBot: true });
    return conversations.get(id) as Conversation;
  }

  /** A conversation's messages, replies included, oldest first. */
  const history = (channel: string) => (messagesByChannel.get(channel) ?? []).filter(({ deleted }) => !deleted);
  const find = (channel: string, ts: string) =>
    messagesByChannel.get(channel)?.findLast((message) => message.ts === ts && !message.deleted);

  function store(fields: Pick<Message, 'channel' | 'from'> & Partial<Message>) {
    const blank = { text: '', markup: '', buttons: [], mentions: [], links: [], files: [] };
    const message: Message = { ...blank, ts: nextTs(), t: now(), ...fields };
    if (!messagesByChannel.has(message.channel)) messagesByChannel.set(message.channel, []);
    messagesByChannel.get(message.channel)?.push(message);
    for (const file of message.files) files.set(file.id, file);
    return message;
  }

  function show(kind: Shown['kind'], message: Message) {
    const { channel, thread, text, buttons, mentions, links } = message;
    shown.push({ t: now(), kind, channel, thread, text, buttons, mentions, links, message });
  }

  function wireFile({ id, name, mime = 'text/plain', bytes, fields }: File) {
    const url = `${links.http}/files-pri/${TEAM}-${id}/download/${encodeURIComponent(name)}`;
    return { id, name, title: name, mimetype: mime, size: bytes.length, url_private_download: url, ...fields };
  }

  /** A message as history has it. An event adds the conversation. */
  function wireMessage(message: Message) {
    const { ts, channel, thread, from, markup, blocks, editedTs } = message;
    const replies = thread ? [] : history(channel).filter((each) => each.thread === ts);
    return {
      type: 'message',
      ts,
      user: from,
      team: TEAM,
      text: markup,
      blocks,
      ...(from === BOT && { bot_id: 'B0CARAKA001', app_id: APP }),
      ...(message.files.length > 0 && { subtype: 'file_share', files: message.files.map(wireFile) }),
      ...(thread && { thread_ts: thread, parent_user_id: find(channel, thread)?.from }),
      ...(replies.length > 0 && { thread_ts: ts, reply_count: replies.length, latest_reply: replies.at(-1)?.ts }),
      ...(editedTs && { edited: { user: from, ts: editedTs } }),
      ...message.fields,
    };
  }

  return {
    app: { botAppId: APP, isMessagesTabOn: true, isSocketModeOn: true },
    scopes: new Set<string>(BOT_SCOPES),
    events: new Set<string>(BOT_EVENTS),
    /** Each address that Slack's servers have fetched, to preview it. */
    unfurled: [] as string[],
    conversations,
    files,
    shown,
    links,
    nextTs,
    nextId,
    directChat,
    history,
    find,
    store,
    show,
    wireMessage,
  };
}
export type World = ReturnType<typeof createWorld>;

/** The word for this kind of conversation in the names of scopes and events. */
export const kindOf = ({ user, isPrivate }: Conversation) => (user ? 'im' : isPrivate ? 'groups' : 'channels');
