// Finds secrets whose values are known, also when they are escaped, URL-encoded or in base64.
import { CONTEXT_CHARS, type Finder, REDACTION, type Span, WORD_BREAK } from './spans.ts';

/** Shorter secrets are not redacted, because they would match inside ordinary words. */
const MIN_SECRET_CHARS = 6;
/** The base64 of a shorter secret is not searched for, because it could match unrelated base64 by chance. */
const MIN_BYTES_FOR_BASE64 = 9;

/** Markdown, JSON and shells all escape with backslashes, so secrets and text are compared without any. */
const withoutBackslashes = (text: string) => text.replaceAll('\\', '');

/** A rolling hash of the last MIN_SECRET_CHARS characters. Older characters are shifted out of its 30 bits. */
const rollHash = (hash: number, charCode: number) => ((hash << 5) ^ charCode) & 0x3fffffff;

function hashOfStart(spelling: string) {
  let hash = 0;
  for (let index = 0; index < MIN_SECRET_CHARS; index++) hash = rollHash(hash, spelling.charCodeAt(index));
  return hash;
}

/**
 * The three ways that a secret can appear inside longer base64, which encodes bytes in groups of three. Partial groups
 * at either end are dropped, since they depend on the neighbouring bytes.
 */
function base64SpellingsOf(secret: string) {
  const secretBytes = Buffer.from(secret);
  if (secretBytes.length < MIN_BYTES_FOR_BASE64) return [];
  return [0, 1, 2].map((skippedBytes) =>
    secretBytes.toString('base64', skippedBytes, secretBytes.length - ((secretBytes.length - skippedBytes) % 3)),
  );
}

function spellingsOf(secret: string) {
  const htmlEscapedSecret = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  // The buffer replaces lone surrogates, on which `encodeURIComponent` would throw.
  const urlEncodedSecret = encodeURIComponent(Buffer.from(secret).toString());
  const strictUrlEncodedSecret = urlEncodedSecret.replace(
    /[!'()*]/g,
    (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  // In a bot token such as `123456:ABC…`, the part after the colon is a secret by itself.
  const botTokenSecret = /^\d+:(.{16,})/.exec(secret)?.[1] ?? '';
  return [
    secret,
    htmlEscapedSecret,
    urlEncodedSecret,
    strictUrlEncodedSecret,
    botTokenSecret,
    ...base64SpellingsOf(secret),
  ].map(withoutBackslashes);
}

/** Maps spans found in `withoutBackslashes(text.slice(from))` back to their positions in `text`. */
function toOriginalSpans(text: string, from: number, spans: Span[]) {
  let offset = from;
  let nextBackslash = text.indexOf('\\', from);
  function toOriginalIndex(index: number) {
    while (nextBackslash >= 0 && nextBackslash <= index + offset) {
      offset++;
      nextBackslash = text.indexOf('\\', nextBackslash + 1);
    }
    return index + offset;
  }
  return spans.map(([start, end]): Span => [toOriginalIndex(start), toOriginalIndex(end - 1) + 1]);
}

/** A set of secret values to find in text. A search costs one lookup per character, however many secrets there are. */
export class KnownSecrets {
  /** Every encoded form of every secret, keyed by the hash of its first characters. Each list is longest first. */
  private readonly spellings = new Map<number, string[]>();
  /** The leading words of each multi-word secret. For `red fox den`, they are `red ` and `red fox `. */
  private readonly phrasePrefixes = new Set<string>();

  add(secret: string) {
    for (const spelling of spellingsOf(secret)) {
      if (spelling.length < MIN_SECRET_CHARS || REDACTION.includes(spelling)) continue;
      const hash = hashOfStart(spelling);
      const sameHashSpellings = this.spellings.get(hash) ?? [];
      if (sameHashSpellings.includes(spelling)) continue;
      sameHashSpellings.push(spelling);
      sameHashSpellings.sort((left, right) => right.length - left.length);
      this.spellings.set(hash, sameHashSpellings);
      for (const { index } of spelling.slice(0, -1).matchAll(new RegExp(WORD_BREAK, 'g')))
        this.phrasePrefixes.add(spelling.slice(0, index + 1));
    }
  }

  delete(secret: string) {
    for (const spelling of spellingsOf(secret)) {
      const hash = hashOfStart(spelling);
      const otherSpellings = this.spellings.get(hash)?.filter((each) => each !== spelling);
      if (otherSpellings) this.spellings.set(hash, otherSpellings);
    }
  }

  find: Finder = (text, from) => {
    if (!this.spellings.size) return [];
    const searchText = withoutBackslashes(text.slice(from));
    const spans: Span[] = [];
    let hash = 0;
    let lastMatchEnd = 0;
    for (let index = 0; index < searchText.length; index++) {
      hash = rollHash(hash, searchText.charCodeAt(index));
      const start = index + 1 - MIN_SECRET_CHARS;
      if (start < lastMatchEnd) continue;
      const matchedSpelling = this.spellings.get(hash)?.find((spelling) => searchText.startsWith(spelling, start));
      if (!matchedSpelling) continue;
      lastMatchEnd = start + matchedSpelling.length;
      spans.push([start, lastMatchEnd]);
    }
    return toOriginalSpans(text, from, spans);
  };

  /**
   * Whether the text before `index` ends with the first words of a multi-word secret, so a stream must not cut there.
   */
  mayBeInsideSecret(text: string, index: number) {
    if (!this.phrasePrefixes.size) return false;
    const precedingText = withoutBackslashes(text.slice(Math.max(0, index - CONTEXT_CHARS), index));
    for (const prefix of this.phrasePrefixes) if (precedingText.endsWith(prefix)) return true;
    return false;
  }
}
