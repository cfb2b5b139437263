// Plans the steps (messages and file uploads) that carry out a `send` order. The same order always gives the same
// steps, so an interrupted send can be resumed.
import { parse } from '../markdown/parse.ts';
import { blocksThatFit, breakBefore, type Fits, split } from '../markdown/split.ts';
import type { Block, BlockOf } from '../markdown/tree.ts';
import type { ChannelOrder } from '../wire/channel.ts';
import type { BlobFile, LongText, Of } from '../wire/values.ts';
import type { Content } from './channel.ts';
import type { Kit } from './kit.ts';

const MAX_MESSAGES_PER_SEND = 3;
/** A very long text is sent as a file. At most this many of its first characters are also shown in the chat. */
const MAX_EXCERPT_CHARS = 2500;
/**
 * If a card's diff has more lines than this, the card shows an excerpt and its full text is sent as a file. Otherwise
 * its buttons would be many screens down.
 */
const MAX_CARD_DIFF_LINES = 50;
const EXCERPT_DIFF_LINES = 20;
/** In an app that cannot collapse a quote, folded text that is longer than this is sent as a file. */
const MAX_UNCOLLAPSED_CHARS = 600;

export type SendOrder = Of<ChannelOrder, 'send'>;
/**
 * One step of a send: post a message, upload an attached file, or upload as a file the order's full text (`whole`) or
 * its folded text (`folded`).
 */
export type Step = { type: 'post'; content: Content } | { type: 'file'; file: BlobFile } | { type: 'whole' | 'folded' };
type PlanningContext = Pick<Kit, 'channel' | 'texts'>;

const isDiffLongerThan = (lineCount: number, block: Block): block is BlockOf<'code'> =>
  block.type === 'code' && block.language === 'diff' && block.text.split('\n', lineCount + 1).length > lineCount;

const shortenDiff = (block: Block): Block =>
  isDiffLongerThan(EXCERPT_DIFF_LINES, block)
    ? { ...block, text: [...block.text.split('\n', EXCERPT_DIFF_LINES), '…'].join('\n') }
    : block;

/**
 * Returns the start of `text` followed by `note`, such as "…". The text is cut so that both fit in one message. A long
 * diff is shortened first, to leave room for the text after it, which may say how to answer a card.
 */
export function excerptWithNote(text: string, note: string, fits: Fits) {
  const noteBlocks = parse(note);
  const startBlocks = parse(text.slice(0, breakBefore(text, MAX_EXCERPT_CHARS))).map(shortenDiff);
  return [...blocksThatFit(startBlocks, (blocks) => fits([...blocks, ...noteBlocks])), ...noteBlocks];
}

/**
 * Splits blocks into messages, leaving room for buttons in the last one. Returns undefined if more than `maxMessages`
 * are needed.
 */
function splitIntoMessages(blocks: Block[], maxMessages: number, fits: Fits, fitsWithButtons: Fits) {
  const messages: Block[][] = [];
  for (const message of split(blocks, fits)) {
    messages.push(message);
    if (messages.length > maxMessages) return;
  }
  messages.push(...split(messages.pop() ?? [], fitsWithButtons));
  if (messages.length > maxMessages) return;
  return messages;
}

/**
 * Plans the steps that send an order's text. A short text becomes a few messages. A long text becomes an excerpt plus a
 * file with the full text. `blocks` is the part not yet sent, or undefined if the text is too long to parse.
 */
function planTextSteps(
  { channel, texts }: PlanningContext,
  order: SendOrder,
  isPlain: boolean,
  blocks?: Block[],
  sentCount = 0,
): Step[] {
  const { kind, buttons } = order;
  const isCard = kind === 'card';
  const fits: Fits = (messageBlocks) => channel.fits({ kind, blocks: messageBlocks, plain: isPlain });
  const fitsWithButtons: Fits = (messageBlocks) =>
    channel.fits({ kind, blocks: messageBlocks, plain: isPlain, buttons });
  const postStep = (messageBlocks: Block[], isLast = true): Step => ({
    type: 'post',
    content: { kind, blocks: messageBlocks, plain: isPlain, buttons: isLast ? buttons : undefined },
  });

  // Only diffs have a line limit. A command that fits in the message is shown whole, since any line could be dangerous.
  const hasOverlongDiff =
    isCard && !channel.hasLargeScreen && blocks?.some((block) => isDiffLongerThan(MAX_CARD_DIFF_LINES, block));
  const messages =
    blocks &&
    !hasOverlongDiff &&
    splitIntoMessages(blocks, isCard ? 1 : MAX_MESSAGES_PER_SEND - sentCount, fits, fitsWithButtons);
  if (messages) return messages.map((message, index) => postStep(message, index === messages.length - 1));
  if (isCard) return [{ type: 'whole' }, postStep(excerptWithNote(order.text, texts.restAbove, fitsWithButtons))];
  return [postStep(excerptWithNote(sentCount ? '' : order.text, texts.restBelow, fitsWithButtons)), { type: 'whole' }];
}

/** Adds the folded text to the last message if it fits there, and otherwise adds a step that uploads it. */
function withFoldedText({ channel }: PlanningContext, textSteps: Step[], folded?: LongText): Step[] {
  if (!folded) return textSteps;
  const lastStep = textSteps.at(-1);
  const mayStayInMessage = channel.folds || channel.hasLargeScreen || folded.text.length <= MAX_UNCOLLAPSED_CHARS;
  if (lastStep?.type === 'post' && !folded.whole && mayStayInMessage) {
    const fold: Block = { type: 'quote', blocks: parse(folded.text), folded: true };
    const content = { ...lastStep.content, blocks: [...lastStep.content.blocks, fold] };
    if (channel.fits(content)) return textSteps.with(-1, { type: 'post', content });
  }
  return [...textSteps, { type: 'folded' }];
}

export function planSendSteps(kit: PlanningContext, order: SendOrder): Step[] {
  const fileSteps = (order.files ?? []).map((file): Step => ({ type: 'file', file }));
  // Platforms show buttons only under a message that has text, so use "…" if there is none.
  const text = order.buttons?.length && !order.text.trim() ? '…' : order.text;
  const textSteps = planTextSteps(kit, order, false, order.whole ? undefined : parse(text));
  return [...withFoldedText(kit, textSteps, order.folded), ...fileSteps];
}

/**
 * Replans the rest of a send as plain text, after the platform refused its formatting. `sentCount` is the number of
 * steps already sent.
 */
export function replanAsPlainText(kit: PlanningContext, order: SendOrder, steps: Step[], sentCount: number): Step[] {
  const remainingSteps = steps.slice(sentCount);
  const fileSteps = remainingSteps.filter((step) => step.type === 'file' || step.type === 'folded');
  if (steps.some((step) => step.type === 'whole'))
    return [...planTextSteps(kit, order, true).slice(sentCount), ...fileSteps];
  const blocks = remainingSteps.flatMap((step) => (step.type === 'post' ? step.content.blocks : []));
  const isFolded = (block: Block) => block.type === 'quote' && block.folded;
  const textSteps = planTextSteps(
    kit,
    order,
    true,
    blocks.filter((block) => !isFolded(block)),
    sentCount,
  );
  return [...withFoldedText(kit, textSteps, blocks.some(isFolded) ? order.folded : undefined), ...fileSteps];
}
