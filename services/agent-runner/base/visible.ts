import { CARD_MARK } from '../../../shared/markdown/mark.ts';

/** Characters that are invisible, look like a space or reorder text. An emoji's variation selector is left alone. */
const INVISIBLE = /(?![\n\t ]|(?<=\p{Emoji})\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const CONTROL_PICTURES = 0x2400;

function toVisible(character: string) {
  const point = character.codePointAt(0) ?? 0;
  if (point < 0x20) return String.fromCodePoint(CONTROL_PICTURES + point);
  return `⟨U+${point.toString(16).toUpperCase().padStart(4, '0')}⟩`;
}

/**
 * Replaces invisible characters with their code points. The symbol that marks Caraka's own cards is replaced too, since
 * the gateway would otherwise swap it for a different character.
 */
export const makeVisible = (text: string) => text.replace(INVISIBLE, toVisible).replaceAll(CARD_MARK, toVisible);
