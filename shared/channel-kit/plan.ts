// Plans the steps (messages and file uploads) that carry out a `send` order. The same order always gives the same
// steps, so an interrupted send can be resumed.
import { parse } from '../markdown/parse.ts';
import { breakBefore, type Fits, opening, split } from '../markdown/split.ts';
import type { Block } from '../markdown/tree.ts';
import type { ChannelOrder } from '../wire/channel.ts';
import type { Of, SpoolFile } from '../wire/values.ts';
import type { Content } from './channel.ts';
import type { Kit } from './kit.ts';

const MAX_MESSAGES = 3;
/** How much of a long text is shown in the chat beside its file. */
const OPENING_CHARS = 2500;

export type Send = Of<ChannelOrder, 'send'>;
/** A `whole` step uploads the order's whole text as a file. */
export type Step = { type: 'post'; content: Content } | { type: 'file'; file: SpoolFile } | { type: 'whole' };
type Planner = Pick<Kit, 'channel' | 'texts'>;

/** The start of a text followed by `note`, cut to fit in one message. */
export function openingOf(text: string, note: string, fits: Fits) {
  const noteBlocks = parse(note);
  const startBlocks = parse(text.slice(0, breakBefore(text, OPENING_CHARS)));
  return [...opening(startBlocks, (blocks) => fits([...blocks, ...noteBlocks])), ...noteBlocks];
}

/** Splits blocks into messages, leaving room for buttons in the last. Undefined if that exceeds `maxMessages`. */
function splitIntoMessages(blocks: Block[], maxMessages: number, fits: Fits, fitsLast: Fits) {
  const messages: Block[][] = [];
  for (const message of split(blocks, fits)) {
    messages.push(message);
    if (messages.length > maxMessages) return;
  }
  messages.push(...split(messages.pop() ?? [], fitsLast));
  if (messages.length > maxMessages) return;
  return messages;
}

/**
 * The steps that send an order's text: a few messages, or else its opening and a file with all of it. `blocks` is the
 * text that remains after `sentCount` messages, and is undefined if the text is too long to parse.
 */
function textSteps(
  { channel, texts }: Planner,
  order: Send,
  isPlain: boolean,
  blocks?: Block[],
  sentCount = 0,
): Step[] {
  const { kind, buttons } = order;
  const isCard = kind === 'card';
  const fits: Fits = (messageBlocks) => channel.fits({ kind, blocks: messageBlocks, plain: isPlain });
  const fitsLast: Fits = (messageBlocks) => channel.fits({ kind, blocks: messageBlocks, plain: isPlain, buttons });
  const postStep = (messageBlocks: Block[], isLast = true): Step => ({
    type: 'post',
    content: { kind, blocks: messageBlocks, plain: isPlain, buttons: isLast ? buttons : undefined },
  });

  const messages = blocks && splitIntoMessages(blocks, isCard ? 1 : MAX_MESSAGES - sentCount, fits, fitsLast);
  if (messages) return messages.map((message, index) => postStep(message, index === messages.length - 1));
  if (isCard) return [{ type: 'whole' }, postStep(openingOf(order.text, texts.restAbove, fitsLast))];
  return [postStep(openingOf(sentCount ? '' : order.text, texts.restBelow, fitsLast)), { type: 'whole' }];
}

export function plan(kit: Planner, order: Send): Step[] {
  const files = (order.files ?? []).map((file): Step => ({ type: 'file', file }));
  // Platforms show buttons only under a message that has text.
  const text = order.buttons?.length && !order.text.trim() ? '…' : order.text;
  return [...textSteps(kit, order, false, order.whole ? undefined : parse(text)), ...files];
}

/** Plans the unsent steps again as plain text, after the platform refused the formatting of step `sentCount`. */
export function planPlain(kit: Planner, order: Send, steps: Step[], sentCount: number): Step[] {
  const remainingSteps = steps.slice(sentCount);
  const files = remainingSteps.filter((step) => step.type === 'file');
  if (steps.some((step) => step.type === 'whole')) return [...textSteps(kit, order, true).slice(sentCount), ...files];
  const blocks = remainingSteps.flatMap((step) => (step.type === 'post' ? step.content.blocks : []));
  return [...textSteps(kit, order, true, blocks, sentCount), ...files];
}
