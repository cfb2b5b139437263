// Collects a turn's answer and images, scrubs the answer, and sends throttled previews of it.
import type { Service } from '../../../shared/runtime/service.ts';
import type { Progress } from '../../../shared/wire/runner.ts';
import { isDiskFull, toLongText, writeToSpool } from '../../../shared/wire/spool.ts';
import type { Image } from '../agents/agent.ts';
import { sanitizeLine } from '../base/sanitize.ts';
import type { SecretWatch } from '../secrets/watch.ts';

export const MAX_OUTPUT_MB = 16;
const TAIL_CHARS = 3000;
const PREVIEW_MS = 300;
/** This many first chunks are scrubbed as they arrive, so that the first words are shown with no delay. */
const EAGER_CHUNKS = 32;
/** Scrubbing more than this in one go would hold up other runs. */
const BATCH_CHARS = 64 * 1024;
const MAX_TODOS = 30;
const MAX_IMAGES = 10;

interface Effects {
  show(progress: Omit<Progress, 'type' | 'run'>): void;
  onFull(): void;
}

/** The newlines that must follow `ending` to start a new paragraph. */
function paragraphBreakAfter(ending: string) {
  if (ending.endsWith('\n\n')) return '';
  return ending.endsWith('\n') ? '\n' : '\n\n';
}

export class Output {
  /** Set when the turn begins. While it searches for secrets, no text is scrubbed or shown. */
  secrets?: SecretWatch;
  private readonly stream;
  private unscrubbed = '';
  private eagerChunks = EAGER_CHUNKS;
  private hasChanged = false;
  private awaitsSecretSearch = false;
  /**
   * The answer so far is `earlier` followed by `recent`. `recent` is kept short, so previews of a long answer stay
   * cheap.
   */
  private readonly earlier: string[] = [];
  private recent = '';
  private finalAnswer?: string;
  private readonly images: Image[] = [];
  private bytesLeft = MAX_OUTPUT_MB * 2 ** 20;
  /** The agent's latest message: its id if the agent gives one, and the last two characters of the text. */
  private message?: { id?: string; hasEnded: boolean; ending: string };
  private currentActivity?: string;
  private todoList?: Progress['todos'];
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly service: Service,
    private readonly effects: Effects,
  ) {
    this.stream = service.scrubber.stream();
  }

  text(chunk: string, id?: string) {
    if (!chunk || !this.countBytes(Buffer.byteLength(chunk))) return;
    const last = this.message;
    const isNewMessage = last && (id === undefined ? last.hasEnded : id !== last.id);
    const text = isNewMessage ? paragraphBreakAfter(last.ending) + chunk : chunk;
    this.message = { id, hasEnded: false, ending: ((last?.ending ?? '') + text.slice(-2)).slice(-2) };
    this.unscrubbed += text;
    if (this.eagerChunks-- > 0) return this.preview();
    if (this.unscrubbed.length > BATCH_CHARS && !this.secrets?.searching) this.scrub();
    this.previewSoon();
  }

  /** Call this at a tool call, so that the next text starts a new paragraph. */
  endMessage() {
    if (this.message) this.message.hasEnded = true;
  }

  /** Keeps the latest images, since the last screenshot is usually the most useful. */
  image = (image: Image) => {
    if (this.images.push(image) > MAX_IMAGES) this.images.shift();
  };

  activity(title: string | undefined) {
    if (title === this.currentActivity) return;
    this.currentActivity = title;
    this.hasChanged = true;
    this.previewSoon();
  }

  todos = (todos: NonNullable<Progress['todos']>) => {
    this.todoList = todos.slice(0, MAX_TODOS);
    this.hasChanged = true;
    this.previewSoon();
  };

  /** Throws if the disk is full, and can then be called again. */
  finish() {
    const { home, log } = this.service;
    clearTimeout(this.timer);
    this.finalAnswer ??= [...this.earlier, this.recent, this.stream.push(this.unscrubbed), this.stream.end()].join('');
    try {
      const files = this.images.map(({ data, mimeType }, index) => ({
        path: writeToSpool(home, Buffer.from(data, 'base64')),
        name: `image-${index + 1}.${/^image\/(\w+)/.exec(mimeType)?.[1] ?? 'bin'}`,
        mime: mimeType.slice(0, 100),
      }));
      return { answer: toLongText(home, this.finalAnswer), files };
    } catch (error) {
      if (isDiskFull(error)) throw error;
      // The run must still end, so report the end of the answer without the spool.
      log.error('output not spooled', { error });
      return { answer: { text: `…${this.tail()}` } };
    }
  }

  private countBytes(bytes: number) {
    if (this.bytesLeft < 0) return false;
    this.bytesLeft -= bytes;
    if (this.bytesLeft < 0) this.effects.onFull();
    return true;
  }

  private scrub() {
    this.secrets?.quickSearch();
    const safe = this.stream.push(this.unscrubbed);
    this.unscrubbed = '';
    if (safe.trim()) {
      this.eagerChunks = 0;
      this.hasChanged = true;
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
    const line = (text: string) => sanitizeLine(this.service.scrubber, text);
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.finalAnswer !== undefined || this.awaitsSecretSearch) return;
    if (this.secrets?.searching) {
      this.awaitsSecretSearch = true;
      void this.secrets.searching.then(() => {
        this.awaitsSecretSearch = false;
        this.preview();
      });
      return;
    }
    this.scrub();
    if (!this.hasChanged) return;
    this.hasChanged = false;
    this.effects.show({
      text: this.tail(),
      activity: this.currentActivity ? line(this.currentActivity) : undefined,
      todos: this.todoList?.map(({ text, state }) => ({ text: line(text), state })),
    });
  }
}
