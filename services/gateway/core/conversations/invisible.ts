/** Removes the characters that a screen would not show: colour codes, control characters and text-direction marks. */
export const removeInvisibleCharacters = (text: string) =>
  text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/\p{Cc}\[[\d;]*m|(?![\t\n])[\p{Cc}\p{Cs}\p{Bidi_Control}\u{e0000}-\u{e007f}]/gu, '')
    .trim();
