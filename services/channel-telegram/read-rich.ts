// Turns a rich message that a person sent into Markdown for the agent.
import type { RichBlock, RichText } from 'grammy/types';
import { code, fence } from '../../shared/markdown/write.ts';
import { MARKDOWN_DELIMITERS } from './read-entities.ts';

function richTextToMarkdown(text: RichText | undefined): string {
  if (typeof text !== 'object') return text ?? '';
  if (Array.isArray(text)) return text.map(richTextToMarkdown).join('');
  if (text.type === 'custom_emoji') return text.alternative_text;
  if (text.type === 'mathematical_expression') return text.expression;
  const innerText = 'text' in text ? richTextToMarkdown(text.text) : '';
  if (text.type === 'url' && text.url !== innerText) return `${innerText} (${text.url})`;
  if (text.type === 'code') return `${code(innerText)}`;
  const delimiter = MARKDOWN_DELIMITERS[text.type] ?? '';
  return delimiter + innerText + delimiter;
}

function richBlockToMarkdown(block: RichBlock): string {
  switch (block.type) {
    case 'heading':
      return `${'#'.repeat(block.size)} ${richTextToMarkdown(block.text)}`;
    case 'pre':
      return fence(richTextToMarkdown(block.text), block.language);
    case 'list':
      return block.items
        .map((item) => {
          const checkbox = item.has_checkbox ? `[${item.is_checked ? 'x' : ' '}] ` : '';
          return `${item.label || '-'} ${checkbox}${richBlocksToMarkdown(item.blocks).replaceAll('\n', '\n  ')}`;
        })
        .join('\n');
    case 'blockquote':
      return richBlocksToMarkdown(block.blocks).replace(/^/gm, '> ');
    case 'table':
      return block.cells.map((row) => `| ${row.map((cell) => richTextToMarkdown(cell.text)).join(' | ')} |`).join('\n');
    case 'details':
      return `${richTextToMarkdown(block.summary)}\n${richBlocksToMarkdown(block.blocks)}`;
    case 'divider':
      return '---';
    case 'mathematical_expression':
      return block.expression;
    case 'anchor':
    case 'buttons':
      return '';
    default: {
      if ('text' in block) return richTextToMarkdown(block.text);
      const content = 'blocks' in block ? richBlocksToMarkdown(block.blocks) : `[${block.type}]`;
      return `${content} ${richTextToMarkdown(block.caption?.text)}`.trim();
    }
  }
}

export const richBlocksToMarkdown = (blocks: RichBlock[]) =>
  blocks.map(richBlockToMarkdown).filter(Boolean).join('\n\n');

function childrenOf(block: RichBlock): RichBlock[] {
  if ('blocks' in block) return block.blocks;
  return block.type === 'list' ? block.items.flatMap((item) => item.blocks) : [];
}

/** Flattens nested blocks into one list. */
export const flattenBlocks = (blocks: RichBlock[]): RichBlock[] =>
  blocks.flatMap((block) => [block, ...flattenBlocks(childrenOf(block))]);
