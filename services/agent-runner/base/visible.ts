import { CARD_MARK } from '../../../shared/markdown/mark.ts';

/** Characters that are invisible, look like a space or reorder text. An emoji's variation selector is left alone. */
const INVISIBLE_CHARACTER =
  /(?![\n\t ]|(?<=\p{Emoji})\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const CONTROL_PICTURES_START = 0x2400;

function toVisibleNotation(character: string) {
  const codePoint = character.codePointAt(0) ?? 0;
  if (codePoint < 0x20) return String.fromCodePoint(CONTROL_PICTURES_START + codePoint);
  return `⟨U+${codePoint.toString(16).toUpperCase().padStart(4, '0')}⟩`;
}

/**
 * Replaces invisible characters with their code points. The symbol that marks Caraka's own cards is replaced too, since
 * the gateway would otherwise swap it for a different character.
 */
export const makeVisible = (text: string) =>
  text.replace(INVISIBLE_CHARACTER, toVisibleNotation).replaceAll(CARD_MARK, toVisibleNotation);
