// Takes secrets out of text. A redaction never covers shell syntax, and leaves JSON valid.
import { keyFinder } from './scrub/keys.ts';
import { CONTEXT_CHARS, type Finder, MARK, matching, pattern, WORD } from './scrub/spans.ts';
import { findBotTokens, findTokens } from './scrub/tokens.ts';
import { findValues, OPEN_PHRASE } from './scrub/values.ts';

export interface Scrubber {
  scrub(text: string): string;
  /** For files, where a wrong guess would corrupt source code: only known values, token shapes and private keys. */
  scrubCertain(text: string): string;
  /** For text that comes in chunks. `push` returns what is now safe to show, and `end` the rest. */
  stream(): { push(chunk: string): string; end(): string };
}

/** Anything shorter would be found inside ordinary words. */
const SHORTEST_SECRET = 6;

const NOT_SYNTAX = /(?:\\\\|\\?[^\s;&|<>()$`'"\\])+/g;
const WORD_BREAK = new RegExp(String.raw`[^${WORD}\ud800-\udbff]`, 'g');

/** Matches the text as it is, and as markdown or JSON escapes it. */
const spelling = (text: string) =>
  text
    .replace(/[^A-Za-z0-9]/g, (char) => String.raw`\\{0,2}\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .replace(/^\\\\\{0,2\}/, '');

/** How many characters at `at` still belong to a JSON escape that began before it. */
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

export function createScrubber(secrets: string[]): Scrubber {
  // The half of a bot token after its colon is a secret by itself.
  const known = secrets
    .flatMap((secret) => [secret, encodeURIComponent(secret), /:(.{16,})/.exec(secret)?.[1] ?? ''])
    .filter((secret) => secret.length >= SHORTEST_SECRET && !MARK.includes(secret))
    .sort((a, b) => b.length - a.length);
  const findKnown = known.length ? [matching(pattern('g', ...new Set(known.map(spelling))))] : [];
  const certainFinders = () => [...findKnown, findTokens, findBotTokens, keyFinder()];
  const newFinders = () => [...certainFinders(), findValues];

  const openings = known.flatMap((secret) =>
    [...secret.slice(0, -1).matchAll(WORD_BREAK)].map(({ index }) => spelling(secret.slice(0, index + 1))),
  );
  /** Matches at the end of a word, unless a secret of several words may be under way. */
  const safeCut = new RegExp(`(?<=${WORD_BREAK.source})(?<!${[OPEN_PHRASE, ...openings].join('|')})`, 'y');

  function stream() {
    const finders = newFinders();
    /** The end of all that was pushed, and of all that was released. Each push costs no more than its chunk. */
    let recent = '';
    let context = '';
    let held = '';

    function release(part: string) {
      const text = context + part;
      const safe = redact(finders, text, context.length);
      context = text.slice(-CONTEXT_CHARS);
      return safe;
    }

    function lastCut(chunk: string) {
      const text = recent + chunk;
      const start = recent.length;
      recent = text.slice(-CONTEXT_CHARS);
      for (let cut = chunk.length; cut > 0; cut--) {
        safeCut.lastIndex = start + cut;
        if (safeCut.test(text)) return cut;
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
    scrub: (text) => redact(newFinders(), text, 0),
    scrubCertain: (text) => redact(certainFinders(), text, 0),
    stream,
  };
}
