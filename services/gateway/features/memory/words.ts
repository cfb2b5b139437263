// Turns text into search terms. They hold only letters and digits, so they can never be search syntax.
import { STOP_WORDS } from './stop-words.ts';

/** Scripts that are written without spaces, or with endings that a space does not set off. */
const UNSPACED = '\\p{sc=Han}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}';
const RUN = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}\\p{sc=Hiragana}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const LONGEST_WORD = 32;

/** Rough stemming rules, which only need to map the usual forms of an English or Indonesian word to one term. */
const AFFIXES: [RegExp, string][] = [
  [/(?<=.{3})(?:nya|lah)$/, ''],
  [/(?<=.{4})kan$/, ''],
  [/^meny(?=.{4})/, 's'],
  [/^mem(?=[aiu].{3})/, 'p'],
  [/^men(?=[aeiu].{3})/, 't'],
  [/^(?:meng|mem|men|ber|di)(?=.{4})/, ''],
  [/(?<=.{2})ie[sd]$/, 'y'],
  [/(?<=.{2}[^su])s$/, ''],
  [/(?<=.{3})(?:ing|ed|e)$|(?<=.{5})ment$/, ''],
  [/(?<=.{2})([a-z])\1$/, '$1'],
];

const stem = (word: string) => AFFIXES.reduce((rest, [affix, instead]) => rest.replace(affix, instead), word);

function pairs(run: string) {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second);
}

/** The words that say what a text is about, each once, as they were written but in lower case. */
export function keywordsOf(text: string) {
  const plain = text
    .normalize('NFKC')
    .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ')
    .toLowerCase();
  const words = Array.from(plain.matchAll(RUN), ([run, unspaced]) => {
    if (unspaced) return pairs(run);
    return run.length > 1 && run.length <= LONGEST_WORD ? run : [];
  });
  return [...new Set(words.flat())].filter((word) => !STOP_WORDS.has(word));
}

const unaccented = (word: string) =>
  word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize();

export const termsOf = (text: string) => [...new Set(keywordsOf(text).map((word) => stem(unaccented(word))))];
