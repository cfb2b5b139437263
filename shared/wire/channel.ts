// The messages between a channel and the gateway. Text sent to a channel is markdown; text from it is as the user typed
// it.
import * as z from 'zod/v4';
import { Done, fact, type MessageOf, order, query, signal } from './define.ts';
import { Id, LongText, SpoolFile, Text, tagged } from './values.ts';

export const Capabilities = z.object({
  /** Without buttons, a choice is answered by typing its code. */
  buttons: z.boolean(),
  edit: z.boolean(),
  /** Whether group chats can be served at all. */
  rooms: z.boolean(),
  /** Whether a thread can be renamed often enough to show its session's state. */
  liveThreadNames: z.boolean(),
  /** Whether `bounced` may follow `sent`, so that the gateway must keep what it sent for a day. */
  bounces: z.boolean().optional(),
  /** Whether the channel's messages vanish when it restarts, so that its open cards can no longer be answered. */
  forgets: z.boolean().optional(),
});
export type Capabilities = z.infer<typeof Capabilities>;

/**
 * A direct chat's id is its person's id on every platform, so the gateway can write to an operator who has not written
 * yet.
 */
export const Chat = z.object({ id: Id, room: z.boolean() });
export type Chat = z.infer<typeof Chat>;

export const Address = z.object({ chat: Chat, thread: Id.optional() });
export type Address = z.infer<typeof Address>;

export const Sender = z.object({ id: Id, name: z.string() });
export type Sender = z.infer<typeof Sender>;

/** A file that is not downloaded yet. The gateway orders a `fetch` once it knows that the sender is allowed. */
export const Attachment = z.object({
  /** Whatever the channel needs to download the file. It must never hold a token. */
  ref: z.string(),
  name: z.string(),
  mime: z.string(),
  voice: z.boolean().optional(),
});
export type Attachment = z.infer<typeof Attachment>;

export const Button = z.object({ label: z.string(), data: z.string(), style: z.enum(['good', 'danger']).optional() });
export type Button = z.infer<typeof Button>;

export const MenuEntry = z.object({ name: z.string(), description: z.string(), takesText: z.boolean() });
export type MenuEntry = z.infer<typeof MenuEntry>;

export const ChatMessage = z.object({
  ...Address.shape,
  chatTitle: z.string().optional(),
  /** Whether a thread could be opened in this chat. */
  threads: z.boolean(),
  /**
   * The message was typed in the chat's main view, and the app made `thread` for it. The bot is expected to name that
   * thread.
   */
  newThread: z.boolean().optional(),
  sender: Sender,
  /** The platform's id for the message. An edit has the id of the message that it changes. */
  message: Id,
  sentAt: z.number(),
  /** The text or caption, without any mention of the bot: `/status@this_bot` arrives as `/status`. */
  text: z.string(),
  attachments: z.array(Attachment).optional(),
  /** For a reply: the text that the user selected to quote, or else the whole message replied to. */
  quote: z.string().optional(),
  /** The files of the message that this one replies to. */
  quotedAttachments: z.array(Attachment).optional(),
  forwardedFrom: z.string().optional(),
  edited: z.boolean().optional(),
  /** Another piece may follow at once: this message is part of an album or a split paste, or precedes a forward. */
  more: z.boolean().optional(),
  /** Names a kind of content that cannot be passed on, such as "sticker". */
  unsupported: z.string().optional(),
  /** The message is in a room, and is not a command, a mention of the bot or a reply to it. */
  overheard: z.boolean().optional(),
});

const from: ['channel'] = ['channel'];
const to = 'channel';

export const channelRequests = [
  fact('message', { from, about: 'A person wrote or edited a message.', params: ChatMessage.shape }),
  fact('tap', {
    from,
    about: 'A person tapped a button on `message`. The text of the reply is a toast for them.',
    params: { chat: Chat, sender: Sender, data: z.string().max(256), message: Id.optional() },
    result: { text: z.string().optional() },
  }),
  fact('parts.sent', {
    from,
    about: 'The first `parts` parts of a `send` are in the chat, and must not be sent again.',
    params: { order: Id, parts: z.number().int() },
  }),
  fact('preview.opened', {
    from,
    about: "A run's preview became a message, which the gateway orders to be removed when the run ends.",
    params: { run: Id, to: Address, message: Id },
  }),
  fact('bounced', {
    from,
    about:
      'The platform accepted a message and later failed to deliver it. With `hold` it is resent when the user next writes, and with `again` at once.',
    params: { message: Id, hold: z.boolean(), again: z.boolean().optional(), why: z.string() },
  }),
  fact('chat.moved', { from, about: 'A room has a new id.', params: { from: Id, to: Id } }),
  fact('report', {
    from,
    about: 'Records an event in the audit log. `alert` is markdown to send to the operators on the other channels.',
    params: { event: Id, detail: z.string(), alert: z.string().optional() },
  }),
  query('menu', {
    from,
    about: "The chat commands, for the platform's menu.",
    params: {},
    result: { entries: z.array(MenuEntry) },
  }),
  query('backlog', {
    from,
    about: 'Counts the pending messages, unfinished tasks and unsent replies of a chat.',
    params: { chat: Id },
    result: { count: z.number() },
  }),
];
export type ChannelRequest = MessageOf<(typeof channelRequests)[number]>;

const Sent = tagged('sent', { message: Id });
/** The thread no longer exists. The gateway forgets it, and sends a message again to the chat itself. */
const ThreadGone = tagged('thread.gone', {});
/** The platform delivers nothing to this chat until its user writes again. The gateway keeps the message until then. */
const Held = tagged('held', {});
/** The results that any order for a chat can have. */
const obstacles = [ThreadGone, Held];

export const channelOrders = [
  order('send', {
    to,
    about: 'Posts a message. `sent` has the id of the part with the buttons, or else of the last part.',
    params: {
      to: Address,
      ...LongText.shape,
      /** Cards go before answers and answers before notices. A notice makes no sound. */
      kind: z.enum(['card', 'answer', 'notice']),
      /** A message has at most 25 buttons. */
      buttons: z.array(Button).optional(),
      /** The files are sent after the text, which may be empty. */
      files: z.array(SpoolFile).optional(),
      /** How many parts of the message an earlier attempt has already delivered. */
      partsSent: z.number().int().optional(),
    },
    results: [Sent, Done, ...obstacles],
  }),
  order('edit', {
    to,
    about: "Replaces a short message's text and buttons. `sent` has a new id if it had to be posted anew.",
    params: { to: Address, message: Id, text: z.string(), buttons: z.array(Button).optional() },
    results: [Sent, ...obstacles],
  }),
  order('remove', {
    to,
    about: 'Deletes a message.',
    params: { to: Address, message: Id },
    results: [Done, ...obstacles],
  }),
  order('thread.open', {
    to,
    about: 'Makes a thread, or fails where none can be made. `from` is the message that began the session.',
    params: { to: Address, name: z.string(), from: Id.optional() },
    results: [tagged('thread', { thread: Id }), ...obstacles],
  }),
  order('thread.rename', {
    to,
    about: 'Renames a thread.',
    params: { to: Address, name: z.string() },
    results: [Done, ...obstacles],
  }),
  order('thread.close', {
    to,
    about: 'Closes a thread and keeps its messages.',
    params: { to: Address },
    results: [Done, ...obstacles],
  }),
  order('thread.delete', {
    to,
    about: 'Deletes a thread that the app made for a command, with its messages.',
    params: { to: Address },
    results: [Done, ...obstacles],
  }),
  order('fetch', {
    to,
    about: 'Downloads attachments into the spool, in the same order.',
    params: { attachments: z.array(Attachment) },
    results: [tagged('files', { files: z.array(SpoolFile) }), ...obstacles],
  }),
  order('inspect', {
    to,
    about: 'Says which messages of a room arrive, and whether threads work in it.',
    params: { to: Address },
    results: [Text, ...obstacles],
  }),
];
export type ChannelOrder = MessageOf<(typeof channelOrders)[number]>;

export const channelSignals = [
  signal('preview', {
    peer: 'channel',
    way: 'down',
    about: "A run's progress, shown until `preview.end`. `message` is from an earlier `preview.opened`.",
    params: {
      run: Id,
      to: Address,
      text: z.string(),
      /**
       * Shown after a moment if `text` is empty, so that the buttons appear. Without it, empty text shows only as
       * "typing".
       */
      placeholder: z.string().optional(),
      buttons: z.array(Button).optional(),
      message: Id.optional(),
    },
  }),
  signal('preview.end', {
    peer: 'channel',
    way: 'down',
    about: 'The run has ended, or waits for a card.',
    params: { run: Id },
  }),
];
export type ChannelPreview = MessageOf<(typeof channelSignals)[number]>;
