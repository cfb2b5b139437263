// What a channel tells the rest of Caraka about itself, and the settings that every channel has.

import * as z from 'zod/v4';
import type { Language } from '../base/catalogue.ts';
import { hint, rule } from './hints.ts';

/** A file in secrets/, and the variable that overrides it. */
export interface Secret {
  file: string;
  variable: string;
}

/** Who may use a channel, and for what. */
export interface Access {
  allowFrom: string[];
  allowChats?: string[];
  modes: Record<string, 'assisted' | 'read-only'>;
}

/** What every channel's section of the config holds. */
export interface ChannelSettings extends Access {
  apiRoot: string;
}

export interface ChannelManifest {
  /** Its section of the config, and its folder's name after `channel-`. With that section, its service runs. */
  name: string;
  title: string;
  settings: z.ZodObject & z.ZodType<ChannelSettings>;
  secrets: Record<string, Secret>;
  /** The names of the files and folders that the channel keeps directly in the home. `caraka uninstall` removes them. */
  homeFiles?: Record<string, string>;
  /** Patterns for its platform's tokens. They are scrubbed whether or not the channel is in use. */
  tokenShapes: string[];
}

/** An id is text, so that one typed as a number reaches its pattern with every character that was typed. */
export const idSetting = (pattern: RegExp, howToFix: Record<Language, string>) =>
  z.string().trim().regex(pattern, hint(howToFix));

/** The settings of `Access` that every channel has, for its kinds of id. */
export const accessSettings = (sender: z.ZodString, chat: z.ZodString) => ({
  allowFrom: z.array(sender).min(1, rule('senders')),
  modes: z.record(chat, z.enum(['assisted', 'read-only'])).default({}),
});
