// The messages between a channel and the gateway. Text sent to a channel is markdown; text from it is as the user typed
// it.
import * as z from 'zod/v4';
import { Done, fact, type MessageOf, order, query, signal } from './define.ts';
import { BlobFile, Id, LongText, Text, tagged } from './values.ts';

export const Capabilities = z.object({
  /** Whether the app has buttons. If it has none, users answer a card by typing a code. */
  buttons: z.boolean(),
  edit: z.boolean(),
  /** Whether the channel supports group chats. */
  rooms: z.boolean(),
  /** Whether a thread can be renamed often enough to show its session's state. */
  liveThreadNames: z.boolean(),
  /**
   * Whether the platform can report a failed delivery after accepting a message. If so, the gateway keeps sent messages
   * for a day, to be able to resend them.
   */
  bounces: z.boolean().optional(),
  /** Whether the channel's messages vanish when it restarts, so that its open cards can no longer be answered. */
  forgets: z.boolean().optional(),
  /** Whether the app has no way to reply to one message, so that a typed answer in a room must mention the bot. */
  lacksReplies: z.boolean().optional(),
  /**
   * Set if a button in a direct chat can open a page inside the app, which hands the page launch data that says who
   * opened it. The platform signs `header` and that data with the Ed25519 key whose public half is `publicKey`, in hex.
   */
  miniApps: z.object({ publicKey: z.string().regex(/^[\da-f]{64}$/i), header: z.string() }).optional(),
});
export type Capabilities = z.infer<typeof Capabilities>;

/**
 * A person or a room. A person is addressed by their user id, so the gateway can message someone who has never written.
 * The channel finds or opens its conversation with them, and that conversation's own id never crosses the wire. A room is
 * addressed by an id that no user of its channel can have.
 */
export const Chat = z.object({ id: Id, room: z.boolean() });
export type Chat = z.infer<typeof Chat>;

/** Addresses a person. */
export const chatWith = (userId: string): Chat => ({ id: userId, room: false });

/** The user id of the person whom the chat addresses. Undefined for a room. */
export const addressedUserOf = ({ id, room }: Chat) => (room ? undefined : id);

/** A person or a room, and perhaps a thread of the conversation with them. */
export const Address = z.object({ chat: Chat, thread: Id.optional() });
export type Address = z.infer<typeof Address>;

export const Sender = z.object({ id: Id, name: z.string() });
export type Sender = z.infer<typeof Sender>;

/** The fingerprint of a user's encryption key, as their app shows it: groups of characters with spaces between. */
export const SafetyNumber = z.string().regex(/^[a-z\d ]{1,200}$/i);

/** A file that is not downloaded yet. The gateway orders a `fetch` once it knows that the sender is allowed. */
export const Attachment = z.object({
  /** Whatever the channel needs to download the file. It must never hold a token. */
  ref: z.string(),
  name: z.string(),
  mime: z.string(),
  voice: z.boolean().optional(),
});
export type Attachment = z.infer<typeof Attachment>;

export const Button = z.object({
  label: z.string(),
  data: z.string(),
  style: z.enum(['good', 'danger']).optional(),
  /** The address of a Mini App to open instead of sending `data`. It is set only where `miniApps` allows it. */
  app: z.string().optional(),
});
export type Button = z.infer<typeof Button>;

export const MenuEntry = z.object({ name: z.string(), description: z.string(), takesText: z.boolean() });
export type MenuEntry = z.infer<typeof MenuEntry>;

export const ChatMessage = z.object({
  ...Address.shape,
  chatTitle: z.string().optional(),
  /** Whether a thread could be opened in this chat. */
  threads: z.boolean(),
  /**
   * Whether the chat app created `thread` automatically, because this message was typed outside any thread. The bot
   * should then give the thread a name.
   */
  newThread: z.boolean().optional(),
  sender: Sender,
  /** The platform's id for the message. An edit has the id of the message that it changes. */
  message: Id,
  sentAt: z.number(),
  /** The text or caption, without any mention of the bot: `/status@this_bot` arrives as `/status`. */
  text: z.string(),
  attachments: z.array(Attachment).optional(),
  /** If this message is a reply, the text that it quotes: the user's selection, or else the whole original message. */
  quote: z.string().optional(),
  /** The files of the message that this one replies to. */
  quotedAttachments: z.array(Attachment).optional(),
  forwardedFrom: z.string().optional(),
  edited: z.boolean().optional(),
  /**
   * Whether a related message may follow immediately, as with an album, a long paste that the app split, or a comment
   * sent just before a forwarded message.
   */
  more: z.boolean().optional(),
  /** Names a kind of content that cannot be passed on, such as "sticker". */
  unsupported: z.string().optional(),
  /** Whether this is a group message that is not addressed to the bot: no command, no mention and no reply to it. */
  overheard: z.boolean().optional(),
  /**
   * Whether this is people's talk among themselves that only has the form of a command or of an answer to a card, as
   * "/shrug" and "no idea" have. It is ignored, unless Caraka has that command or the sender has a card open there.
   */
  ambiguous: z.boolean().optional(),
});

const fromChannel: ['channel'] = ['channel'];
const toChannel = 'channel';

export const channelRequests = [
  fact('message', { from: fromChannel, about: 'A person wrote or edited a message.', params: ChatMessage.shape }),
  fact('tap', {
    from: fromChannel,
    about: 'A person tapped a button on `message`. The text of the reply is a toast for them.',
    params: { chat: Chat, sender: Sender, data: z.string().max(256), message: Id.optional() },
    result: { text: z.string().optional() },
  }),
  fact('parts.sent', {
    from: fromChannel,
    about: 'The first `parts` parts of a `send` are in the chat, and must not be sent again.',
    params: { order: Id, parts: z.number().int() },
  }),
  fact('preview.opened', {
    from: fromChannel,
    about: "A run's preview became a message, which the gateway orders to be removed when the run ends.",
    params: { run: Id, to: Address, message: Id },
  }),
  fact('bounced', {
    from: fromChannel,
    about:
      'The platform accepted a message and later failed to deliver it. With `hold` it is resent when the user next writes, and with `again` at once.',
    params: { message: Id, hold: z.boolean(), again: z.boolean().optional(), why: z.string() },
  }),
  fact('chat.moved', { from: fromChannel, about: 'A room has a new id.', params: { from: Id, to: Id } }),
  fact('identity.changed', {
    from: fromChannel,
    about:
      "A user's encryption key has changed. Until an operator confirms `safetyNumber`, the gateway takes nothing from them and holds their messages. Pass on nothing under the new key before the reply.",
    params: { user: Id, safetyNumber: SafetyNumber },
  }),
  fact('report', {
    from: fromChannel,
    about: 'Records an event in the audit log. `alert` is markdown to send to the operators on the other channels.',
    params: { event: Id, detail: z.string(), alert: z.string().optional() },
  }),
  query('menu', {
    from: fromChannel,
    about: "The chat commands, for the platform's menu.",
    params: {},
    result: { entries: z.array(MenuEntry) },
  }),
  query('backlog', {
    from: fromChannel,
    about: 'Counts the pending messages, unfinished tasks and unsent replies in the direct chat of the user `chat`.',
    params: { chat: Id },
    result: { count: z.number() },
  }),
];
export type ChannelRequest = MessageOf<(typeof channelRequests)[number]>;

const SentResult = tagged('sent', { message: Id });
/** The result when the thread no longer exists. The gateway forgets the thread, and resends the message to its chat. */
const ThreadGoneResult = tagged('thread.gone', {});
/**
 * The result when the platform refuses messages to this chat until its user writes again. The gateway keeps the message
 * until then.
 */
const HeldResult = tagged('held', {});
/** The results that any order can have when its thread or chat cannot be reached. */
const unreachableChatResults = [ThreadGoneResult, HeldResult];

/** Whether the text holds an agent's own markdown, in which a `/word` is not one of Caraka's commands. */
const verbatim = z.boolean().optional();

export const channelOrders = [
  order('send', {
    to: toChannel,
    about: 'Posts a message. `sent` has the id of the part with the buttons, or else of the last part.',
    params: {
      to: Address,
      ...LongText.shape,
      /** Sets the delivery priority: cards first, then answers, then notices. Notices are sent silently. */
      kind: z.enum(['card', 'answer', 'notice']),
      /**
       * Extra markdown, shown in a collapsed quote under the text. If it does not fit there, it follows as a file, with
       * no notification sound.
       */
      folded: LongText.optional(),
      /** The message's buttons, at most 25. */
      buttons: z.array(Button).optional(),
      /** The files are sent after the text, which may be empty. */
      files: z.array(BlobFile).optional(),
      /** How many parts of the message an earlier attempt has already delivered. */
      partsSent: z.number().int().optional(),
      verbatim,
    },
    results: [SentResult, Done, ...unreachableChatResults],
  }),
  order('edit', {
    to: toChannel,
    about: "Replaces a short message's text and buttons. `sent` has a new id if it had to be posted anew.",
    params: { to: Address, message: Id, text: z.string(), buttons: z.array(Button).optional(), verbatim },
    results: [SentResult, ...unreachableChatResults],
  }),
  order('remove', {
    to: toChannel,
    about: 'Deletes a message.',
    params: { to: Address, message: Id },
    results: [Done, ...unreachableChatResults],
  }),
  order('thread.open', {
    to: toChannel,
    about: 'Makes a thread, or fails where none can be made. `from` is the message that began the session.',
    params: { to: Address, name: z.string(), from: Id.optional() },
    results: [tagged('thread', { thread: Id }), ...unreachableChatResults],
  }),
  order('thread.rename', {
    to: toChannel,
    about: 'Renames a thread.',
    params: { to: Address, name: z.string() },
    results: [Done, ...unreachableChatResults],
  }),
  order('thread.close', {
    to: toChannel,
    about: 'Closes a thread and keeps its messages.',
    params: { to: Address },
    results: [Done, ...unreachableChatResults],
  }),
  order('thread.delete', {
    to: toChannel,
    about: 'Deletes a thread that the app made for a command, with its messages.',
    params: { to: Address },
    results: [Done, ...unreachableChatResults],
  }),
  order('fetch', {
    to: toChannel,
    about: 'Downloads attachments, and gives them as blobs in the same order.',
    params: { attachments: z.array(Attachment) },
    results: [tagged('files', { files: z.array(BlobFile) }), ...unreachableChatResults],
  }),
  order('inspect', {
    to: toChannel,
    about: 'Says which messages of a room arrive, and whether threads work in it.',
    params: { to: Address },
    results: [Text, ...unreachableChatResults],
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
       * The text that the preview shows after a short delay if the agent has written nothing yet, so that its buttons
       * can appear. Without a placeholder, the chat shows only a typing indicator.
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
  signal('menu.changed', {
    peer: 'channel',
    way: 'down',
    about: 'The config has changed, so `menu` may now give other commands.',
    params: {},
  }),
];
export type ChannelPreview = Exclude<MessageOf<(typeof channelSignals)[number]>, { type: 'menu.changed' }>;
