// The platform-independent tree of a message. Its strings are plain text; each renderer adds its own markup.

export interface Span {
  text: string;
  bold?: boolean;
  italic?: boolean;
  strike?: boolean;
  code?: boolean;
  /** Whether the span is a clickable link. Its text is always the URL itself, so a link cannot hide where it goes. */
  link?: boolean;
}

export interface Item {
  /** The item's number in an ordered list. Undefined in a bulleted list. */
  number?: number;
  blocks: Block[];
}

export type Row = Span[][];
export type Alignment = 'left' | 'center' | 'right';

export type Block =
  | { type: 'paragraph'; spans: Span[] }
  | { type: 'heading'; level: number; spans: Span[] }
  | { type: 'code'; text: string; language: string }
  /**
   * A `folded` quote is collapsed until the reader opens it, in apps that support that. The markdown parser never sets
   * `folded`.
   */
  | { type: 'quote'; blocks: Block[]; folded?: boolean }
  | { type: 'list'; items: Item[] }
  | { type: 'table'; header: Row; rows: Row[]; align: Alignment[] }
  | { type: 'rule' };

export type BlockOf<Type extends Block['type']> = Extract<Block, { type: Type }>;

export const textOf = (spans: Span[]) => spans.map((span) => span.text).join('');
