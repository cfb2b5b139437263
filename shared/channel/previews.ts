// Shows each run's newest preview. Nothing here is waited for, and a preview that fails costs only itself.
import { messageOf } from '../errors.ts';
import { newId } from '../ids.ts';
import { parse } from '../markdown/parse.ts';
import { split } from '../markdown/split.ts';
import type { Address, ChannelPreview } from '../wire/channel.ts';
import type { Of } from '../wire/values.ts';
import type { Part } from './channel.ts';
import { failureOf } from './failure.ts';
import { type Kit, keyOf } from './kit.ts';
import { editOrPost } from './send.ts';
import { wait } from './wait.ts';

/** A run's preview at one address. */
interface Live {
  run: string;
  to: Address;
  text: string;
  message?: string;
  ended: AbortController;
  /** Aborted once there is text to show in place of typing. */
  typing: AbortController;
  /** Called when the text changes. Unset until there is some. */
  wake?(): void;
}

const sameAddress = (a: Address, b: Address) => a.chat.id === b.chat.id && a.thread === b.thread;

export function createPreviews(kit: Kit) {
  const { channel, courier, log } = kit;
  const { typing, preview } = channel;
  const lives = new Map<string, Live>();

  async function keepTyping({ to, typing: { signal } }: Live) {
    while (typing && !signal.aborted) {
      await courier.deliver({ to, kind: 'preview', signal }, () => typing.show(to), { gated: false });
      await wait(typing.refreshMs, signal);
    }
  }

  /** Resolves to the text that it showed, which is the newest at the moment when the call could leave. */
  async function showOnce(live: Live, plain: boolean) {
    const { run, to } = live;
    const draft = preview?.draft?.can(to) ? preview.draft : undefined;
    const envelope = { to, kind: 'preview', key: keyOf(draft ? run : newId()) } as const;
    const turn = { ...envelope, signal: live.ended.signal };
    let shown = '';
    const part = (): Part => {
      shown = live.text;
      const pieces = [...split(parse(shown), (blocks) => channel.fits({ blocks, plain }))];
      return { ...envelope, plain, blocks: pieces.at(-1) ?? [] };
    };
    if (draft) await courier.deliver(turn, () => draft.show(part()), { gated: false });
    else {
      const message = await editOrPost(kit, turn, part, live.message);
      if (message !== live.message) void kit.say({ type: 'preview.opened', run, to, message });
      live.message = message;
    }
    return shown;
  }

  async function keepShowing(live: Live, { everyMs, refreshMs }: { everyMs: number; refreshMs?: number }) {
    const { signal } = live.ended;
    while (!signal.aborted) {
      const shown = await showOnce(live, false).catch((error) => {
        if (failureOf(error)?.kind !== 'format-refused') throw error;
        return showOnce(live, true);
      });
      // Runs in one chat share its allowance.
      const sharing = [...lives.values()].filter((other) => other.wake && other.to.chat.id === live.to.chat.id);
      const pause = Math.min(everyMs * sharing.length, refreshMs ?? Infinity);
      await wait(pause, signal);
      if (live.text !== shown || signal.aborted) continue;
      await new Promise<void>((resolve) => {
        const timer = refreshMs && setTimeout(resolve, refreshMs - pause);
        live.wake = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }

  const giveUp = (signal: AbortSignal) => (error: unknown) => {
    if (!signal.aborted) log.warn('preview given up', { error: messageOf(error) });
  };

  function end(run: string) {
    const live = lives.get(run);
    lives.delete(run);
    live?.ended.abort();
    live?.typing.abort();
    live?.wake?.();
  }

  function begin({ run, to, text, message }: Of<ChannelPreview, 'preview'>) {
    end(run);
    const live: Live = { run, to, text: '', message, ended: new AbortController(), typing: new AbortController() };
    lives.set(run, live);
    if (!preview || !text.trim()) keepTyping(live).catch(giveUp(live.typing.signal));
    return live;
  }

  function update(frame: Of<ChannelPreview, 'preview'>) {
    const known = lives.get(frame.run);
    const live = known && sameAddress(known.to, frame.to) ? known : begin(frame);
    if (!preview || !frame.text.trim() || frame.text === live.text) return;
    live.text = frame.text;
    if (live.wake) return live.wake();
    live.wake = () => {};
    live.typing.abort();
    keepShowing(live, preview.pace(live.to)).catch(giveUp(live.ended.signal));
  }

  return {
    receive: (frame: ChannelPreview) => (frame.type === 'preview' ? update(frame) : end(frame.run)),
    endAll() {
      for (const run of lives.keys()) end(run);
    },
  };
}
