// Takes secrets out of text. A redaction never covers shell syntax, and leaves JSON valid.
import { keyFinder } from './keys.ts';
import { KnownSecrets } from './known.ts';
import { isPlainWord } from './looks.ts';
import { CONTEXT_CHARS, type Finder, REDACTION, WORD_BREAK } from './spans.ts';
import { findersForShapes, findTokens } from './tokens.ts';
import { findValues, UNFINISHED_PASSPHRASE } from './values.ts';

export interface Scrubber {
  scrub(text: string): string;
  /**
   * A cautious `scrub` for files, where a false positive would corrupt source code. It redacts only recognisable
   * tokens, private keys, and known secrets that are not plain words.
   */
  scrubCertain(text: string): string;
  /** Adds secret values, which are redacted from now on, in open streams too. */
  learn(secrets: string[]): void;
  /** Stops redacting a plain word that was learned, and does not learn it again. */
  allowWord(word: string): void;
  /** Scrubs text that arrives in chunks. `push` returns what is now safe to show, and `end` returns the remainder. */
  stream(): { push(chunk: string): string; end(): string };
}

const RUN_WITHOUT_SHELL_SYNTAX = /(?:\\\\|\\?[^\s;&|<>()$`'"\\])+/g;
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
  let result = '';
  let copiedUpTo = from;
  for (const [spanStart, end] of spans) {
    if (end <= copiedUpTo) continue;
    const start = Math.max(copiedUpTo, spanStart + remainingEscapeLength(text, spanStart));
    const redactedText = text.slice(start, end).replace(RUN_WITHOUT_SHELL_SYNTAX, REDACTION);
    result +=
      spanStart < copiedUpTo && redactedText.startsWith(REDACTION)
        ? redactedText.slice(REDACTION.length)
        : text.slice(copiedUpTo, start) + redactedText;
    copiedUpTo = Math.max(start, end);
  }
  return result + text.slice(copiedUpTo);
}

/** `tokenShapes` are patterns for the tokens of the channels, from their manifests. */
export function createScrubber(secrets: string[], tokenShapes: string[]): Scrubber {
  const channelTokenFinders = findersForShapes(tokenShapes);
  const knownSecrets = new KnownSecrets();
  for (const secret of secrets) knownSecrets.add(secret);
  /** Learned secrets that are plain words, which any file may also hold by chance. */
  const plainWordSecrets = new KnownSecrets();
  const allowedWords = new Set<string>();
  const certainFinders = () => [knownSecrets.find, findTokens, ...channelTokenFinders, keyFinder()];
  const allFinders = () => [...certainFinders(), plainWordSecrets.find, findValues];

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

  function stream() {
    const finders = allFinders();
    /** The last CONTEXT_CHARS of the input. The limit keeps `push` from slowing down as the stream grows. */
    let recentInput = '';
    /** The last CONTEXT_CHARS of the text already released, unscrubbed. Finders use it to look back. */
    let releasedTail = '';
    /** Input that is held back, because it may end in the middle of a secret. */
    let heldText = '';

    function release(part: string) {
      const text = releasedTail + part;
      const scrubbedText = redact(finders, text, releasedTail.length);
      releasedTail = text.slice(-CONTEXT_CHARS);
      return scrubbedText;
    }

    /** How much of the chunk can be released: up to its last word end that is not inside a secret. */
    function releasableLength(chunk: string) {
      const text = recentInput + chunk;
      const start = recentInput.length;
      recentInput = text.slice(-CONTEXT_CHARS);
      for (let cutIndex = chunk.length; cutIndex > 0; cutIndex--) {
        WORD_END.lastIndex = start + cutIndex;
        if (WORD_END.test(text) && !knownSecrets.mayBeInsideSecret(text, start + cutIndex)) return cutIndex;
      }
      return 0;
    }

    return {
      push(chunk: string) {
        const cutIndex = releasableLength(chunk);
        const scrubbedText = cutIndex ? release(heldText + chunk.slice(0, cutIndex)) : '';
        heldText = cutIndex ? chunk.slice(cutIndex) : heldText + chunk;
        return scrubbedText;
      },
      end() {
        const finalText = release(heldText);
        heldText = '';
        return finalText;
      },
    };
  }

  return {
    scrub: (text) => redact(allFinders(), text, 0),
    scrubCertain: (text) => redact(certainFinders(), text, 0),
    learn,
    allowWord,
    stream,
  };
}
