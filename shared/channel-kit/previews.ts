// Shows each run's progress in one silent message, which is edited. The gateway has it removed when the run ends.
// No other message waits for a preview, and a failed preview is only logged.
import { messageOf } from '../base/errors.ts';
import { newId } from '../base/ids.ts';
import { parse } from '../markdown/parse.ts';
import { split } from '../markdown/split.ts';
import type { Address, ChannelPreview } from '../wire/channel.ts';
import type { Of } from '../wire/values.ts';
import type { Part } from './channel.ts';
import { failureOf } from './failure.ts';
import { type Kit, keyOf } from './kit.ts';
import { remember } from './recent.ts';
import { editOrPost } from './send.ts';
import { wait } from './wait.ts';

/** How long to wait before previewing a run that has no text yet, so that a quick task shows no preview. */
const FIRST_PREVIEW_DELAY_MS = 1500;

type PreviewFrame = Of<ChannelPreview, 'preview'>;

/** The state of one run's preview. It lasts from the first update until a card is shown or the run ends. */
interface RunPreview {
  frame: PreviewFrame;
  message?: string;
  ended: AbortController;
  /** Stops the typing indicator. Aborted once the preview message is visible. */
  typing: AbortController;
  /** Aborted when the run's first text arrives, so that the text is shown without the usual pause. */
  firstText?: AbortController;
  /** Wakes the loop that waits for a new frame. */
  wake?(): void;
}

const isSameAddress = (first: Address, second: Address) =>
  first.chat.id === second.chat.id && first.thread === second.thread;
const textOf = ({ text, placeholder }: PreviewFrame) => (text.trim() ? text : placeholder);

export function createPreviews(kit: Kit) {
  const { channel, retrier, log } = kit;
  const { typing, preview } = channel;
  const previews = new Map<string, RunPreview>();
  /** The runs whose preview the gateway has ended. A new frame for one of them means that it resumed after a card. */
  const runsWithEndedPreview = new Map<string, true>();
  let callsInFlight = 0;

  async function keepTyping({ frame: { to }, typing: { signal } }: RunPreview) {
    while (typing && !signal.aborted) {
      await retrier.deliver({ to, kind: 'preview', signal }, () => typing.show(to), { gated: false });
      await wait(typing.refreshMs, signal);
    }
  }

  /** Posts or edits the preview, with the newest text at the moment of the call. Resolves to that text. */
  async function postOrEditPreview(runPreview: RunPreview, isPlain: boolean) {
    const { run, to, message: previousMessageId = '' } = runPreview.frame;
    // A new post gets the same key after a crash, so that the platform can drop it as a duplicate. Each edit gets a
    // fresh key.
    const key = runPreview.message ? keyOf(newId()) : keyOf(run, to.thread ?? '', previousMessageId);
    const envelope = { to, kind: 'preview', key } as const;
    let shownText = '';
    const buildPart = (): Part => {
      shownText = textOf(runPreview.frame) ?? shownText;
      const content = { ...envelope, plain: isPlain, buttons: runPreview.frame.buttons };
      const pieces = [...split(parse(shownText), (blocks) => channel.fits({ ...content, blocks }))];
      return { ...content, blocks: pieces.at(-1) ?? [] };
    };
    callsInFlight++;
    try {
      // Report a post even if the run ended meanwhile, so that the gateway can order its removal.
      const message = await editOrPost(
        kit,
        { ...envelope, signal: runPreview.ended.signal },
        buildPart,
        runPreview.message,
      );
      if (message !== runPreview.message) void kit.say({ type: 'preview.opened', run, to, message });
      runPreview.message = message;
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

  function endPreview(run: string) {
    const runPreview = previews.get(run);
    if (!runPreview) return;
    previews.delete(run);
    for (const controller of [runPreview.ended, runPreview.typing, runPreview.firstText]) controller?.abort();
    runPreview.wake?.();
  }

  function beginPreview(frame: PreviewFrame) {
    endPreview(frame.run);
    const isResumed = runsWithEndedPreview.delete(frame.run);
    const runPreview: RunPreview = {
      frame,
      // A card has pushed the old preview out of view, so post a new one. The gateway removes the old one.
      message: isResumed && frame.buttons ? undefined : frame.message,
      ended: new AbortController(),
      typing: new AbortController(),
      firstText: new AbortController(),
    };
    previews.set(frame.run, runPreview);
    const hasNewText = Boolean(frame.text.trim()) && !isResumed;
    if (hasNewText) runPreview.firstText?.abort();
    if (!preview || !hasNewText) keepTyping(runPreview).catch(logFailure(runPreview.typing.signal));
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
      remember(runsWithEndedPreview, frame.run, true);
    },
    endAll() {
      for (const run of previews.keys()) endPreview(run);
    },
    /** Whether a preview is being sent, in which case the gateway may not know its id yet. */
    isBusy: () => callsInFlight > 0,
  };
}
