// Takes a card apart into the text that is shown above its files, and the diff that is shown as files.

import type { Block } from '../../../shared/markdown/tree.ts';
import { parseCardText } from '../../../shared/web/markdown.ts';
import type { Change } from '../../../shared/wire/review.ts';
import type { Gateway } from './gateway.ts';

export interface CardBody {
  blocks: Block[];
  diff?: string;
}

/** The change's own card, open or closed. A turn has none: its cards are the plans of its undos. */
export const ownCardOf = (change: Change) => (change.kind === 'turn' ? undefined : (change.cards[0] ?? change.closed));

export async function readCardBody(gateway: Gateway, change: Change): Promise<CardBody> {
  const card = ownCardOf(change);
  if (!card) return { blocks: [] };
  const blocks = parseCardText(card.text);
  const fences = blocks.filter((block) => block.type === 'code');
  if (change.kind === 'fork')
    return { blocks: blocks.filter((block) => block.type !== 'code' || block.language !== 'diff') };

  const onlyFence = fences.length === 1 ? fences[0] : undefined;
  if ('whole' in card && card.whole) {
    const text = await gateway.readBlob(card.whole);
    if (onlyFence && text.startsWith(onlyFence.text.slice(0, onlyFence.text.lastIndexOf('\n') + 1)))
      onlyFence.text = text;
    else blocks.push({ type: 'code', language: '', text });
  }
  if (onlyFence?.language !== 'diff') return { blocks };
  return { blocks: blocks.filter((block) => block !== onlyFence), diff: onlyFence.text };
}
