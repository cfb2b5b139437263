// Checks a rich message against the shapes in @grammyjs/types, and reduces it to what a reader sees.
// Only text blocks are known. Media, buttons, `markdown` and `html` are refused, since Caraka must never send them.
import * as z from 'zod/v4';
import { characters, need } from './refusal.ts';

const LIMITS = { characters: 32_768, blocks: 500, depth: 16, columns: 20 };
const STYLES = [
  'bold',
  'italic',
  'underline',
  'strikethrough',
  'spoiler',
  'subscript',
  'superscript',
  'marked',
  'code',
];

// Each level is parsed as the walk reaches it, so that depth is counted before anything recurses.
const text = z.unknown().refine((value) => value !== undefined, 'text is required');
const blocks = z.array(z.unknown());
const flag = z.literal(true).optional();
const node = <Type extends string, Shape extends z.ZodRawShape>(types: Type[], shape: Shape) =>
  z.strictObject({ type: z.literal(types), ...shape });

const Span = z.discriminatedUnion('type', [node(STYLES, { text }), node(['url'], { text, url: z.url() })]);
const Cell = z.strictObject({
  text: text.optional(),
  is_header: flag,
  colspan: z.int().positive().optional(),
  rowspan: z.int().positive().optional(),
  align: z.enum(['left', 'center', 'right']),
  valign: z.enum(['top', 'middle', 'bottom']),
});
const Item = z.strictObject({
  blocks,
  has_checkbox: flag,
  is_checked: flag,
  value: z.int().optional(),
  type: z.enum(['a', 'A', 'i', 'I', '1']).optional(),
});
const Block = z.discriminatedUnion('type', [
  node(['paragraph', 'footer', 'thinking'], { text }),
  node(['heading'], { text, size: z.int().min(1).max(6) }),
  node(['pre'], { text, language: z.string().optional() }),
  node(['expandable_blockquote', 'pullquote'], { text, credit: text.optional() }),
  node(['divider'], {}),
  node(['list'], { items: z.array(Item).min(1) }),
  node(['blockquote'], { blocks, credit: text.optional() }),
  node(['details'], { summary: text, blocks, is_open: flag }),
  node(['table'], {
    cells: z.array(z.array(Cell)).min(1),
    is_bordered: flag,
    is_striped: flag,
    is_compact: flag,
    caption: text.optional(),
  }),
]);
const Rich = z.strictObject({ blocks, is_rtl: z.boolean().optional(), skip_entity_detection: z.boolean().optional() });

function parse<T>(schema: z.ZodType<T>, value: unknown) {
  const { data, error } = schema.safeParse(value);
  need(data, `can't parse rich message: ${error && z.prettifyError(error)}`);
  return data;
}

/** One line for each block, list item and table row; cells are joined by " | ". */
export function readRich(message: unknown, { draft = false } = {}) {
  const used = { characters: 0, blocks: 0 };
  const within = (limit: keyof typeof LIMITS, amount: number) =>
    need(amount <= LIMITS[limit], `rich message is over the limit on ${limit} (${LIMITS[limit]})`);
  function spend(limit: keyof typeof used, amount: number) {
    used[limit] += amount;
    within(limit, used[limit]);
  }

  function readText(value: unknown = '', depth: number): string {
    if (Array.isArray(value)) return value.map((part) => readText(part, depth)).join('');
    if (typeof value === 'string') {
      spend('characters', characters(value));
      return value;
    }
    within('depth', depth + 1);
    return readText(parse(Span, value).text, depth + 1);
  }

  function readRow(row: z.infer<typeof Cell>[], depth: number) {
    const columns = row.reduce((sum, { colspan = 1 }) => sum + colspan, 0);
    within('columns', columns);
    return row.map((cell) => readText(cell.text, depth)).join(' | ');
  }

  function readBlock(value: unknown, depth: number): string[] {
    within('depth', depth);
    spend('blocks', 1);
    const block = parse(Block, value);
    const inner = (children: unknown[]) => children.flatMap((child) => readBlock(child, depth + 1));
    const aside = (part: unknown) => (part === undefined ? [] : [readText(part, depth)]);
    need(draft || block.type !== 'thinking', 'a thinking block is for drafts only');
    switch (block.type) {
      case 'divider':
        return ['---'];
      case 'list':
        spend('blocks', block.items.length);
        return block.items.flatMap((item) => inner(item.blocks));
      case 'table':
        spend('blocks', block.cells.length);
        return [...block.cells.map((row) => readRow(row, depth)), ...aside(block.caption)];
      case 'blockquote':
        return [...inner(block.blocks), ...aside(block.credit)];
      case 'details':
        return [...aside(block.summary), ...inner(block.blocks)];
      default:
        return [readText(block.text, depth), ...aside('credit' in block ? block.credit : undefined)];
    }
  }

  return parse(Rich, message)
    .blocks.flatMap((block) => readBlock(block, 1))
    .join('\n');
}
