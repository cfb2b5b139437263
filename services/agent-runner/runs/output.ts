// What a turn has produced: its scrubbed answer, its images, and the paced previews of both.
import type { Service } from '../../../shared/runtime/service.ts';
import type { Progress } from '../../../shared/wire/runner.ts';
import { isDiskFull, toLongText, writeToSpool } from '../../../shared/wire/spool.ts';
import type { Image } from '../agents/agent.ts';
import { tidyLine } from '../base/sanitize.ts';
import type { SecretWatch } from '../secrets/watch.ts';

export const MAX_OUTPUT_MB = 16;
const TAIL_CHARS = 3000;
const PREVIEW_MS = 300;
/** How many chunks are scrubbed as they come, in the hope of a first word to show. */
const EAGER_CHUNKS = 32;
/** Scrubbing more than this in one go would hold up other runs. */
const BATCH_CHARS = 64 * 1024;
const MAX_TODOS = 30;
const MAX_IMAGES = 10;

interface Effects {
  show(progress: Omit<Progress, 'type' | 'run'>): void;
  onFull(): void;
}

export class Output {
  /** Set once the turn begins. Nothing is scrubbed or shown until it has looked for new secrets. */
  secrets?: SecretWatch;
  private readonly stream;
  private unscrubbed = '';
  private eagerChunks = EAGER_CHUNKS;
  private hasNews = false;
  private isWaiting = false;
  /** The answer so far is `earlier` and then `recent`, which stays short so that a preview costs the same at any length. */
  private readonly earlier: string[] = [];
  private recent = '';
  private whole?: string;
  private readonly images: Image[] = [];
  private bytesLeft = MAX_OUTPUT_MB * 2 ** 20;
  /** `id` is the agent's, if it gives one. */
  private message?: { id?: string; isOver: boolean; ending: string };
  private doing?: string;
  private list?: Progress['todos'];
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly service: Service,
    private readonly effects: Effects,
  ) {
    this.stream = service.scrubber.stream();
  }

  text(chunk: string, id?: string) {
    if (!chunk || !this.spend(Buffer.byteLength(chunk))) return;
    const last = this.message;
    const isNext = last && (id === undefined ? last.isOver : id !== last.id);
    const text =
      isNext && !last.ending.endsWith('\n\n') ? `${last.ending.endsWith('\n') ? '' : '\n'}\n${chunk}` : chunk;
    this.message = { id, isOver: false, ending: ((last?.ending ?? '') + text.slice(-2)).slice(-2) };
    this.unscrubbed += text;
    if (this.eagerChunks-- > 0) return this.preview();
    if (this.unscrubbed.length > BATCH_CHARS && !this.secrets?.searching) this.scrub();
    this.previewSoon();
  }

  /** A tool call came between, so the next text starts a paragraph. */
  endMessage() {
    if (this.message) this.message.isOver = true;
  }

  /** The latest images are kept: the last screenshot says more than the first. */
  image = (image: Image) => {
    if (this.images.push(image) > MAX_IMAGES) this.images.shift();
  };

  activity(title: string | undefined) {
    if (title === this.doing) return;
    this.doing = title;
    this.hasNews = true;
    this.previewSoon();
  }

  todos = (todos: NonNullable<Progress['todos']>) => {
    this.list = todos.slice(0, MAX_TODOS);
    this.hasNews = true;
    this.previewSoon();
  };

  /** Throws if the disk is full, and can then be called again. */
  finish() {
    const { home, log } = this.service;
    clearTimeout(this.timer);
    this.whole ??= [...this.earlier, this.recent, this.stream.push(this.unscrubbed), this.stream.end()].join('');
    try {
      const files = this.images.map(({ data, mimeType }, index) => ({
        path: writeToSpool(home, Buffer.from(data, 'base64')),
        name: `image-${index + 1}.${/^image\/(\w+)/.exec(mimeType)?.[1] ?? 'bin'}`,
        mime: mimeType.slice(0, 100),
      }));
      return { answer: toLongText(home, this.whole), files };
    } catch (error) {
      if (isDiskFull(error)) throw error;
      // The run must end even so.
      log.error('output not spooled', { error });
      return { answer: { text: `…${this.tail()}` } };
    }
  }

  private spend(bytes: number) {
    if (this.bytesLeft < 0) return false;
    this.bytesLeft -= bytes;
    if (this.bytesLeft < 0) this.effects.onFull();
    return true;
  }

  private scrub() {
    this.secrets?.checkNearby();
    const safe = this.stream.push(this.unscrubbed);
    this.unscrubbed = '';
    if (safe.trim()) {
      this.eagerChunks = 0;
      this.hasNews = true;
    }
    this.recent += safe;
    if (this.recent.length > 4 * TAIL_CHARS) {
      this.earlier.push(this.recent.slice(0, -TAIL_CHARS));
      this.recent = this.recent.slice(-TAIL_CHARS);
    }
  }

  private tail = () => this.recent.slice(-TAIL_CHARS).replace(/^[\udc00-\udfff]/, '');

  private previewSoon() {
    this.timer ??= setTimeout(() => this.preview(), PREVIEW_MS);
  }

  private preview() {
    const line = (text: string) => tidyLine(this.service.scrubber, text);
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.whole !== undefined || this.isWaiting) return;
    if (this.secrets?.searching) {
      this.isWaiting = true;
      void this.secrets.searching.then(() => {
        this.isWaiting = false;
        this.preview();
      });
      return;
    }
    this.scrub();
    if (!this.hasNews) return;
    this.hasNews = false;
    this.effects.show({
      text: this.tail(),
      activity: this.doing ? line(this.doing) : undefined,
      todos: this.list?.map(({ text, state }) => ({ text: line(text), state })),
    });
  }
}
