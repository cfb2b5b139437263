// A call's parameters, from the query string and a JSON, form or multipart body.
import type { BotCommand, InlineKeyboardButton, MessageEntity } from 'grammy/types';
import { need } from './refusal.ts';

export interface Upload {
  filename: string;
  bytes: Buffer;
}

/** The parameters that the fake reads. A form sends numbers as strings, so they are read through `Number`. */
export interface Params {
  chat_id?: number | string;
  message_thread_id?: number | string;
  message_id?: number | string;
  message_ids?: number[];
  text?: string;
  caption?: string;
  parse_mode?: string;
  entities?: MessageEntity[];
  caption_entities?: MessageEntity[];
  rich_message?: unknown;
  reply_markup?: { inline_keyboard?: InlineKeyboardButton[][] };
  reply_parameters?: { message_id: number; allow_sending_without_reply?: boolean };
  allowed_updates?: string[];
  commands?: BotCommand[];
  document?: Upload | string;
  photo?: Upload | string;
  name?: string;
  [other: string]: unknown;
}

const JSON_FIELD =
  /^(reply_(markup|parameters)|rich_message|allowed_updates|commands|reaction|message_ids|(caption_)?entities|link_preview_options)$/;

// Node's own `formData()` refuses the unquoted names that grammy writes.
function multipart(body: Buffer, boundary: string) {
  const fields: Record<string, string | Upload> = {};
  for (const part of `\r\n${body.toString('latin1')}`.split(`\r\n--${boundary}`).slice(1, -1)) {
    const cut = part.indexOf('\r\n\r\n');
    const head = Buffer.from(part.slice(0, cut), 'latin1').toString();
    const bytes = Buffer.from(part.slice(cut + 4), 'latin1');
    const name = /[; ]name="?([^"\r\n;]+)/i.exec(head)?.[1];
    const filename = /filename="?([^"\r\n;]*)/i.exec(head)?.[1];
    need(name, 'a multipart field has no name');
    fields[name] = filename === undefined ? bytes.toString() : { filename, bytes };
  }
  return fields;
}

function refuseLoneSurrogates(_key: string, value: unknown) {
  need(typeof value !== 'string' || !/\p{Surrogate}/u.test(value), 'strings must be encoded in UTF-8');
  return value;
}

export function decodeParams(url: URL, type: string, body: Buffer) {
  const params: Params = Object.fromEntries(url.searchParams);
  const boundary = /^multipart.*boundary="?([^";]+)/i.exec(type)?.[1];
  if (boundary) Object.assign(params, multipart(body, boundary));
  else if (/urlencoded/i.test(type)) Object.assign(params, Object.fromEntries(new URLSearchParams(body.toString())));
  else if (body.length) Object.assign(params, JSON.parse(body.toString(), refuseLoneSurrogates));
  for (const [key, value] of Object.entries(params)) {
    if (typeof value !== 'string') continue;
    if (JSON_FIELD.test(key)) params[key] = JSON.parse(value, refuseLoneSurrogates);
    else if (boundary && value.startsWith('attach://')) params[key] = params[value.slice('attach://'.length)] ?? value;
  }
  return params;
}
