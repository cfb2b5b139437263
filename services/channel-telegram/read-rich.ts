// Turns a rich message that a person sent into Markdown for the agent.
import type { RichBlock, RichText } from 'grammy/types';
import { code, fence } from '../../shared/markdown/write.ts';
import { MARKS } from './read-entities.ts';

function readText(text: RichText | undefined): string {
  if (typeof text !== 'object') return text ?? '';
  if (Array.isArray(text)) return text.map(readText).join('');
  if (text.type === 'custom_emoji') return text.alternative_text;
  if (text.type === 'mathematical_expression') return text.expression;
  const innerText = 'text' in text ? readText(text.text) : '';
  if (text.type === 'url' && text.url !== innerText) return `${innerText} (${text.url})`;
  if (text.type === 'code') return `${code(innerText)}`;
  const mark = MARKS[text.type] ?? '';
  return mark + innerText + mark;
}

function readBlock(block: RichBlock): string {
  switch (block.type) {
    case 'heading':
      return `${'#'.repeat(block.size)} ${readText(block.text)}`;
    case 'pre':
      return fence(readText(block.text), block.language);
    case 'list':
      return block.items
        .map((item) => {
          const checkbox = item.has_checkbox ? `[${item.is_checked ? 'x' : ' '}] ` : '';
          return `${item.label || '-'} ${checkbox}${readRich(item.blocks).replaceAll('\n', '\n  ')}`;
        })
        .join('\n');
    case 'blockquote':
      return readRich(block.blocks).replace(/^/gm, '> ');
    case 'table':
      return block.cells.map((row) => `| ${row.map((cell) => readText(cell.text)).join(' | ')} |`).join('\n');
    case 'details':
      return `${readText(block.summary)}\n${readRich(block.blocks)}`;
    case 'divider':
      return '---';
    case 'mathematical_expression':
      return block.expression;
    case 'anchor':
    case 'buttons':
      return '';
    default: {
      if ('text' in block) return readText(block.text);
      const content = 'blocks' in block ? readRich(block.blocks) : `[${block.type}]`;
      return `${content} ${readText(block.caption?.text)}`.trim();
    }
  }
}

export const readRich = (blocks: RichBlock[]) => blocks.map(readBlock).filter(Boolean).join('\n\n');

function childrenOf(block: RichBlock): RichBlock[] {
  if ('blocks' in block) return block.blocks;
  return block.type === 'list' ? block.items.flatMap((item) => item.blocks) : [];
}

/** Flattens nested blocks into one list. */
export const flattenBlocks = (blocks: RichBlock[]): RichBlock[] =>
  blocks.flatMap((block) => [block, ...flattenBlocks(childrenOf(block))]);
