// Recognises sed, awk and jq programs that only transform their input: they open no other file and run no command.

const MAX_PROGRAM_LENGTH = 2000;

/**
 * A pattern for a sed regex up to its closing delimiter. It rejects a delimiter inside brackets, as in `s/[/]/x/`,
 * because versions of sed parse that differently.
 */
const sedRegexPattern = (delimiter: string) =>
  String.raw`(?:\\.|\[(?!\^?\])(?:\[:\w+:\]|[^\][\n${delimiter}])+\]|[^\\[\n${delimiter}])*`;

const SED_ADDRESS = String.raw`(?:\d+|\$|/${sedRegexPattern('/')}/)`;
const SED_SUBSTITUTIONS = [...'/|#,@:'].map((delimiter) => {
  const replacement = String.raw`(?:\\.|[^\\\n${delimiter}])*`;
  return String.raw`s[${delimiter}]${sedRegexPattern(delimiter)}[${delimiter}]${replacement}[${delimiter}][gIip\d]*`;
});
const SED_ACTION = `[pdq=]|${SED_SUBSTITUTIONS.join('|')}`;
const SED_COMMAND = String.raw`(?:${SED_ADDRESS}(?:,(?:${SED_ADDRESS}|\+\d+))?!? ?)?(?:${SED_ACTION})`;
const SAFE_SED_SCRIPT = new RegExp(`^${SED_COMMAND}(?:; *${SED_COMMAND})*;?$`);

export const isSafeSed = (script: string) => script.length < MAX_PROGRAM_LENGTH && SAFE_SED_SCRIPT.test(script);

const SED_COMMAND_PARTS = new RegExp(
  String.raw`(?<address>${SED_ADDRESS})?(?<rangeOrNegation>(?:,(?:${SED_ADDRESS}|\+\d+))?!?) ?(?<action>${SED_ACTION})`,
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

/** Whether a sed script leaves most of a file intact. `s/foo/bar/` and `5d` do, but `1,$d` and `q` do not. */
export function keepsMostLines(script: string) {
  if (!isSafeSed(script)) return false;
  return [...script.matchAll(SED_COMMAND_PARTS)].every(
    ({ groups: { address = '', rangeOrNegation, action = '' } = {} }) => {
      // Whether the sed address selects one line number, or lines with a literal word. Line 1 does not count, because
      // it may be the whole file.
      const selectsSpecificLines =
        !rangeOrNegation && (address.startsWith('/') ? requiresLiteralWord(address) : Number(address) > 1);
      if (action === 'q') return false;
      if (action === 'd') return selectsSpecificLines;
      if (!action.startsWith('s')) return true;
      const searchPattern = new RegExp(`^${sedRegexPattern(action.charAt(1))}`).exec(action.slice(2))?.[0] ?? '';
      return selectsSpecificLines || requiresLiteralWord(searchPattern) || !hasWildcard(searchPattern);
    },
  );
}

const SAFE_AWK_WORDS =
  /^(?:BEGIN|END|NR|NF|FNR|FILENAME|print|printf|length|substr|tolower|toupper|if|else|for|in|next|exit|[a-z]|sum|total|count|seen|max|min)$/;

export function isSafeAwk(program: string) {
  if (program.length > MAX_PROGRAM_LENGTH) return false;
  // Blanks out strings and regexes. A slash starts a regex only where it cannot be a division.
  const programWithoutLiterals = program
    .replace(/"(?:\\.|[^"\\\n])*"|(?<=^|[~!,(] ?)\/[\w .^$*+?|:#=-]*\//g, '0')
    .replaceAll('||', '&&');
  const redirectsOutput = /print[^}]*>/.test(programWithoutLiterals);
  const words = programWithoutLiterals.match(/[a-z_]\w*/gi) ?? [];
  return (
    !redirectsOutput &&
    /^[\w $(){}[\];,.<>=!~&+*%-]*$/.test(programWithoutLiterals) &&
    words.every((word) => SAFE_AWK_WORDS.test(word))
  );
}

/** jq cannot write or run anything, but it can read the environment and other files. */
export const isSafeJq = (filter: string) => !/(?<![.\w])(?:env|ENV|import|include|modulemeta)\b/.test(filter);
