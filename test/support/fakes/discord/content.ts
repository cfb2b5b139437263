// Discord's limits on a message's body.
import { read } from './markdown.ts';
import { demand, Refusal } from './refusal.ts';
import type { Button, Message } from './world.ts';

export interface Body {
  content?: string;
  components?: { type: number; components: Button[] }[];
  flags?: number;
  nonce?: string;
  enforce_nonce?: boolean;
  allowed_mentions?: { parse?: string[] };
  name?: string;
  type?: number;
  archived?: boolean;
  auto_archive_duration?: number;
  recipient_id?: string;
  /** The message in an interaction's callback. */
  data?: Body;
}

export const sized = (text: unknown, most: number) =>
  typeof text === 'string' && text.length > 0 && text.length <= most && !/\p{Surrogate}/u.test(text);

export function contentIn({ content = '', components = [], flags = 0, nonce }: Body, files: Message['files'] = []) {
  const buttons = components.flatMap((row) => row.components);
  demand(!content || sized(content, 2000), 'content must be 2000 or fewer in length');
  demand(nonce === undefined || sized(nonce, 25), 'nonce must be 25 or fewer in length');
  demand(components.length <= 5, 'at most 5 rows');
  for (const row of components) demand(row.type === 1 && row.components.length && row.components.length <= 5, 'a row');
  for (const { type, style, label, custom_id } of buttons)
    demand(type === 2 && style >= 1 && style <= 4 && sized(label, 80) && sized(custom_id, 100), 'a button');
  demand(new Set(buttons.map(({ custom_id }) => custom_id)).size === buttons.length, 'custom id is duplicated');
  demand(files.length <= 10, 'at most 10 files');
  if (files.some(({ bytes }) => bytes.length > 10 * 2 ** 20)) throw new Refusal(413, 40005, 'Request entity too large');
  if (!content.trim() && !files.length) throw new Refusal(400, 50006, 'Cannot send an empty message');
  return { content: content.trim(), text: read(content.trim()).text, buttons, flags };
}
