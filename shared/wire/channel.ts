// What a channel and the gateway say to each other. Text going down is markdown; text coming up is as typed.
import * as z from 'zod/v4';
import { Id, LongText, SpoolFile, tagged } from './values.ts';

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
  /** Whether what it showed is gone when it restarts, so that its open cards can no longer be answered. */
  forgets: z.boolean().optional(),
});
export type Capabilities = z.infer<typeof Capabilities>;

/** A direct chat has its person's id on every platform, so the gateway can address an operator it has not met. */
export const Chat = z.object({ id: Id, room: z.boolean() });
export type Chat = z.infer<typeof Chat>;

export const Address = z.object({ chat: Chat, thread: Id.optional() });
export type Address = z.infer<typeof Address>;

export const Sender = z.object({ id: Id, name: z.string() });
export type Sender = z.infer<typeof Sender>;

/** Not yet downloaded: the gateway orders a `fetch` once it knows that the sender is allowed. */
export const Attachment = z.object({
  /** Whatever the channel needs to download it. Never a token. */
  ref: z.string(),
  name: z.string(),
  mime: z.string(),
  voice: z.boolean().optional(),
});
export type Attachment = z.infer<typeof Attachment>;

export const Button = z.object({ label: z.string(), data: z.string(), style: z.enum(['good', 'danger']).optional() });
export type Button = z.infer<typeof Button>;

export const ChannelFact = z.discriminatedUnion('type', [
  tagged('message', {
    ...Address.shape,
    chatTitle: z.string().optional(),
    /** Whether a thread could be opened in this chat. */
    threads: z.boolean(),
    /** It was typed in the chat's main view, and the app made `thread` for it. The bot is expected to name that. */
    newThread: z.boolean().optional(),
    sender: Sender,
    /** The platform's id. An edit repeats the id of the message that it changes. */
    message: Id,
    sentAt: z.number(),
    /** The text or caption, less any mention of the bot: `/status@this_bot` arrives as `/status`. */
    text: z.string(),
    attachments: z.array(Attachment).optional(),
    /** The selected words, or else the whole message that this one replies to. */
    quote: z.string().optional(),
    /** The files of the message that this one replies to. */
    quotedAttachments: z.array(Attachment).optional(),
    forwardedFrom: z.string().optional(),
    edited: z.boolean().optional(),
    /** More may follow at once: it is an album's item, a piece of a split paste, or is known to precede a forward. */
    more: z.boolean().optional(),
    /** Names a kind of content that cannot be passed on, such as "sticker". */
    unsupported: z.string().optional(),
    /** In a room: neither a command, a mention nor a reply to the bot. Heard only as the rest of an album or paste. */
    overheard: z.boolean().optional(),
  }),
  /** The acknowledgement carries the toast. `message` is the one that has the button. */
  tagged('tap', { chat: Chat, sender: Sender, data: z.string().max(256), message: Id.optional() }),
  /** The first `parts` parts of an order are in the chat and are not to be sent again. */
  tagged('parts.sent', { order: Id, parts: z.number().int() }),
  /** A preview became a message, which the gateway has removed when the run ends. */
  tagged('preview.opened', { run: Id, to: Address, message: Id }),
  /**
   * The platform accepted a message and later gave up on it.
   * With `hold` it goes again when the user next writes, and with `again` at once.
   */
  tagged('bounced', { message: Id, hold: z.boolean(), again: z.boolean().optional(), why: z.string() }),
  tagged('chat.moved', { from: Id, to: Id }),
  /** Becomes an audit row. With `alert`, the operators on the other channels get that markdown. */
  tagged('report', { event: Id, detail: z.string(), alert: z.string().optional() }),
]);
export type ChannelFact = z.infer<typeof ChannelFact>;

export const ChannelOrder = z.discriminatedUnion('type', [
  /** Settled by `sent`, with the id of the part that has the buttons, or else of the last. */
  tagged('send', {
    to: Address,
    ...LongText.shape,
    /** Cards go before answers and answers before notices. A notice makes no sound. */
    kind: z.enum(['card', 'answer', 'notice']),
    /** At most 25. */
    buttons: z.array(Button).optional(),
    /** Sent after the text, which may be empty. */
    files: z.array(SpoolFile).optional(),
    /** How many parts an earlier attempt got through. */
    partsSent: z.number().int().optional(),
  }),
  /** Short text. Buttons that are not repeated go. Settled by `sent`, with a new id if the message had to be sent anew. */
  tagged('edit', { to: Address, message: Id, text: z.string(), buttons: z.array(Button).optional() }),
  tagged('remove', { to: Address, message: Id }),
  /** Settled by `thread`, or by `failed` where none can be made. `from` is the message that began the session. */
  tagged('thread.open', { to: Address, name: z.string(), from: Id.optional() }),
  tagged('thread.rename', { to: Address, name: z.string() }),
  tagged('thread.close', { to: Address }),
  /** Deletes a thread and its messages. Only for a `newThread` that holds nothing but a command. */
  tagged('thread.delete', { to: Address }),
  /** Downloads into the spool. Settled by `files`, in the same order. */
  tagged('fetch', { attachments: z.array(Attachment) }),
  /** Settled by `text`: which messages of this room arrive, and whether threads work in it. */
  tagged('inspect', { to: Address }),
]);
export type ChannelOrder = z.infer<typeof ChannelOrder>;

export const channelResults = [
  tagged('sent', { message: Id }),
  tagged('thread', { thread: Id }),
  /** The gateway forgets the thread and sends the order again to the chat itself. */
  tagged('thread.gone', {}),
  /** The chat takes nothing until its user writes again. The gateway keeps the order until then. */
  tagged('held', {}),
] as const;

export const ChannelPreview = z.discriminatedUnion('type', [
  /** Shown until `preview.end`. `message` is from an earlier `preview.opened`. */
  tagged('preview', {
    run: Id,
    to: Address,
    text: z.string(),
    /** Stands in for empty text after a moment, so that the buttons show. Without it, empty text means "typing". */
    placeholder: z.string().optional(),
    buttons: z.array(Button).optional(),
    message: Id.optional(),
  }),
  /** The run has ended, or waits for a card. */
  tagged('preview.end', { run: Id }),
]);
export type ChannelPreview = z.infer<typeof ChannelPreview>;

export const MenuEntry = z.object({ name: z.string(), description: z.string(), takesText: z.boolean() });
export type MenuEntry = z.infer<typeof MenuEntry>;
