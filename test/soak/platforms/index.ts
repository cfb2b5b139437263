import type { ChannelName, Post } from '../record.ts';
import { discord } from './discord.ts';
import type { Platform } from './platform.ts';
import { signal } from './signal.ts';
import { slack } from './slack.ts';
import { telegram } from './telegram.ts';
import { whatsapp } from './whatsapp.ts';

export const startPlatforms = (onPost: (post: Post) => void) =>
  Promise.all(
    Object.entries({ telegram, discord, whatsapp, slack, signal }).map(async ([key, start]): Promise<Platform> => {
      const name = key as ChannelName;
      return { ...(await start((post) => onPost({ ...post, channel: name, at: Date.now() }))), name };
    }),
  );
