// Takes secrets out of text. A redaction never covers shell syntax, and leaves JSON valid.
import { keyFinder } from './keys.ts';
import { KnownSecrets } from './known.ts';
import { isPlainWord } from './looks.ts';
import { CONTEXT_CHARS, type Finder, MARK, WORD_BREAK } from './spans.ts';
import { findShapes, findTokens } from './tokens.ts';
import { findValues, OPEN_PHRASE } from './values.ts';

export interface Scrubber {
  scrub(text: string): string;
  /**
   * For files, where a wrong guess would corrupt source code. Redacts only token shapes, private keys and known values,
   * except learned values that are plain words.
   */
  scrubCertain(text: string): string;
  /** Adds secret values, which are redacted from now on, in open streams too. */
  learn(secrets: string[]): void;
  /** Stops redacting a plain word that was learned, and does not learn it again. */
  allowWord(word: string): void;
  /** For text that comes in chunks. `push` returns what is now safe to show, and `end` the rest. */
  stream(): { push(chunk: string): string; end(): string };
}

const NOT_SYNTAX = /(?:\\\\|\\?[^\s;&|<>()$`'"\\])+/g;
/** Matches at the end of a word, unless a quoted passphrase may be under way. */
const WORD_END = new RegExp(`(?<=${WORD_BREAK})(?<!${OPEN_PHRASE})`, 'y');

/** How many characters from `at` on still belong to a JSON escape that began before it. */
function restOfEscape(text: string, at: number) {
  const [, slashes = '', begun = ''] = /(\\+)(u[\da-f]{0,3})?$/i.exec(text.slice(Math.max(0, at - 16), at)) ?? [];
  if (slashes.length % 2 === 0) return 0;
  return (
    (/^(?:u[\da-fA-F]{4}|[bfnrt/\\])/.exec(text.slice(at - begun.length, at + 5))?.[0].length ?? begun.length) -
    begun.length
  );
}

function redact(finders: Finder[], text: string, from: number) {
  const spans = finders.flatMap((find) => find(text, from)).sort(([a], [b]) => a - b);
  let result = '';
  let done = from;
  for (const [found, end] of spans) {
    if (end <= done) continue;
    const start = Math.max(done, found + restOfEscape(text, found));
    const masked = text.slice(start, end).replace(NOT_SYNTAX, MARK);
    result += found < done && masked.startsWith(MARK) ? masked.slice(MARK.length) : text.slice(done, start) + masked;
    done = Math.max(start, end);
  }
  return result + text.slice(done);
}

/** `tokenShapes` are patterns for the tokens of the channels, from their manifests. */
export function createScrubber(secrets: string[], tokenShapes: string[]): Scrubber {
  const channelTokens = findShapes(tokenShapes);
  const known = new KnownSecrets();
  for (const secret of secrets) known.add(secret);
  /** Learned secrets that are plain words, which any file may also hold by chance. */
  const words = new KnownSecrets();
  const allowedWords = new Set<string>();
  const certainFinders = () => [known.find, findTokens, ...channelTokens, keyFinder()];
  const allFinders = () => [...certainFinders(), words.find, findValues];

  function learn(values: string[]) {
    for (const value of values) {
      if (!isPlainWord(value)) known.add(value);
      else if (!allowedWords.has(value)) words.add(value);
    }
  }

  function allowWord(word: string) {
    allowedWords.add(word);
    words.delete(word);
  }

  function stream() {
    const finders = allFinders();
    /** The last CONTEXT_CHARS that were pushed. Keeping no more makes a push cost only as much as its chunk. */
    let recent = '';
    /** The last CONTEXT_CHARS that were released. */
    let context = '';
    /** Pushed, but not yet safe to release. */
    let held = '';

    function release(part: string) {
      const text = context + part;
      const safe = redact(finders, text, context.length);
      context = text.slice(-CONTEXT_CHARS);
      return safe;
    }

    /** How much of the chunk can be released: up to its last word end that is not inside a secret. */
    function lastCut(chunk: string) {
      const text = recent + chunk;
      const start = recent.length;
      recent = text.slice(-CONTEXT_CHARS);
      for (let cut = chunk.length; cut > 0; cut--) {
        WORD_END.lastIndex = start + cut;
        if (WORD_END.test(text) && !known.isUnderWay(text, start + cut)) return cut;
      }
      return 0;
    }

    return {
      push(chunk: string) {
        const cut = lastCut(chunk);
        const safe = cut ? release(held + chunk.slice(0, cut)) : '';
        held = cut ? chunk.slice(cut) : held + chunk;
        return safe;
      },
      end() {
        const rest = release(held);
        held = '';
        return rest;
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
