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

/** A run that has no text yet gets its preview after this long, so a task that ends sooner needs none. */
const FIRST_PREVIEW_MS = 1500;

type Frame = Of<ChannelPreview, 'preview'>;

/** A run's preview at one address, from its first frame until a card or the end of the run. */
interface RunPreview {
  frame: Frame;
  message?: string;
  ended: AbortController;
  /** Stops the typing indicator. Aborted once the preview message is visible. */
  typing: AbortController;
  /** Aborted when the run's first text arrives, so that the text is shown without the usual pause. */
  firstText?: AbortController;
  /** Wakes the loop that waits for a new frame. */
  wake?(): void;
}

const sameAddress = (a: Address, b: Address) => a.chat.id === b.chat.id && a.thread === b.thread;
const textOf = ({ text, placeholder }: Frame) => (text.trim() ? text : placeholder);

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
  async function showOnce(current: RunPreview, plain: boolean) {
    const { run, to, message: earlier = '' } = current.frame;
    // A post's key is the same after a crash, so a platform with idempotency keys returns the earlier message.
    const key = current.message ? keyOf(newId()) : keyOf(run, to.thread ?? '', earlier);
    const envelope = { to, kind: 'preview', key } as const;
    let shown = '';
    const part = (): Part => {
      shown = textOf(current.frame) ?? shown;
      const content = { ...envelope, plain, buttons: current.frame.buttons };
      const pieces = [...split(parse(shown), (blocks) => channel.fits({ ...content, blocks }))];
      return { ...content, blocks: pieces.at(-1) ?? [] };
    };
    callsInFlight++;
    try {
      // Report a post even if the run ended meanwhile, so that the gateway can order its removal.
      const message = await editOrPost(kit, { ...envelope, signal: current.ended.signal }, part, current.message);
      if (message !== current.message) void kit.say({ type: 'preview.opened', run, to, message });
      current.message = message;
    } finally {
      callsInFlight--;
    }
    return shown;
  }

  async function keepShowing(current: RunPreview, everyMs: number) {
    const { signal } = current.ended;
    let pauseMs = Math.min(everyMs, FIRST_PREVIEW_MS);
    let shown: string | undefined;
    for (;;) {
      if (!current.firstText?.signal.aborted) await wait(pauseMs, current.firstText?.signal ?? signal);
      while (!signal.aborted && (textOf(current.frame) ?? shown) === shown) {
        await new Promise<void>((resolve) => {
          current.wake = resolve;
        });
      }
      if (signal.aborted) return;
      if (current.firstText?.signal.aborted) current.firstText = undefined;
      shown = await showOnce(current, false).catch((error) => {
        if (failureOf(error)?.kind !== 'format-refused') throw error;
        return showOnce(current, true);
      });
      current.typing.abort();
      // Runs in the same chat share that chat's rate limit.
      pauseMs =
        everyMs * [...previews.values()].filter(({ frame }) => frame.to.chat.id === current.frame.to.chat.id).length;
    }
  }

  const logFailure = (signal: AbortSignal) => (error: unknown) => {
    if (!signal.aborted) log.warn('preview given up', { error: messageOf(error) });
  };

  function end(run: string) {
    const current = previews.get(run);
    if (!current) return;
    previews.delete(run);
    for (const controller of [current.ended, current.typing, current.firstText]) controller?.abort();
    current.wake?.();
  }

  function begin(frame: Frame) {
    end(frame.run);
    const resumed = runsWithEndedPreview.delete(frame.run);
    const current: RunPreview = {
      frame,
      // A card has pushed the old preview out of view, so post a new one. The gateway removes the old one.
      message: resumed && frame.buttons ? undefined : frame.message,
      ended: new AbortController(),
      typing: new AbortController(),
      firstText: new AbortController(),
    };
    previews.set(frame.run, current);
    const hasNewText = Boolean(frame.text.trim()) && !resumed;
    if (hasNewText) current.firstText?.abort();
    if (!preview || !hasNewText) keepTyping(current).catch(logFailure(current.typing.signal));
    if (preview) keepShowing(current, preview.pace(frame.to).everyMs).catch(logFailure(current.ended.signal));
  }

  function update(frame: Frame) {
    const current = previews.get(frame.run);
    if (!current || !sameAddress(current.frame.to, frame.to)) return begin(frame);
    if (frame.text.trim() && frame.text !== current.frame.text) current.firstText?.abort();
    current.frame = frame;
    current.wake?.();
  }

  return {
    receive(frame: ChannelPreview) {
      if (frame.type === 'preview') return update(frame);
      end(frame.run);
      remember(runsWithEndedPreview, frame.run, true);
    },
    endAll() {
      for (const run of previews.keys()) end(run);
    },
    /** Whether a preview is being sent, in which case the gateway may not know its id yet. */
    isBusy: () => callsInFlight > 0,
  };
}
