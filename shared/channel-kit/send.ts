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
 * To resume a send, we need the number of formatted steps done and the number of plain-text steps done. `partsSent`
 * holds both: each formatted step adds 1, and each plain one adds this weight. So 2001 means 1 formatted and 2 plain.
 */
const PLAIN_STEP_WEIGHT = 1000;

function wholeTextFile({ channel, home, texts }: Kit, order: Send) {
  const extension = channel.longTextAs ?? 'md';
  return {
    path: order.whole ?? writeToSpool(home, order.text),
    name: `${order.kind === 'card' ? texts.cardFile : texts.answerFile}.${extension}`,
    mime: extension === 'md' ? 'text/markdown' : 'text/plain',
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
  const formattedSteps = plan(kit, order);
  let progress = order.partsSent ?? 0;
  let idWithButtons: string | undefined;
  let lastId: string | undefined;

  async function runSteps(steps: Step[], stepWeight: number) {
    for (const [index, step] of steps.entries()) {
      lastId = await runStep(kit, order, step, {
        to: order.to,
        kind: order.kind,
        key: keyOf(id, progress, stepWeight),
      });
      onPart(lastId);
      if (step.type === 'post' && step.content.buttons?.length) idWithButtons = lastId;
      progress += stepWeight;
      if (index < steps.length - 1) await kit.say({ type: 'parts.sent', order: id, parts: progress });
    }
  }

  const finishInPlain = () => {
    const steps = planPlain(kit, order, formattedSteps, progress % PLAIN_STEP_WEIGHT);
    return runSteps(steps.slice(Math.floor(progress / PLAIN_STEP_WEIGHT)), PLAIN_STEP_WEIGHT);
  };

  if (progress >= PLAIN_STEP_WEIGHT) await finishInPlain();
  else
    await runSteps(formattedSteps.slice(progress), 1).catch((error) => {
      if (failureOf(error)?.kind !== 'format-refused') throw error;
      kit.log.warn('formatting refused', { error: error.message });
      return finishInPlain();
    });
  return idWithButtons ?? lastId;
}

/** Edits `message`, or posts a new one if it cannot be edited. Resolves to the id of the message with the text. */
export async function editOrPost(
  { channel, retrier }: Kit,
  delivery: Envelope & { signal?: AbortSignal },
  buildPart: () => Part,
  message?: string,
) {
  if (message && channel.edit) {
    const wasEdited = retrier
      .deliver(delivery, async () => channel.edit?.(message, buildPart()))
      .then(() => true, tolerate('message-gone'));
    if (await wasEdited) return message;
  }
  return retrier.deliver(delivery, () => channel.post(buildPart()));
}

export async function edit(kit: Kit, { to, message, text, buttons }: Of<ChannelOrder, 'edit'>, id: string) {
  const allBlocks = parse(text);
  if (!allBlocks.length) throw new ChannelError({ kind: 'refused' }, 'a message cannot be empty');
  const attempt = (isPlain: boolean) => {
    const fits = (blocks: typeof allBlocks) => kit.channel.fits({ kind: 'notice', blocks, plain: isPlain, buttons });
    const envelope = { to, kind: 'notice', key: keyOf(id, Number(isPlain)) } as const;
    const part = {
      ...envelope,
      plain: isPlain,
      buttons,
      blocks: fits(allBlocks) ? allBlocks : openingOf(text, '…', fits),
    };
    return editOrPost(kit, envelope, () => part, message);
  };
  return (await attempt(false).catch(tolerate('format-refused'))) ?? attempt(true);
}
