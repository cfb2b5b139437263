// What a platform must supply. `runChannel` does the rest: splitting, ordering, pacing, retrying and the link.
import type { Block } from '../markdown/tree.ts';
import type { Address, Attachment, Button, Capabilities, MenuEntry } from '../wire/channel.ts';
import type { Link } from '../wire/link.ts';
import type { SpoolFile } from '../wire/values.ts';

/** Most urgent first. Only cards and answers make a sound. */
export const PRIORITIES = ['card', 'answer', 'notice', 'preview'] as const;
export type Priority = (typeof PRIORITIES)[number];

export interface Content {
  kind: Priority;
  blocks: Block[];
  /** Set once the platform has refused the formatted form. */
  plain: boolean;
  buttons?: Button[];
}

export interface Envelope {
  to: Address;
  kind: Priority;
  /** The same on every attempt at this part, across restarts: 24 hex digits, for the platform's idempotency key. */
  key: string;
}

export type Part = Envelope & Content;
export type Say = Link<'channel'>['say'];

/** Every call makes one attempt, within a deadline of its own, and fails with a ChannelError. */
export interface Channel {
  capabilities: Capabilities;
  /** Whether this can be one message. It is asked often, so it does no I/O. */
  fits(content: Content): boolean;
  /** The type of the file that holds what is too long for messages. The default is `md`. */
  longTextAs?: 'md' | 'txt';

  /**
   * Passes on what users do, until `signal`. Give each fact an id that is stable and unique across bots and chats,
   * and confirm it to the platform only once `say` has resolved. The reply's `text` is a tap's toast.
   * A rejection ends the service.
   */
  listen(say: Say, signal: AbortSignal): Promise<void> | void;
  /** Resolves to the message's id once the platform has it, as does `upload`. */
  post(part: Part): Promise<string>;
  upload(file: SpoolFile, envelope: Envelope): Promise<string>;
  maxUploadBytes?: number;

  /** Without this, or after `message-gone`, the text is posted anew. */
  edit?(message: string, part: Part): Promise<void>;
  remove?(to: Address, message: string): Promise<void>;
  threads?: {
    /** Resolves to the thread's id. `from` is the message that began the session. */
    open(to: Address, name: string, from?: string): Promise<string>;
    rename(to: Address, name: string): Promise<void>;
    close(to: Address): Promise<void>;
    /** Erases the thread's messages too. Only a channel that reports `newThread` needs it. */
    delete?(to: Address): Promise<void>;
  };
  typing?: { refreshMs: number; show(to: Address): Promise<void> };
  /** Progress is one message of kind `preview`, made with `post`, kept current with `edit` and ended with `remove`. */
  preview?: {
    /** The least time between updates in that chat. */
    pace(to: Address): { everyMs: number };
  };
  download?: { maxBytes: number; open(attachment: Attachment): Promise<AsyncIterable<Uint8Array>> };
  /** Markdown that says which messages of a room arrive, and whether threads work in it. */
  inspect?(to: Address): Promise<string>;
  menu?(entries: MenuEntry[]): Promise<void>;
  /**
   * A limit on the whole channel, awaited before each attempt to post, upload, edit or remove.
   * It rejects once `signal` says that the call is no longer wanted.
   */
  gate?(turn: { to: Address; kind: Priority; signal?: AbortSignal }): Promise<void>;
}
