// Collects a turn's answer and images, scrubs the answer, and sends throttled previews of it.

import type { Service } from '../../../shared/runtime/service.ts';
import type { Progress } from '../../../shared/wire/runner.ts';
import { toLongText } from '../../../shared/wire/values.ts';
import type { Image } from '../agents/agent.ts';
import { sanitizeLine } from '../base/sanitize.ts';
import type { SecretWatch } from '../secrets/watch.ts';
import { findConclusion } from './conclusion.ts';

export const MAX_OUTPUT_MB = 16;
const PREVIEW_TAIL_CHARS = 3000;
const PREVIEW_INTERVAL_MS = 300;
/** If the whole answer arrives at once, the run ends within this time, and no preview gets in the answer's way. */
const FIRST_WORDS_DELAY_MS = 2;
/** How many chunks at the start of an answer skip the preview's throttle, so that the first words show at once. */
const UNTHROTTLED_CHUNK_COUNT = 32;
/** Pending text is scrubbed as soon as it exceeds this length. A larger batch would block other runs for too long. */
const SCRUB_BATCH_CHARS = 64 * 1024;
const MAX_TODOS = 30;
const MAX_IMAGES = 10;
/**
 * Marks where a tool call came between two of the agent's messages. It is Unicode's paragraph separator, so the
 * scrubber takes it for white space.
 */
const TOOL_CALL_MARK = '\u2029';

interface OutputCallbacks {
  show(progress: Omit<Progress, 'type' | 'run'>): void;
  onFull(): void;
}

/** Returns the newlines to append so that text which ends with `ending` is followed by a blank line. */
function paragraphBreakAfter(ending: string) {
  if (ending.endsWith('\n\n')) return '';
  return ending.endsWith('\n') ? '\n' : '\n\n';
}

export class Output {
  /**
   * The search for the workspace's secrets, set when the turn begins. Output is held back during a search, because the
   * scrubber does not know all the secrets yet.
   */
  secrets?: SecretWatch;
  private readonly scrubStream;
  private unscrubbedText = '';
  private unthrottledChunksLeft = UNTHROTTLED_CHUNK_COUNT;
  private hasUnsentChanges = false;
  private isWaitingForSecretSearch = false;
  /**
   * The answer so far is `earlierParts` followed by `recentText`. Previews read only `recentText`, which is kept short
   * so that they stay cheap.
   */
  private readonly earlierParts: string[] = [];
  private recentText = '';
  private finalAnswer?: string;
  private readonly images: { bytes: Buffer; mimeType: string }[] = [];
  private bytesLeft = MAX_OUTPUT_MB * 2 ** 20;
  /** The agent's latest message: its id if the agent gives one, and the last two characters of the text. */
  private message?: { id?: string; hasEnded: boolean; ending: string };
  private currentActivity?: string;
  private todoList?: Progress['todos'];
  private previewTimer?: NodeJS.Timeout;
  private firstWordsTimer?: NodeJS.Timeout;

  constructor(
    private readonly service: Service,
    private readonly callbacks: OutputCallbacks,
  ) {
    this.scrubStream = service.scrubber.stream();
  }

  text(chunk: string, id?: string) {
    if (!chunk || !this.countBytes(Buffer.byteLength(chunk))) return;
    const lastMessage = this.message;
    const isNewMessage = lastMessage && (id === undefined ? lastMessage.hasEnded : id !== lastMessage.id);
    const words = chunk.replaceAll(TOOL_CALL_MARK, '\n');
    const separator = isNewMessage ? paragraphBreakAfter(lastMessage.ending) : '';
    const text = separator + words;
    this.message = { id, hasEnded: false, ending: ((lastMessage?.ending ?? '') + text.slice(-2)).slice(-2) };
    this.unscrubbedText += isNewMessage && lastMessage.hasEnded ? separator + TOOL_CALL_MARK + words : text;
    if (this.unthrottledChunksLeft-- > 0) return this.schedulePreviewOfFirstWords();
    if (this.unscrubbedText.length > SCRUB_BATCH_CHARS && !this.secrets?.searching) this.scrubPendingText();
    this.schedulePreview();
  }

  /** Marks the agent's message as ended by a tool call, so that its next text starts a new paragraph. */
  endMessage() {
    if (this.message) this.message.hasEnded = true;
  }

  /** Keeps the latest images, since the last screenshot is usually the most useful. */
  image = ({ data, mimeType }: Image) => {
    if (this.images.push({ bytes: Buffer.from(data, 'base64'), mimeType }) > MAX_IMAGES) this.images.shift();
  };

  activity(title: string | undefined) {
    if (title === this.currentActivity) return;
    this.currentActivity = title;
    this.hasUnsentChanges = true;
    this.schedulePreview();
  }

  todos = (todos: NonNullable<Progress['todos']>) => {
    this.todoList = todos.slice(0, MAX_TODOS);
    this.hasUnsentChanges = true;
    this.schedulePreview();
  };

  /**
   * Returns the final answer and its images. If the turn is done, the answer is its conclusion, and what the agent said
   * before that is its narration.
   */
  finish(isDone: boolean) {
    clearTimeout(this.previewTimer);
    this.finalAnswer = [
      ...this.earlierParts,
      this.recentText,
      this.scrubStream.push(this.unscrubbedText),
      this.scrubStream.end(),
    ].join('');
    const files = this.images.splice(0).map(({ bytes, mimeType }, index) => ({
      blob: bytes,
      name: `image-${index + 1}.${/^image\/(\w+)/.exec(mimeType)?.[1] ?? 'bin'}`,
      mime: mimeType.slice(0, 100),
    }));
    const messages = this.finalAnswer.split(TOOL_CALL_MARK);
    const conclusion = messages.splice(isDone ? findConclusion(messages) : 0).join('');
    const narration = messages.join('').trim();
    return {
      answer: toLongText(conclusion),
      narration: narration ? toLongText(narration) : undefined,
      files,
    };
  }

  private countBytes(bytes: number) {
    if (this.bytesLeft < 0) return false;
    this.bytesLeft -= bytes;
    if (this.bytesLeft < 0) this.callbacks.onFull();
    return true;
  }

  private scrubPendingText() {
    this.secrets?.quickSearch();
    const scrubbedText = this.scrubStream.push(this.unscrubbedText);
    this.unscrubbedText = '';
    if (scrubbedText.trim()) {
      this.unthrottledChunksLeft = 0;
      this.hasUnsentChanges = true;
    }
    this.recentText += scrubbedText;
    if (this.recentText.length > 4 * PREVIEW_TAIL_CHARS) {
      this.earlierParts.push(this.recentText.slice(0, -PREVIEW_TAIL_CHARS));
      this.recentText = this.recentText.slice(-PREVIEW_TAIL_CHARS);
    }
  }

  private previewTail = () =>
    this.recentText
      .slice(-PREVIEW_TAIL_CHARS)
      .replace(/^[\udc00-\udfff]/, '')
      .replaceAll(TOOL_CALL_MARK, '');

  private schedulePreview() {
    this.previewTimer ??= setTimeout(() => this.sendPreview(), PREVIEW_INTERVAL_MS);
  }

  private schedulePreviewOfFirstWords() {
    this.firstWordsTimer ??= setTimeout(() => this.sendPreview(), FIRST_WORDS_DELAY_MS);
  }

  private sendPreview() {
    const cleanLine = (text: string) => sanitizeLine(this.service.scrubber, text);
    clearTimeout(this.previewTimer);
    this.previewTimer = this.firstWordsTimer = undefined;
    if (this.finalAnswer !== undefined || this.isWaitingForSecretSearch) return;
    if (this.secrets?.searching) {
      this.isWaitingForSecretSearch = true;
      void this.secrets.searching.then(() => {
        this.isWaitingForSecretSearch = false;
        this.sendPreview();
      });
      return;
    }
    this.scrubPendingText();
    if (!this.hasUnsentChanges) return;
    this.hasUnsentChanges = false;
    this.callbacks.show({
      text: this.previewTail(),
      activity: this.currentActivity ? cleanLine(this.currentActivity) : undefined,
      todos: this.todoList?.map(({ text, state }) => ({ text: cleanLine(text), state })),
    });
  }
}
