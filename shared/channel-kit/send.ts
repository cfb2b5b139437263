// Carries out `send` and `edit`, in plain text if the platform refuses the formatting.
import { parse } from '../markdown/parse.ts';
import type { ChannelOrder } from '../wire/channel.ts';
import type { LongText, Of } from '../wire/values.ts';
import type { Envelope, Part } from './channel.ts';
import { ChannelError, failureOf, tolerate } from './failure.ts';
import { upload } from './files.ts';
import { idempotencyKeyOf, type Kit } from './kit.ts';
import { excerptWithNote, planSendSteps, replanAsPlainText, type SendOrder, type Step } from './plan.ts';

/**
 * Packs two counters into the one number `partsSent`, from which an interrupted send resumes. A formatted step adds 1
 * and a plain-text step adds 1000. So 2001 means that 1 formatted step and 2 plain-text steps are done.
 */
const PLAIN_STEP_WEIGHT = 1000;

function textFile({ channel }: Kit, { text, whole }: LongText, name: string) {
  const extension = channel.longTextAs ?? 'md';
  return {
    blob: whole ?? Buffer.from(text),
    name: `${name}.${extension}`,
    mime: extension === 'md' ? 'text/markdown' : 'text/plain',
  };
}

async function runStep(kit: Kit, order: SendOrder, step: Step, envelope: Envelope) {
  if (step.type === 'post')
    return kit.retrier.deliver(envelope, () => kit.channel.post({ ...envelope, ...step.content }));
  if (step.type === 'file') return upload(kit, step.file, envelope);
  const { cardFile, answerFile, foldedFile } = kit.texts;
  const folded = step.type === 'folded' && order.folded;
  const file = folded
    ? textFile(kit, folded, foldedFile)
    : textFile(kit, order, order.kind === 'card' ? cardFile : answerFile);
  return upload(kit, file, folded ? { ...envelope, kind: 'notice' } : envelope);
}

/**
 * Sends every part, and calls `onPart` with each part's id. Resolves to the id of the part that has the buttons, or
 * else of the last part, or to undefined if there was nothing to send.
 */
export async function send(kit: Kit, order: SendOrder, orderId: string, onPart: (partId: string) => void) {
  const formattedSteps = planSendSteps(kit, order);
  let packedStepCounts = order.partsSent ?? 0;
  let buttonsMessageId: string | undefined;
  let lastMessageId: string | undefined;

  async function runSteps(steps: Step[], stepWeight: number) {
    for (const [index, step] of steps.entries()) {
      lastMessageId = await runStep(kit, order, step, {
        to: order.to,
        kind: order.kind,
        key: idempotencyKeyOf(orderId, packedStepCounts, stepWeight),
      });
      onPart(lastMessageId);
      if (step.type === 'post' && step.content.buttons?.length) buttonsMessageId = lastMessageId;
      packedStepCounts += stepWeight;
      if (index < steps.length - 1) await kit.say({ type: 'parts.sent', order: orderId, parts: packedStepCounts });
    }
  }

  const sendRestAsPlainText = () => {
    const steps = replanAsPlainText(kit, order, formattedSteps, packedStepCounts % PLAIN_STEP_WEIGHT);
    return runSteps(steps.slice(Math.floor(packedStepCounts / PLAIN_STEP_WEIGHT)), PLAIN_STEP_WEIGHT);
  };

  if (packedStepCounts >= PLAIN_STEP_WEIGHT) await sendRestAsPlainText();
  else
    await runSteps(formattedSteps.slice(packedStepCounts), 1).catch((error) => {
      if (failureOf(error)?.kind !== 'format-refused') throw error;
      kit.log.warn('formatting refused', { error: error.message });
      return sendRestAsPlainText();
    });
  return buttonsMessageId ?? lastMessageId;
}

/** Edits a message, or posts a new one if it cannot be edited. Resolves to the id of the message with the text. */
export async function editOrPost(
  { channel, retrier }: Kit,
  delivery: Envelope & { signal?: AbortSignal },
  buildPart: () => Part,
  messageId?: string,
) {
  if (messageId && channel.edit) {
    const editSucceeded = retrier
      .deliver(delivery, async () => channel.edit?.(messageId, buildPart()))
      .then(() => true, tolerate('message-gone'));
    if (await editSucceeded) return messageId;
  }
  return retrier.deliver(delivery, () => channel.post(buildPart()));
}

export async function edit(
  kit: Kit,
  { to, message: messageId, text, buttons }: Of<ChannelOrder, 'edit'>,
  orderId: string,
) {
  const allBlocks = parse(text);
  if (!allBlocks.length) throw new ChannelError({ kind: 'refused' }, 'a message cannot be empty');
  const tryEdit = (isPlain: boolean) => {
    const fitsInOneMessage = (blocks: typeof allBlocks) =>
      kit.channel.fits({ kind: 'notice', blocks, plain: isPlain, buttons });
    const envelope = { to, kind: 'notice', key: idempotencyKeyOf(orderId, Number(isPlain)) } as const;
    const part = {
      ...envelope,
      plain: isPlain,
      buttons,
      blocks: fitsInOneMessage(allBlocks) ? allBlocks : excerptWithNote(text, '…', fitsInOneMessage),
    };
    return editOrPost(kit, envelope, () => part, messageId);
  };
  return (await tryEdit(false).catch(tolerate('format-refused'))) ?? tryEdit(true);
}
