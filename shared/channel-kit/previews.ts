// Shows each run's progress in one silent message that is edited as the run goes on, and removed when it ends. Previews
// never delay other messages, and a failed preview is only logged.
import { messageOf } from '../base/errors.ts';
import { newId } from '../base/ids.ts';
import { parse } from '../markdown/parse.ts';
import { split } from '../markdown/split.ts';
import { type Address, addressedUserOf, type ChannelPreview } from '../wire/channel.ts';
import type { Of } from '../wire/values.ts';
import type { Part } from './channel.ts';
import { failureOf } from './failure.ts';
import { idempotencyKeyOf, type Kit } from './kit.ts';
import { setAndEvictOldest } from './recent.ts';
import { editOrPost } from './send.ts';
import { wait } from './wait.ts';

/** How long to wait before previewing a run that has no text yet, so that a quick task shows no preview. */
const FIRST_PREVIEW_DELAY_MS = 1500;

/** An abort without a reason builds an error with a stack, just when a card or an answer is on its way. */
const PREVIEW_ENDED = new Error('the preview has ended');

type PreviewFrame = Of<ChannelPreview, 'preview'>;

/** The state of one run's preview. It lasts from the first update until a card is shown or the run ends. */
interface RunPreview {
  frame: PreviewFrame;
  messageId?: string;
  /** Aborted when the preview ends. */
  ended: AbortController;
  /** Stops the typing indicator. Aborted once the preview message is visible. */
  typing: AbortController;
  /** Aborted when the run's first text arrives, so that the text is shown without the usual pause. */
  firstText?: AbortController;
  /** Wakes `keepPreviewUpdated` when it is waiting for new progress. */
  wake?(): void;
}

const isSameAddress = (first: Address, second: Address) =>
  first.chat.id === second.chat.id && first.thread === second.thread;
const textOf = ({ text, placeholder }: PreviewFrame) => (text.trim() ? text : placeholder);

export function createPreviews(kit: Kit) {
  const { channel, retrier, log } = kit;
  const { typing, preview } = channel;
  const previews = new Map<string, RunPreview>();
  /**
   * The ids of runs whose preview was ended. If such a run sends progress again, it has resumed after waiting on a
   * card.
   */
  const runsWithEndedPreview = new Map<string, true>();
  let callsInFlight = 0;

  async function keepTypingIndicatorOn({ frame: { to }, typing: { signal } }: RunPreview) {
    while (typing && !signal.aborted) {
      await retrier.deliver({ to, kind: 'preview', signal }, () => typing.show(to), { gated: false });
      await wait(typing.refreshMs, signal);
    }
  }

  /** Posts or edits the preview message with the run's latest text. Resolves to the text that was shown. */
  async function postOrEditPreview(runPreview: RunPreview, isPlain: boolean) {
    const { run, to, message: previousMessageId = '' } = runPreview.frame;
    // Choose the idempotency key. A new post gets a repeatable key, so that the platform can drop a duplicate sent
    // after a crash. Each edit gets a random key.
    const key = runPreview.messageId
      ? idempotencyKeyOf(newId())
      : idempotencyKeyOf(run, to.thread ?? '', previousMessageId);
    const envelope = { to, kind: 'preview', key } as const;
    let shownText = '';
    const buildPart = (): Part => {
      shownText = textOf(runPreview.frame) ?? shownText;
      const content = { ...envelope, plain: isPlain, buttons: runPreview.frame.buttons };
      const messageSizedChunks = [...split(parse(shownText), (blocks) => channel.fits({ ...content, blocks }))];
      return { ...content, blocks: messageSizedChunks.at(-1) ?? [] };
    };
    callsInFlight++;
    try {
      // If a new message is posted, tell the gateway its id even when the run has ended meanwhile. The gateway needs
      // the id to remove the preview.
      const messageId = await editOrPost(
        kit,
        { ...envelope, signal: runPreview.ended.signal },
        buildPart,
        runPreview.messageId,
      );
      if (messageId !== runPreview.messageId) void kit.say({ type: 'preview.opened', run, to, message: messageId });
      runPreview.messageId = messageId;
    } finally {
      callsInFlight--;
    }
    return shownText;
  }

  async function keepPreviewUpdated(runPreview: RunPreview, everyMs: number) {
    const { signal } = runPreview.ended;
    let pauseMs = Math.min(everyMs, FIRST_PREVIEW_DELAY_MS);
    let shownText: string | undefined;
    for (;;) {
      if (!runPreview.firstText?.signal.aborted) await wait(pauseMs, runPreview.firstText?.signal ?? signal);
      while (!signal.aborted && (textOf(runPreview.frame) ?? shownText) === shownText) {
        await new Promise<void>((resolve) => {
          runPreview.wake = resolve;
        });
      }
      if (signal.aborted) return;
      if (runPreview.firstText?.signal.aborted) runPreview.firstText = undefined;
      shownText = await postOrEditPreview(runPreview, false).catch((error) => {
        if (failureOf(error)?.kind !== 'format-refused') throw error;
        return postOrEditPreview(runPreview, true);
      });
      runPreview.typing.abort();
      // Runs in the same chat share its rate limit, so multiply the pause by the number of previews there.
      pauseMs =
        everyMs * [...previews.values()].filter(({ frame }) => frame.to.chat.id === runPreview.frame.to.chat.id).length;
    }
  }

  const logFailure = (signal: AbortSignal) => (error: unknown) => {
    if (!signal.aborted) log.warn('preview given up', { error: messageOf(error) });
  };

  function endPreview(runId: string) {
    const runPreview = previews.get(runId);
    if (!runPreview) return;
    previews.delete(runId);
    for (const controller of [runPreview.ended, runPreview.typing, runPreview.firstText])
      controller?.abort(PREVIEW_ENDED);
    runPreview.wake?.();
  }

  function beginPreview(frame: PreviewFrame) {
    endPreview(frame.run);
    const isResumed = runsWithEndedPreview.delete(frame.run);
    const runPreview: RunPreview = {
      frame,
      // If the run has resumed after a card, its old preview has scrolled out of view. Leave `messageId` unset, so that
      // a new preview is posted. The gateway removes the old one.
      messageId: isResumed && frame.buttons ? undefined : frame.message,
      ended: new AbortController(),
      typing: new AbortController(),
      firstText: new AbortController(),
    };
    previews.set(frame.run, runPreview);
    const hasNewText = Boolean(frame.text.trim()) && !isResumed;
    if (hasNewText) runPreview.firstText?.abort();
    if (!preview || !hasNewText) keepTypingIndicatorOn(runPreview).catch(logFailure(runPreview.typing.signal));
    if (preview)
      keepPreviewUpdated(runPreview, preview.pace(frame.to).everyMs).catch(logFailure(runPreview.ended.signal));
  }

  function updatePreview(frame: PreviewFrame) {
    const runPreview = previews.get(frame.run);
    if (!runPreview || !isSameAddress(runPreview.frame.to, frame.to)) return beginPreview(frame);
    if (frame.text.trim() && frame.text !== runPreview.frame.text) runPreview.firstText?.abort();
    runPreview.frame = frame;
    runPreview.wake?.();
  }

  return {
    receive(frame: ChannelPreview) {
      if (frame.type === 'preview') return updatePreview(frame);
      endPreview(frame.run);
      setAndEvictOldest(runsWithEndedPreview, frame.run, true);
    },
    endFor(user: string) {
      for (const [runId, { frame }] of previews) if (addressedUserOf(frame.to.chat) === user) endPreview(runId);
    },
    endAll() {
      for (const runId of previews.keys()) endPreview(runId);
    },
    /**
     * Whether a preview message is still being sent. Until that send ends, the gateway may not know the message's id.
     */
    isBusy: () => callsInFlight > 0,
  };
}
