// Shows each run's progress in one silent message, which is edited. The gateway has it removed when the run ends.
// Nothing here is waited for, and a preview that fails costs only itself.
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

/** A run with nothing to show gets its message after this long, so a task that ends sooner costs no calls. */
const SILENCE_MS = 1500;

type Frame = Of<ChannelPreview, 'preview'>;

/** A run's preview at one address, from its first frame until a card or the end of the run. */
interface Live {
  frame: Frame;
  message?: string;
  ended: AbortController;
  /** Aborted once the message shows in place of typing. */
  typing: AbortController;
  /** Aborted by the first words, which do not wait for the pace. */
  hurry?: AbortController;
  /** Called when a frame arrives. */
  wake?(): void;
}

const sameAddress = (a: Address, b: Address) => a.chat.id === b.chat.id && a.thread === b.thread;
const textOf = ({ text, placeholder }: Frame) => (text.trim() ? text : placeholder);

export function createPreviews(kit: Kit) {
  const { channel, courier, log } = kit;
  const { typing, preview } = channel;
  const lives = new Map<string, Live>();
  /** The runs whose preview the gateway has ended. One that comes back was waiting for a card. */
  const paused = new Map<string, true>();
  let calls = 0;

  async function keepTyping({ frame: { to }, typing: { signal } }: Live) {
    while (typing && !signal.aborted) {
      await courier.deliver({ to, kind: 'preview', signal }, () => typing.show(to), { gated: false });
      await wait(typing.refreshMs, signal);
    }
  }

  /** Resolves to the text that it showed, which is the newest at the moment when the call could leave. */
  async function showOnce(live: Live, plain: boolean) {
    const { run, to, message: earlier = '' } = live.frame;
    // A post has the same key after a crash, so a platform that takes one gives back the message whose id was lost.
    const key = live.message ? keyOf(newId()) : keyOf(run, to.thread ?? '', earlier);
    const envelope = { to, kind: 'preview', key } as const;
    let shown = '';
    const part = (): Part => {
      shown = textOf(live.frame) ?? shown;
      const content = { ...envelope, plain, buttons: live.frame.buttons };
      const pieces = [...split(parse(shown), (blocks) => channel.fits({ ...content, blocks }))];
      return { ...content, blocks: pieces.at(-1) ?? [] };
    };
    calls++;
    try {
      // A post that is under way when the run ends is still reported, so that the gateway has it removed.
      const message = await editOrPost(kit, { ...envelope, signal: live.ended.signal }, part, live.message);
      if (message !== live.message) void kit.say({ type: 'preview.opened', run, to, message });
      live.message = message;
    } finally {
      calls--;
    }
    return shown;
  }

  async function keepShowing(live: Live, everyMs: number) {
    const { signal } = live.ended;
    let pause = Math.min(everyMs, SILENCE_MS);
    let shown: string | undefined;
    for (;;) {
      if (!live.hurry?.signal.aborted) await wait(pause, live.hurry?.signal ?? signal);
      while (!signal.aborted && (textOf(live.frame) ?? shown) === shown) {
        await new Promise<void>((resolve) => {
          live.wake = resolve;
        });
      }
      if (signal.aborted) return;
      if (live.hurry?.signal.aborted) live.hurry = undefined;
      shown = await showOnce(live, false).catch((error) => {
        if (failureOf(error)?.kind !== 'format-refused') throw error;
        return showOnce(live, true);
      });
      live.typing.abort();
      // Runs in one chat share its allowance.
      pause = everyMs * [...lives.values()].filter(({ frame }) => frame.to.chat.id === live.frame.to.chat.id).length;
    }
  }

  const giveUp = (signal: AbortSignal) => (error: unknown) => {
    if (!signal.aborted) log.warn('preview given up', { error: messageOf(error) });
  };

  function end(run: string) {
    const live = lives.get(run);
    if (!live) return;
    lives.delete(run);
    for (const controller of [live.ended, live.typing, live.hurry]) controller?.abort();
    live.wake?.();
  }

  function begin(frame: Frame) {
    end(frame.run);
    const resumed = paused.delete(frame.run);
    const live: Live = {
      frame,
      // After a card, the message and its buttons are out of sight. The gateway removes it once there is a new one.
      message: resumed && frame.buttons ? undefined : frame.message,
      ended: new AbortController(),
      typing: new AbortController(),
      hurry: new AbortController(),
    };
    lives.set(frame.run, live);
    const hasNewWords = Boolean(frame.text.trim()) && !resumed;
    if (hasNewWords) live.hurry?.abort();
    if (!preview || !hasNewWords) keepTyping(live).catch(giveUp(live.typing.signal));
    if (preview) keepShowing(live, preview.pace(frame.to).everyMs).catch(giveUp(live.ended.signal));
  }

  function update(frame: Frame) {
    const live = lives.get(frame.run);
    if (!live || !sameAddress(live.frame.to, frame.to)) return begin(frame);
    if (frame.text.trim() && frame.text !== live.frame.text) live.hurry?.abort();
    live.frame = frame;
    live.wake?.();
  }

  return {
    receive(frame: ChannelPreview) {
      if (frame.type === 'preview') return update(frame);
      end(frame.run);
      remember(paused, frame.run, true);
    },
    endAll() {
      for (const run of lives.keys()) end(run);
    },
    /** Whether a message may be on its way whose id the gateway has yet to hear. */
    isBusy: () => calls > 0,
  };
}
