// What a channel tells the rest of Caraka about itself, and the settings that every channel has.

import * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { hint } from './hints.ts';

/** Where a secret is read from: a file in secrets/, or an environment variable that overrides the file. */
export interface Secret {
  file: string;
  variable: string;
}

/** Who may use a channel, in which rooms, and who is read-only. */
export interface Access {
  allowFrom: string[];
  allowChats?: string[];
  modes: Record<string, 'assisted' | 'read-only'>;
}

/** What every channel's section of the config holds. */
export interface ChannelSettings extends Access {
  /** The address of the platform's API, if the channel calls that itself. */
  apiRoot?: string;
}

export interface ChannelManifest {
  /**
   * The channel's name, in lower case. It is also the key of the config section that turns the channel on, and the
   * suffix of its folder (`channel-NAME`).
   */
  name: string;
  title: string;
  settings: z.ZodObject & z.ZodType<ChannelSettings>;
  /** The schema of a person's id on this channel. */
  userId: z.ZodString;
  /** A link that opens a direct chat with the bot and sends an invitation's code. */
  invitationLink?(settings: ChannelSettings, code: string): string | undefined;
  /** Whether the channel drops strangers' messages, so that no invitation's code can arrive through it. */
  ignoresStrangers?(settings: ChannelSettings): boolean;
  /** The origin of the platform's web client, which shows a Mini App in a frame. */
  miniAppFramedBy?: string;
  secrets: Record<string, Secret>;
  /** A folder in secrets/ that the channel itself writes, such as the keys of a linked device. */
  secretsFolder?: string;
  /** The programs that the channel runs, each as a path or a name on PATH. Its confinement shows those that exist. */
  programs?(settings: ChannelSettings): string[];
  /** If set, the channel is handed a key that is derived for this purpose, to encrypt what it stores. */
  storageKeyPurpose?: string;
  /** What the channel's set-up installs directly in Caraka's home. The channel only reads it. */
  homeFiles?: Record<string, string>;
  /** The files and folders that the channel keeps in its state folder. */
  stateFiles?: Record<string, string>;
  /** Regular expressions for the platform's tokens. Matches are scrubbed whether or not the channel is in use. */
  tokenShapes: string[];
}

export const serviceOf = ({ name }: ChannelManifest) => `channel-${name}`;

/**
 * The schema for a user's or chat's id. Ids are strings, since a YAML number would lose a leading `+` or the digits of
 * a long id.
 */
export const idSetting = (pattern: RegExp, howToFix: Record<Language, string>) =>
  z.string().trim().regex(pattern, hint(howToFix));

/** Builds the schema fields for a channel's `Access` settings, from its schemas for sender ids and chat ids. */
export const accessSettings = (sender: z.ZodString, chat: z.ZodString) => ({
  /**
   * The ids of those who may use the channel, as a short form of `people`. The first is an operator, and the others are
   * members. A channel needs someone here or in `people`.
   */
  allowFrom: z.array(sender).default([]),
  /**
   * The mode of a chat or a sender, by id. In `read-only`, the agent may only read inside the workspace. The stricter
   * of a chat's and a sender's mode wins.
   */
  modes: z.record(chat, z.enum(['assisted', 'read-only'])).default({}),
});
