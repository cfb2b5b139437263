// The interface that each chat platform implements. `runChannel` adds what they all share: splitting long texts,
// ordering, rate limits, retries and the connection to the gateway.
import type { Block } from '../markdown/tree.ts';
import type { Address, Attachment, Button, Capabilities, MenuEntry } from '../wire/channel.ts';
import type { Link } from '../wire/link.ts';

/** The kinds of message, most urgent first. Only cards and answers make a notification sound. */
export const PRIORITIES = ['card', 'answer', 'notice', 'preview'] as const;
export type Priority = (typeof PRIORITIES)[number];

/** What one message shows. */
export interface Content {
  kind: Priority;
  blocks: Block[];
  /** Whether to send plain text, because the platform has refused the formatted version. */
  plain: boolean;
  buttons?: Button[];
}

/** Where and how one message is sent, apart from its content. */
export interface Envelope {
  to: Address;
  kind: Priority;
  /** An idempotency key of 24 hex digits. It is the same for every attempt to send this part, across restarts. */
  key: string;
}

/** A file to upload. `name` comes from an agent, so it must never be used as a path. */
export interface OutgoingFile {
  name: string;
  mime: string;
  bytes: Buffer;
}

/** One message on the platform. A long text is sent as several parts. */
export type Part = Envelope & Content;
/** Sends a request to the gateway, and resolves to its reply. */
export type Say = Link<'channel'>['say'];

/** A chat platform's adapter. Each method tries once, has its own deadline, and fails with a ChannelError. */
export interface Channel {
  capabilities: Capabilities;
  /** Whether the content fits in one message. It is called often, so it must do no I/O. */
  fits(content: Content): boolean;
  /** Whether the app can collapse a `folded` quote. If it cannot, a long folded text is sent as a file instead. */
  folds?: boolean;
  /**
   * Whether users read this channel on a large screen. If so, a long diff or folded text stays in the message instead
   * of being sent as a file.
   */
  hasLargeScreen?: boolean;
  /** The file type for a text that is too long to send as messages. The default is `md`. */
  longTextAs?: 'md' | 'txt';
  /**
   * What users type before a command's name, if the app keeps the slash for itself. Caraka's own texts then show
   * commands in that form. The channel must still pass them to the gateway with a slash.
   */
  commandPrefix?: string;

  /**
   * Passes users' messages and taps to the gateway through `say`, until `signal` aborts. Give each fact an id that is
   * stable, and unique across bots and chats. Confirm an update to the platform only once `say` has resolved. For a
   * tap, show the reply's `text` as a toast. If `listen` rejects, the service ends.
   */
  listen(say: Say, signal: AbortSignal): Promise<void> | void;
  /** `post` and `upload` resolve to the message's id once the platform has accepted the message. */
  post(part: Part): Promise<string>;
  upload(file: OutgoingFile, envelope: Envelope): Promise<string>;
  maxUploadBytes?: number;

  /**
   * Replaces a message's content. If this method is absent or fails with `message-gone`, a new message is posted
   * instead.
   */
  edit?(messageId: string, part: Part): Promise<void>;
  remove?(to: Address, messageId: string): Promise<void>;
  threads?: {
    /**
     * Creates a thread and resolves to its id. `firstMessageId` is the message that began the session, and `key` is an
     * idempotency key as in Envelope.
     */
    open(to: Address, name: string, firstMessageId: string | undefined, key: string): Promise<string>;
    rename(to: Address, name: string): Promise<void>;
    close(to: Address): Promise<void>;
    /** Deletes a thread and its messages. Needed only by a channel that sets `newThread` on incoming messages. */
    delete?(to: Address): Promise<void>;
  };
  typing?: { refreshMs: number; show(to: Address): Promise<void> };
  /**
   * Set this to show a run's progress in a preview message. The message is sent with `post`, updated with `edit` and
   * deleted with `remove`.
   */
  preview?: {
    /** The minimum time between two updates of a preview in the given chat. */
    pace(to: Address): { everyMs: number };
  };
  download?: { maxBytes: number; open(attachment: Attachment): Promise<AsyncIterable<Uint8Array>> };
  /** Returns Markdown that tells the user which of a room's messages reach the bot, and whether threads work there. */
  inspect?(to: Address): Promise<string>;
  menu?(entries: MenuEntry[]): Promise<void>;
  /**
   * A rate limiter for the whole channel, awaited before each attempt to post, upload, edit or remove.
   * It rejects if `signal` aborts first.
   */
  gate?(delivery: { to: Address; kind: Priority; signal?: AbortSignal }): Promise<void>;
}
