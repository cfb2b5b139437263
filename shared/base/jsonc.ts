const STRING = /"(?:[^"\\\n]|\\.)*"/.source;
const COMMENT = new RegExp(`(${STRING})|//.*|/\\*[^]*?\\*/`, 'g');
const TRAILING_COMMA = new RegExp(`(${STRING})|,(?=\\s*[}\\]])`, 'g');

/**
 * Parses JSON that may have comments and trailing commas. Returns undefined if it has no value, and throws if it is
 * malformed.
 */
export function parseJsonc(text: string): unknown {
  const json = text.replace(COMMENT, '$1 ').replace(TRAILING_COMMA, '$1');
  return json.trim() ? JSON.parse(json) : undefined;
}
