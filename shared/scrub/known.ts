// Finds secrets whose values are known, also when they are escaped, URL-encoded or in base64.
import { CONTEXT_CHARS, type Finder, MARK, type Span, WORD_BREAK } from './spans.ts';

/** Anything shorter would be found inside ordinary words. */
const SHORTEST_SECRET = 6;
/** A shorter secret's base64 could be found in any other base64. */
const SHORTEST_ENCODED = 9;

/** Markdown, JSON and shells all escape with backslashes, so secrets and text are compared without any. */
const unescaped = (text: string) => text.replaceAll('\\', '');

/** A rolling hash of the last SHORTEST_SECRET characters: older ones are shifted out of its 30 bits. */
const roll = (hash: number, code: number) => ((hash << 5) ^ code) & 0x3fffffff;

function hashOfStart(spelling: string) {
  let hash = 0;
  for (let at = 0; at < SHORTEST_SECRET; at++) hash = roll(hash, spelling.charCodeAt(at));
  return hash;
}

/** The part of a secret's base64 that does not depend on the bytes around it, for each of its three alignments. */
function base64Of(secret: string) {
  const bytes = Buffer.from(secret);
  if (bytes.length < SHORTEST_ENCODED) return [];
  return [0, 1, 2].map((skip) => bytes.toString('base64', skip, bytes.length - ((bytes.length - skip) % 3)));
}

function spellingsOf(secret: string) {
  const html = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  // Through a buffer, since `encodeURIComponent` throws on half a surrogate pair.
  const url = encodeURIComponent(Buffer.from(secret).toString());
  const strictUrl = url.replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
  // The half of a bot token after its colon is a secret by itself.
  const half = /^\d+:(.{16,})/.exec(secret)?.[1] ?? '';
  return [secret, html, url, strictUrl, half, ...base64Of(secret)].map(unescaped);
}

/** Converts spans in `unescaped(text.slice(from))` to spans in `text`. */
function withEscapes(text: string, from: number, spans: Span[]) {
  let skipped = from;
  let backslash = text.indexOf('\\', from);
  function locate(at: number) {
    while (backslash >= 0 && backslash <= at + skipped) {
      skipped++;
      backslash = text.indexOf('\\', backslash + 1);
    }
    return at + skipped;
  }
  return spans.map(([start, end]): Span => [locate(start), locate(end - 1) + 1]);
}

/** A search costs one look-up for each character of the text, however many secrets are known. */
export class KnownSecrets {
  /** Every spelling of every secret, by the hash of its first characters. Each list has the longest first. */
  private readonly spellings = new Map<number, string[]>();
  /** For each secret of several words: its first word, its first two, and so on. */
  private readonly beginnings = new Set<string>();

  add(secret: string) {
    for (const spelling of spellingsOf(secret)) {
      if (spelling.length < SHORTEST_SECRET || MARK.includes(spelling)) continue;
      const hash = hashOfStart(spelling);
      const alike = this.spellings.get(hash) ?? [];
      if (alike.includes(spelling)) continue;
      alike.push(spelling);
      alike.sort((a, b) => b.length - a.length);
      this.spellings.set(hash, alike);
      for (const { index } of spelling.slice(0, -1).matchAll(new RegExp(WORD_BREAK, 'g')))
        this.beginnings.add(spelling.slice(0, index + 1));
    }
  }

  delete(secret: string) {
    for (const spelling of spellingsOf(secret)) {
      const hash = hashOfStart(spelling);
      const others = this.spellings.get(hash)?.filter((each) => each !== spelling);
      if (others) this.spellings.set(hash, others);
    }
  }

  find: Finder = (text, from) => {
    if (!this.spellings.size) return [];
    const plain = unescaped(text.slice(from));
    const spans: Span[] = [];
    let hash = 0;
    let done = 0;
    for (let at = 0; at < plain.length; at++) {
      hash = roll(hash, plain.charCodeAt(at));
      const start = at + 1 - SHORTEST_SECRET;
      if (start < done) continue;
      const found = this.spellings.get(hash)?.find((spelling) => plain.startsWith(spelling, start));
      if (!found) continue;
      done = start + found.length;
      spans.push([start, done]);
    }
    return withEscapes(text, from, spans);
  };

  /** Whether a secret of several words may have begun before `at`, and go on after it. */
  isUnderWay(text: string, at: number) {
    if (!this.beginnings.size) return false;
    const before = unescaped(text.slice(Math.max(0, at - CONTEXT_CHARS), at));
    for (const beginning of this.beginnings) if (before.endsWith(beginning)) return true;
    return false;
  }
}
