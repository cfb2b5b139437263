// Detects extra text that was copied along with a secret from a .env file, a shell command or a web page.

/** `NAME=`, `export NAME=` or `token: `. The `=` that pads base64 has nothing after it, and so is no assignment. */
const ASSIGNMENT =
  /^(?:(?:export|set) +)?(?:[A-Z][A-Z\d_]*|[\w.-]*(?:token|key|secret|Token|Key|Secret)) *(?:=(?!=*$)|: ) */;
const QUOTES = /^["'`‘’“”]+|["'`‘’“”]+[,;]?$/g;

/** The first thing that is wrong with the way a secret was saved, if anything is. */
export function pasteMistakeIn(text: string) {
  // UTF-16, which PowerShell writes, has a zero byte beside each letter.
  if (text.includes('\0')) return 'encoding';
  if (/[\r\n]/.test(text)) return 'lines';
  if (ASSIGNMENT.test(text)) return 'assignment';
  if (text.search(QUOTES) >= 0) return 'quotes';
  if (/^(Bearer|Bot) /.test(text)) return 'scheme';
  if (/\p{Cf}/u.test(text)) return 'invisible';
  return undefined;
}

/**
 * The strings to scrub for a saved secret. If it was pasted wrongly, these are the likely secret on each of its lines.
 */
export function secretsIn(text: string) {
  if (!pasteMistakeIn(text)) return [text];
  return text
    .replace(/[\0\ufffd\p{Cf}]/gu, '')
    .split(/[\r\n]+/)
    .map((line) =>
      line
        .trim()
        .replace(ASSIGNMENT, '')
        .replace(QUOTES, '')
        .replace(/^(Bearer|Bot) /, ''),
    )
    .filter((line) => /^\S+$/.test(line));
}
