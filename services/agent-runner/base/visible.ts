import { CARD_MARK } from '../../../shared/markdown/mark.ts';

/** Characters that draw nothing, pass for a space or reorder their neighbours. An emoji's own selector is spared. */
const UNSEEN = /(?![\n\t ]|(?<=\p{Emoji})\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const CONTROL_PICTURES = 0x2400;

function spell(character: string) {
  const point = character.codePointAt(0) ?? 0;
  if (point < 0x20) return String.fromCodePoint(CONTROL_PICTURES + point);
  return `⟨U+${point.toString(16).toUpperCase().padStart(4, '0')}⟩`;
}

/** The mark of a card is spelt out too, since the gateway would show another character in its place. */
export const makeVisible = (text: string) => text.replace(UNSEEN, spell).replaceAll(CARD_MARK, spell);
