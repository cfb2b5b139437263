const JSON_STRING_PATTERN = /"(?:[^"\\\n]|\\.)*"/.source;
const STRING_OR_COMMENT = new RegExp(`(${JSON_STRING_PATTERN})|//.*|/\\*[^]*?\\*/`, 'g');
const STRING_OR_TRAILING_COMMA = new RegExp(`(${JSON_STRING_PATTERN})|,(?=\\s*[}\\]])`, 'g');

/**
 * Parses JSON that may have comments and trailing commas. Returns undefined if it has no value, and throws if it is
 * malformed.
 */
export function parseJsonc(text: string): unknown {
  const json = text.replace(STRING_OR_COMMENT, '$1 ').replace(STRING_OR_TRAILING_COMMA, '$1');
  return json.trim() ? JSON.parse(json) : undefined;
}
