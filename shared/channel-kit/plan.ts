// Decides which messages and files a `send` becomes. The same order always gives the same steps, so it can be resumed.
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
  const ending = parse(note);
  const start = parse(text.slice(0, breakBefore(text, OPENING_CHARS)));
  return [...opening(start, (blocks) => fits([...blocks, ...ending])), ...ending];
}

/** Splits blocks into messages, or gives undefined if more than `max` are needed. The last one has room for buttons. */
function splitIntoMessages(blocks: Block[], max: number, fits: Fits, fitsLast: Fits) {
  const messages: Block[][] = [];
  for (const message of split(blocks, fits)) {
    messages.push(message);
    if (messages.length > max) return;
  }
  messages.push(...split(messages.pop() ?? [], fitsLast));
  if (messages.length > max) return;
  return messages;
}

/** `blocks` is what is left of the text after `sent` messages. It is absent if the text is too long to parse. */
function textSteps({ channel, texts }: Planner, order: Send, plain: boolean, blocks?: Block[], sent = 0): Step[] {
  const { kind, buttons } = order;
  const isCard = kind === 'card';
  const fits: Fits = (some) => channel.fits({ kind, blocks: some, plain });
  const fitsLast: Fits = (some) => channel.fits({ kind, blocks: some, plain, buttons });
  const post = (some: Block[], last = true): Step => ({
    type: 'post',
    content: { kind, blocks: some, plain, buttons: last ? buttons : undefined },
  });

  const messages = blocks && splitIntoMessages(blocks, isCard ? 1 : MAX_MESSAGES - sent, fits, fitsLast);
  if (messages) return messages.map((message, index) => post(message, index === messages.length - 1));
  if (isCard) return [{ type: 'whole' }, post(openingOf(order.text, texts.restAbove, fitsLast))];
  return [post(openingOf(sent ? '' : order.text, texts.restBelow, fitsLast)), { type: 'whole' }];
}

export function plan(kit: Planner, order: Send): Step[] {
  const files = (order.files ?? []).map((file): Step => ({ type: 'file', file }));
  // Platforms show buttons only under a message that has text.
  const text = order.buttons?.length && !order.text.trim() ? '…' : order.text;
  return [...textSteps(kit, order, false, order.whole ? undefined : parse(text)), ...files];
}

/** Plain-text steps that replace `steps` from index `sent` on, after that step's formatting was refused. */
export function planPlain(kit: Planner, order: Send, steps: Step[], sent: number): Step[] {
  const rest = steps.slice(sent);
  const files = rest.filter((step) => step.type === 'file');
  if (steps.some((step) => step.type === 'whole')) return [...textSteps(kit, order, true).slice(sent), ...files];
  const blocks = rest.flatMap((step) => (step.type === 'post' ? step.content.blocks : []));
  return [...textSteps(kit, order, true, blocks, sent), ...files];
}
