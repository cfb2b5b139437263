// Recognises sed, awk and jq programs that only transform their input: they open no other file and run no command.

const MAX_PROGRAM_LENGTH = 2000;

/** Matches a sed regex up to its delimiter. A delimiter inside brackets is refused, since seds disagree on it. */
const regexUpTo = (delimiter: string) =>
  String.raw`(?:\\.|\[(?!\^?\])(?:\[:\w+:\]|[^\][\n${delimiter}])+\]|[^\\[\n${delimiter}])*`;

const ADDRESS = String.raw`(?:\d+|\$|/${regexUpTo('/')}/)`;
const SUBSTITUTIONS = [...'/|#,@:'].map(
  (delimiter) =>
    String.raw`s[${delimiter}]${regexUpTo(delimiter)}[${delimiter}](?:\\.|[^\\\n${delimiter}])*[${delimiter}][gIip\d]*`,
);
const SED_COMMAND = String.raw`(?:${ADDRESS}(?:,(?:${ADDRESS}|\+\d+))?!? ?)?(?:[pdq=]|${SUBSTITUTIONS.join('|')})`;
const SAFE_SED_SCRIPT = new RegExp(`^${SED_COMMAND}(?:; *${SED_COMMAND})*;?$`);

export const isSafeSed = (script: string) => script.length < MAX_PROGRAM_LENGTH && SAFE_SED_SCRIPT.test(script);

const SED_PARTS = new RegExp(
  String.raw`(?<address>${ADDRESS})?(?<rangeOrNegation>(?:,(?:${ADDRESS}|\+\d+))?!?) ?(?<action>[pdq=]|${SUBSTITUTIONS.join('|')})`,
  'g',
);

/** Whether the regex requires at least two literal letters or digits in a row, and so matches only specific text. */
function requiresLiteralWord(expression: string) {
  if (expression.includes('|')) return false;
  const literals = expression.replace(/\\[^({?+]|\[(?:\[:\w+:\]|[^\]])+\]/g, ' ').replace(/\(.*\)/, ' ');
  return /[\p{L}\d]{2}/u.test(literals.replace(/.\\?(?:[*?]|\{[^}]*\})/g, ' '));
}

/** Whether the regex can match arbitrary text. An empty regex counts, since sed reuses the previous one for it. */
const hasWildcard = (expression: string) =>
  !expression || /[.[]|\\[wWS]/.test(expression.replace(/\\[^wWS]|\[(?:\[:(?:space|blank):\]|[ \\t])+\]/g, ''));

/** Whether a sed script can remove only specific text: what a literal word matches, or one numbered line. */
export function keepsMostLines(script: string) {
  if (!isSafeSed(script)) return false;
  return [...script.matchAll(SED_PARTS)].every(({ groups: { address = '', rangeOrNegation, action = '' } = {} }) => {
    // Line 1 does not count as specific, since it may be the file's only line.
    const isSpecificLine =
      !rangeOrNegation && (address.startsWith('/') ? requiresLiteralWord(address) : Number(address) > 1);
    if (action === 'q') return false;
    if (action === 'd') return isSpecificLine;
    if (!action.startsWith('s')) return true;
    const expression = new RegExp(`^${regexUpTo(action.charAt(1))}`).exec(action.slice(2))?.[0] ?? '';
    return isSpecificLine || requiresLiteralWord(expression) || !hasWildcard(expression);
  });
}

const SAFE_AWK_WORDS =
  /^(?:BEGIN|END|NR|NF|FNR|FILENAME|print|printf|length|substr|tolower|toupper|if|else|for|in|next|exit|[a-z]|sum|total|count|seen|max|min)$/;

export function isSafeAwk(program: string) {
  if (program.length > MAX_PROGRAM_LENGTH) return false;
  // Blanks out strings and regexes. A slash starts a regex only where it cannot be a division.
  const withoutLiterals = program
    .replace(/"(?:\\.|[^"\\\n])*"|(?<=^|[~!,(] ?)\/[\w .^$*+?|:#=-]*\//g, '0')
    .replaceAll('||', '&&');
  const redirects = /print[^}]*>/.test(withoutLiterals);
  const words = withoutLiterals.match(/[a-z_]\w*/gi) ?? [];
  return (
    !redirects &&
    /^[\w $(){}[\];,.<>=!~&+*%-]*$/.test(withoutLiterals) &&
    words.every((word) => SAFE_AWK_WORDS.test(word))
  );
}

/** jq cannot write or run anything, but it can read the environment and other files. */
export const isSafeJq = (filter: string) => !/(?<![.\w])(?:env|ENV|import|include|modulemeta)\b/.test(filter);
