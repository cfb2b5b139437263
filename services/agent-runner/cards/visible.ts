/** Characters that draw nothing, pass for a space or reorder their neighbours. An emoji's own selector is spared. */
const UNSEEN = /(?![\n\t ]|(?<=\p{Emoji})\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
const CONTROL_PICTURES = 0x2400;

export const makeVisible = (text: string) =>
  text.replace(UNSEEN, (character) => {
    const point = character.codePointAt(0) ?? 0;
    if (point < 0x20) return String.fromCodePoint(CONTROL_PICTURES + point);
    return `⟨U+${point.toString(16).toUpperCase().padStart(4, '0')}⟩`;
  });
