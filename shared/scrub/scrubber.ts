// Takes secrets out of text. A redaction never covers shell syntax, and leaves JSON valid.
import { keyFinder } from './keys.ts';
import { KnownSecrets } from './known.ts';
import { isPlainWord } from './looks.ts';
import { CONTEXT_CHARS, type Finder, REDACTION, WORD_BREAK } from './spans.ts';
import { findersForTokenPatterns, findTokens } from './tokens.ts';
import { findLabelledSecrets, UNFINISHED_PASSPHRASE } from './values.ts';

export interface Scrubber {
  scrub(text: string): string;
  /**
   * A cautious `scrub` for files, where a false positive would corrupt source code. It redacts only recognisable
   * tokens, private keys, and known secrets that are not plain words.
   */
  scrubCertain(text: string): string;
  /** Adds secret values, which are redacted from now on, in open streams too. */
  learn(secrets: string[]): void;
  /** Stops redacting a password that is also an ordinary word, such as `bookshop`. Later `learn` calls skip it too. */
  allowWord(word: string): void;
  /** Scrubs text that arrives in chunks. `push` returns what is now safe to show, and `end` returns the remainder. */
  stream(): { push(chunk: string): string; end(): string };
}

/** Only these parts of a secret are redacted, so that a redaction cannot hide the structure of a command. */
const TEXT_BETWEEN_SHELL_SYNTAX = /(?:\\\\|\\?[^\s;&|<>()$`'"\\])+/g;
/** Matches at the end of a word, except inside a quoted passphrase such as `PASSWORD="red fox`. */
const WORD_END = new RegExp(`(?<=${WORD_BREAK})(?<!${UNFINISHED_PASSPHRASE})`, 'y');

/** If `index` falls inside a JSON escape such as `\u00e9`, how many of the escape's characters remain. Otherwise 0. */
function remainingEscapeLength(text: string, index: number) {
  const [, backslashes = '', partialUnicodeEscape = ''] =
    /(\\+)(u[\da-f]{0,3})?$/i.exec(text.slice(Math.max(0, index - 16), index)) ?? [];
  if (backslashes.length % 2 === 0) return 0;
  return (
    (/^(?:u[\da-fA-F]{4}|[bfnrt/\\])/.exec(text.slice(index - partialUnicodeEscape.length, index + 5))?.[0].length ??
      partialUnicodeEscape.length) - partialUnicodeEscape.length
  );
}

function redact(finders: Finder[], text: string, from: number) {
  const spans = finders.flatMap((find) => find(text, from)).sort(([leftStart], [rightStart]) => leftStart - rightStart);
  let scrubbedText = '';
  let copiedEndIndex = from;
  for (const [spanStart, end] of spans) {
    if (end <= copiedEndIndex) continue;
    const start = Math.max(copiedEndIndex, spanStart + remainingEscapeLength(text, spanStart));
    const redactedText = text.slice(start, end).replace(TEXT_BETWEEN_SHELL_SYNTAX, REDACTION);
    scrubbedText +=
      spanStart < copiedEndIndex && redactedText.startsWith(REDACTION)
        ? redactedText.slice(REDACTION.length)
        : text.slice(copiedEndIndex, start) + redactedText;
    copiedEndIndex = Math.max(start, end);
  }
  return scrubbedText + text.slice(copiedEndIndex);
}

/** `tokenShapes` are regular expressions for the chat platforms' tokens, from the channels' manifests. */
export function createScrubber(secrets: string[], tokenShapes: string[]): Scrubber {
  const channelTokenFinders = findersForTokenPatterns(tokenShapes);
  const knownSecrets = new KnownSecrets();
  for (const secret of secrets) knownSecrets.add(secret);
  /** Learned secrets that are plain words, which any file may also hold by chance. */
  const plainWordSecrets = new KnownSecrets();
  const allowedWords = new Set<string>();
  const highConfidenceFinders = () => [knownSecrets.find, findTokens, ...channelTokenFinders, keyFinder()];
  const allFinders = () => [...highConfidenceFinders(), plainWordSecrets.find, findLabelledSecrets];

  function learn(values: string[]) {
    for (const value of values) {
      if (!isPlainWord(value)) knownSecrets.add(value);
      else if (!allowedWords.has(value)) plainWordSecrets.add(value);
    }
  }

  function allowWord(word: string) {
    allowedWords.add(word);
    plainWordSecrets.delete(word);
  }

  function createStream() {
    const finders = allFinders();
    /** The last CONTEXT_CHARS of the input. The limit keeps `push` from slowing down as the stream grows. */
    let recentInput = '';
    /** The end of the text that the stream has already returned, before redaction. Finders need it as context. */
    let releasedTail = '';
    /** Input that is held back, because it may end in the middle of a secret. */
    let heldText = '';

    function scrubAndRelease(part: string) {
      const text = releasedTail + part;
      const scrubbedText = redact(finders, text, releasedTail.length);
      releasedTail = text.slice(-CONTEXT_CHARS);
      return scrubbedText;
    }

    /** How many characters of a streamed chunk can be shown now: up to the last word boundary outside a secret. */
    function releasableLength(chunk: string) {
      const text = recentInput + chunk;
      const chunkStart = recentInput.length;
      recentInput = text.slice(-CONTEXT_CHARS);
      for (let cutIndex = chunk.length; cutIndex > 0; cutIndex--) {
        WORD_END.lastIndex = chunkStart + cutIndex;
        if (WORD_END.test(text) && !knownSecrets.mayBeInsideSecret(text, chunkStart + cutIndex)) return cutIndex;
      }
      return 0;
    }

    return {
      push(chunk: string) {
        const cutIndex = releasableLength(chunk);
        const scrubbedText = cutIndex ? scrubAndRelease(heldText + chunk.slice(0, cutIndex)) : '';
        heldText = cutIndex ? chunk.slice(cutIndex) : heldText + chunk;
        return scrubbedText;
      },
      end() {
        const finalText = scrubAndRelease(heldText);
        heldText = '';
        return finalText;
      },
    };
  }

  return {
    scrub: (text) => redact(allFinders(), text, 0),
    scrubCertain: (text) => redact(highConfidenceFinders(), text, 0),
    learn,
    allowWord,
    stream: createStream,
  };
}
