// Checks a message against Block Kit's limits, and reads it as Slack's apps would show it.
import { demand } from './refusal.ts';

/** Slack refuses blocks from about this size on. It does not document the number. */
const MAX_BLOCKS_CHARS = 13_000;
const STYLES = ['bold', 'italic', 'strike', 'code'];

export interface Reading {
  text: string;
  buttons: { label: string; value: string; action_id: string; block_id?: string; style?: string }[];
  /** Whom the message notifies: a user's id, or a word such as `channel`. */
  mentions: string[];
  links: { url: string; label: string }[];
}

const check = (holds: unknown, what: string) => demand(holds, 'invalid_blocks', what);
const checkKeys = (node, ...keys: string[]) =>
  check(
    Object.keys(node).every((key) => key === 'type' || keys.includes(key)),
    `an unknown field in ${node.type}`,
  );
const isText = (text: unknown, most = Infinity) => typeof text === 'string' && text !== '' && [...text].length <= most;

function elementsOf(node, most = Infinity) {
  check(node.elements?.length > 0 && node.elements.length <= most, `the number of elements in ${node.type}`);
  return node.elements;
}

/** Slack's own markup, which `text` holds. Angle brackets are live in it, and a bare address becomes a link. */
export function readMarkup(markup: string, { mentions, links }: Reading) {
  const text = markup.replace(/<([^<>|]+)(?:\|([^<>]*))?>|https?:\/\/[^\s<>]+/g, (whole, target = whole, label) => {
    if (/^[@!]/.test(target)) mentions.push(target.slice(1));
    else links.push({ url: target, label: label ?? target });
    return label ?? target;
  });
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

export function readBlocks(blocks, reading: Reading) {
  function readPlainText(node, most: number) {
    checkKeys(node, 'text', 'emoji');
    check(node.type === 'plain_text' && isText(node.text, most), `a plain text of 1 to ${most} characters`);
    return node.emoji === false ? node.text : node.text.replace(/:[a-z_]+:/g, '🙂');
  }

  function readInline(node) {
    const styles = Object.entries(node.style ?? {});
    check(
      styles.every(([name, value]) => STYLES.includes(name) && typeof value === 'boolean'),
      'a style',
    );
    if (node.type === 'user') {
      checkKeys(node, 'user_id', 'style');
      reading.mentions.push(node.user_id);
      return `@${node.user_id}`;
    }
    if (node.type === 'link') {
      checkKeys(node, 'url', 'text', 'style');
      check(isText(node.url, 3000) && URL.canParse(node.url), 'a link');
      reading.links.push({ url: node.url, label: node.text ?? node.url });
      return node.text ?? node.url;
    }
    checkKeys(node, 'text', 'style');
    check(node.type === 'text' && isText(node.text), 'a text of at least one character');
    return node.text;
  }

  function readRichPart(node) {
    if (node.type === 'rich_text_list') {
      checkKeys(node, 'elements', 'style', 'indent');
      check(['bullet', 'ordered'].includes(node.style), "a list's style");
      const items = elementsOf(node).map((item, index) => {
        check(item.type === 'rich_text_section', "a list's item");
        return `${node.style === 'bullet' ? '•' : `${index + 1}.`} ${readRichPart(item)}`;
      });
      return items.join('\n');
    }
    check(/^rich_text_(section|quote|preformatted)$/.test(node.type), `${node.type} in rich text`);
    checkKeys(node, 'elements');
    return elementsOf(node).map(readInline).join('');
  }

  function readButton(node, block_id?: string) {
    checkKeys(node, 'text', 'action_id', 'value', 'style');
    const { action_id, value, style } = node;
    check(node.type === 'button' && isText(action_id, 255) && isText(value, 2000), 'a button');
    check([undefined, 'primary', 'danger'].includes(style), "a button's style");
    check(!reading.buttons.some((button) => button.action_id === action_id), 'a repeated action_id');
    reading.buttons.push({ label: readPlainText(node.text, 75), value, action_id, block_id, style });
  }

  function readBlock(block) {
    check(block.block_id === undefined || isText(block.block_id, 255), 'a block_id');
    checkKeys(block, 'block_id', block.type === 'section' ? 'text' : 'elements');
    if (block.type === 'section') return readPlainText(block.text, 3000);
    if (block.type === 'rich_text') return elementsOf(block).map(readRichPart).join('\n');
    check(block.type === 'actions', `the block ${block.type}`);
    for (const element of elementsOf(block, 25)) readButton(element, block.block_id);
    return [];
  }

  demand(Array.isArray(blocks), 'invalid_blocks_format');
  const ids = blocks.flatMap(({ block_id }) => block_id ?? []);
  check(blocks.length <= 50 && new Set(ids).size === ids.length, 'at most 50 blocks, with distinct ids');
  demand(JSON.stringify(blocks).length <= MAX_BLOCKS_CHARS, 'msg_blocks_too_long');
  return blocks.flatMap(readBlock).join('\n');
}

/** With blocks, `text` shows only in notifications. Its mentions and links are live all the same. */
export function readMessage({ text = '', blocks }: { text?: string; blocks?: unknown }) {
  const reading: Reading = { text: '', buttons: [], mentions: [], links: [] };
  const markupText = readMarkup(text, reading);
  reading.text = blocks ? readBlocks(blocks, reading) : markupText;
  return reading;
}
