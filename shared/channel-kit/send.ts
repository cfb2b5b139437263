// Carries out `send` and `edit`, in plain text if the platform refuses the formatting.
import { parse } from '../markdown/parse.ts';
import type { ChannelOrder } from '../wire/channel.ts';
import { retryWhileDiskFull, writeToSpool } from '../wire/spool.ts';
import type { Of } from '../wire/values.ts';
import type { Envelope, Part } from './channel.ts';
import { ChannelError, failureOf, tolerate } from './failure.ts';
import { upload } from './files.ts';
import { type Kit, keyOf } from './kit.ts';
import { openingOf, plan, planPlain, type Send, type Step } from './plan.ts';

/**
 * Plain text splits differently from formatted text, so resuming needs both counts. They are stored as one number:
 * `partsSent` is the formatted steps done, plus this much for each plain step done.
 */
const PLAIN_STEP = 1000;

function wholeTextFile({ channel, home, texts }: Kit, order: Send) {
  const type = channel.longTextAs ?? 'md';
  return {
    path: order.whole ?? writeToSpool(home, order.text),
    name: `${order.kind === 'card' ? texts.cardFile : texts.answerFile}.${type}`,
    mime: type === 'md' ? 'text/markdown' : 'text/plain',
  };
}

async function runStep(kit: Kit, order: Send, step: Step, envelope: Envelope) {
  if (step.type === 'post')
    return kit.retrier.deliver(envelope, () => kit.channel.post({ ...envelope, ...step.content }));
  if (step.type === 'file') return upload(kit, step.file, envelope);
  return upload(kit, await retryWhileDiskFull(() => wholeTextFile(kit, order)), envelope);
}

/**
 * Sends every part, and calls `onPart` with each part's id. Resolves to the id of the part that has the buttons, or
 * else of the last part, or to undefined if there was nothing to send.
 */
export async function send(kit: Kit, order: Send, id: string, onPart: (message: string) => void) {
  const formatted = plan(kit, order);
  let progress = order.partsSent ?? 0;
  let withButtons: string | undefined;
  let last: string | undefined;

  async function runSteps(steps: Step[], stride: number) {
    for (const [index, step] of steps.entries()) {
      last = await runStep(kit, order, step, { to: order.to, kind: order.kind, key: keyOf(id, progress, stride) });
      onPart(last);
      if (step.type === 'post' && step.content.buttons?.length) withButtons = last;
      progress += stride;
      if (index < steps.length - 1) await kit.say({ type: 'parts.sent', order: id, parts: progress });
    }
  }

  const finishInPlain = () => {
    const steps = planPlain(kit, order, formatted, progress % PLAIN_STEP);
    return runSteps(steps.slice(Math.floor(progress / PLAIN_STEP)), PLAIN_STEP);
  };

  if (progress >= PLAIN_STEP) await finishInPlain();
  else
    await runSteps(formatted.slice(progress), 1).catch((error) => {
      if (failureOf(error)?.kind !== 'format-refused') throw error;
      kit.log.warn('formatting refused', { error: error.message });
      return finishInPlain();
    });
  return withButtons ?? last;
}

/** Edits `message`, or posts a new one if it cannot be edited. Resolves to the id of the message with the text. */
export async function editOrPost(
  { channel, retrier }: Kit,
  delivery: Envelope & { signal?: AbortSignal },
  part: () => Part,
  message?: string,
) {
  if (message && channel.edit) {
    const edited = retrier
      .deliver(delivery, async () => channel.edit?.(message, part()))
      .then(() => true, tolerate('message-gone'));
    if (await edited) return message;
  }
  return retrier.deliver(delivery, () => channel.post(part()));
}

export async function edit(kit: Kit, { to, message, text, buttons }: Of<ChannelOrder, 'edit'>, id: string) {
  const whole = parse(text);
  if (!whole.length) throw new ChannelError({ kind: 'refused' }, 'a message cannot be empty');
  const attempt = (plain: boolean) => {
    const fits = (blocks: typeof whole) => kit.channel.fits({ kind: 'notice', blocks, plain, buttons });
    const envelope = { to, kind: 'notice', key: keyOf(id, Number(plain)) } as const;
    const part = { ...envelope, plain, buttons, blocks: fits(whole) ? whole : openingOf(text, '…', fits) };
    return editOrPost(kit, envelope, () => part, message);
  };
  return (await attempt(false).catch(tolerate('format-refused'))) ?? attempt(true);
}
