// Turns text into search terms. They hold only letters and digits, so they can never be search syntax.
import { STOP_WORDS } from './stop-words.ts';

/**
 * Scripts whose words cannot be found by splitting at spaces, such as Chinese and Thai. Their text is indexed as pairs
 * of characters.
 */
const UNSPACED_SCRIPTS = '\\p{sc=Han}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}';
const WORD_OR_UNSPACED_TEXT = new RegExp(
  `([${UNSPACED_SCRIPTS}]+)|(?:(?![${UNSPACED_SCRIPTS}\\p{sc=Hiragana}])[\\p{L}\\p{N}\\p{M}])+`,
  'gu',
);
const MAX_WORD_CHARS = 32;

/** Rough stemming rules, which only need to map the usual forms of an English or Indonesian word to one term. */
const STEMMING_RULES: [RegExp, string][] = [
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

const stem = (word: string) =>
  STEMMING_RULES.reduce((partialStem, [affix, replacement]) => partialStem.replace(affix, replacement), word);

function characterPairs(token: string) {
  const characters = [...token];
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second);
}

/** Returns the text's distinct keywords in lower case, without stop words. They are not stemmed. */
export function keywordsOf(text: string) {
  const normalizedText = text
    .normalize('NFKC')
    .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ')
    .toLowerCase();
  const words = Array.from(normalizedText.matchAll(WORD_OR_UNSPACED_TEXT), ([token, unspacedText]) => {
    if (unspacedText) return characterPairs(token);
    return token.length > 1 && token.length <= MAX_WORD_CHARS ? token : [];
  });
  return [...new Set(words.flat())].filter((word) => !STOP_WORDS.has(word));
}

const withoutAccents = (word: string) =>
  word
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize();

export const termsOf = (text: string) => [...new Set(keywordsOf(text).map((word) => stem(withoutAccents(word))))];
