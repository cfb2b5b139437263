// Checks the text, caption and keyboard of a call, and reduces them to what a reader sees.
import type { MessageEntity } from 'grammy/types';
import type { Params } from './params.ts';
import { characters, need } from './refusal.ts';
import { readRich } from './rich.ts';

export interface Button {
  text: string;
  callback_data?: string;
  web_app?: { url: string };
  style?: string;
}

const TAGS = /^(b|strong|i|em|u|ins|s|strike|del|span|tg-spoiler|a|tg-emoji|tg-time|code|pre|blockquote)$/;
const ESCAPES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"' };

function readHtml(source: string) {
  const open: string[] = [];
  const text = source.replace(/<(\/?)([^\s<>]*)[^<>]*(>?)/g, (_, end, name, closed) => {
    need(TAGS.test(name) && closed, `can't parse entities: Unsupported start tag "${name}"`);
    if (end) need(open.pop() === name, `can't parse entities: Unmatched end tag "${name}"`);
    else open.push(name);
    return '';
  });
  need(!open.length, `can't parse entities: Can't find end tag corresponding to start tag "${open.at(-1)}"`);
  return text.replace(/&\w+;/g, (name) => ESCAPES[name] ?? name);
}

function checkEntity(text: string, entity: MessageEntity) {
  const { offset, length } = entity;
  const inside = Number.isInteger(offset) && Number.isInteger(length) && offset >= 0 && offset + length <= text.length;
  need(inside && length > 0, `can't parse entities: entity at UTF-16 offset ${offset} is out of the text`);
  const splitsPair = /\p{Surrogate}/u.test(text.slice(offset, offset + length));
  need(!splitsPair, `can't parse entities: entity at UTF-16 offset ${offset} is in a middle of a UTF-16 symbol`);
  need(entity.type !== 'text_link' || URL.canParse(entity.url), "can't parse entities: wrong URL");
}

/** Telegram drops, in silence, the entities that break these rules. */
function checkNesting(entities: MessageEntity[]) {
  need(entities.length <= 100, 'more than 100 entities');
  for (const [index, a] of entities.entries()) {
    for (const b of entities.slice(index + 1)) {
      if (a.offset >= b.offset + b.length || b.offset >= a.offset + a.length) continue;
      const types = [a.type, b.type].filter((type) => !type.endsWith('blockquote'));
      const hasCode = types.length === 2 && types.some((type) => type === 'code' || type === 'pre');
      need(types.length && !hasCode, `${a.type} cannot overlap ${b.type}`);
    }
  }
}

function readPlain(source: unknown = '', mode?: string, entities: MessageEntity[] = []) {
  need(!mode || mode === 'HTML', 'unsupported parse_mode');
  const text = mode ? readHtml(String(source)) : String(source);
  for (const entity of entities) checkEntity(text, entity);
  checkNesting(entities);
  return { text: text.trim(), entities, rich: undefined };
}

export function textOf(params: Params, { draft = false } = {}) {
  const content = readPlain(params.text, params.parse_mode, params.entities);
  need(content.text || draft, 'message text is empty');
  need(characters(content.text) <= 4096, 'message is too long');
  return content;
}

export function richOf({ rich_message }: Params, { draft = false } = {}) {
  const text = readRich(rich_message, { draft }).trim();
  need(text || draft, 'message text is empty');
  return { text, entities: [], rich: rich_message };
}

export function captionOf(params: Params) {
  const content = readPlain(params.caption, params.parse_mode, params.caption_entities);
  need(characters(content.text) <= 1024, 'message caption is too long');
  return content;
}

function checkMiniApp(url: string, chat: number) {
  const problem = `inline keyboard button Web App URL '${url}' is invalid`;
  need(URL.canParse(url) && url.startsWith('https://'), `${problem}: Only HTTPS links are allowed`);
  need(new URL(url).hostname.includes('.'), `${problem}: Wrong HTTP URL`);
  need(chat > 0, 'BUTTON_TYPE_INVALID');
}

export function keyboardOf({ reply_markup, chat_id }: Params) {
  const rows: Button[][] = reply_markup?.inline_keyboard ?? [];
  need(Array.isArray(rows) && rows.every(Array.isArray), "can't parse inline keyboard");
  need(rows.flat().length <= 100, 'reply markup is too long');
  for (const { text, style, ...action } of rows.flat()) {
    const data = action.callback_data;
    need(text && Object.keys(action).length, 'text buttons are unallowed in the inline keyboard');
    need(Object.keys(action).length === 1, "can't parse inline keyboard button: it must have exactly one action");
    if (action.web_app) checkMiniApp(action.web_app.url, Number(chat_id));
    need(!style || ['success', 'danger', 'primary'].includes(style), 'invalid button style specified');
    need(data === undefined || (data && Buffer.byteLength(data) <= 64), 'BUTTON_DATA_INVALID');
  }
  const kept = rows.filter((row) => row.length);
  return { rows: kept, buttons: kept.flat() };
}
