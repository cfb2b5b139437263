// Detects extra text that was copied along with a secret from a .env file, a shell command or a web page.

/**
 * Matches a prefix such as `NAME=`, `export NAME=` or `token: `. It does not match the `=` padding at the end of a
 * base64 secret.
 */
const ASSIGNMENT_PREFIX =
  /^(?:(?:export|set) +)?(?:[A-Z][A-Z\d_]*|[\w.-]*(?:token|key|secret|Token|Key|Secret)) *(?:=(?!=*$)|: ) */;
const SURROUNDING_QUOTES = /^["'`‘’“”]+|["'`‘’“”]+[,;]?$/g;

/** Names the first copy-and-paste mistake in a saved secret, or returns undefined if there is none. */
export function pasteMistakeIn(text: string) {
  // A zero byte means that the file was saved as UTF-16, as PowerShell does, instead of UTF-8.
  if (text.includes('\0')) return 'encoding';
  if (/[\r\n]/.test(text)) return 'lines';
  if (ASSIGNMENT_PREFIX.test(text)) return 'assignment';
  if (text.search(SURROUNDING_QUOTES) >= 0) return 'quotes';
  if (/^(Bearer|Bot) /.test(text)) return 'scheme';
  if (/\p{Cf}/u.test(text)) return 'invisible';
  return undefined;
}

/**
 * The strings to scrub for a saved secret. Normally that is the text itself. If it was pasted with extras such as
 * quotes or `NAME=`, it is each line with those extras removed.
 */
export function stringsToScrub(text: string) {
  if (!pasteMistakeIn(text)) return [text];
  return text
    .replace(/[\0\ufffd\p{Cf}]/gu, '')
    .split(/[\r\n]+/)
    .map((line) =>
      line
        .trim()
        .replace(ASSIGNMENT_PREFIX, '')
        .replace(SURROUNDING_QUOTES, '')
        .replace(/^(Bearer|Bot) /, ''),
    )
    .filter((line) => /^\S+$/.test(line));
}
