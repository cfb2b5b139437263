// The forms of sed, awk and jq programs that only turn their input into output.

const LONGEST = 2000;

/** A regular expression up to the delimiter. Seds disagree on a delimiter in brackets, so none may be there. */
const upTo = (delimiter: string) =>
  String.raw`(?:\\.|\[(?!\^?\])(?:\[:\w+:\]|[^\][\n${delimiter}])+\]|[^\\[\n${delimiter}])*`;

const ADDRESS = String.raw`(?:\d+|\$|/${upTo('/')}/)`;
const SUBSTITUTIONS = [...'/|#,@:'].map(
  (mark) => String.raw`s[${mark}]${upTo(mark)}[${mark}](?:\\.|[^\\\n${mark}])*[${mark}][gIip\d]*`,
);
const SED_COMMAND = String.raw`(?:${ADDRESS}(?:,(?:${ADDRESS}|\+\d+))?!? ?)?(?:[pdq=]|${SUBSTITUTIONS.join('|')})`;
const SED = new RegExp(`^${SED_COMMAND}(?:; *${SED_COMMAND})*;?$`);

export const isPlainSed = (script: string) => script.length < LONGEST && SED.test(script);

const SED_PARTS = new RegExp(
  String.raw`(?<address>${ADDRESS})?(?<others>(?:,(?:${ADDRESS}|\+\d+))?!?) ?(?<action>[pdq=]|${SUBSTITUTIONS.join('|')})`,
  'g',
);

/** Whether every match of a regular expression has two given letters or digits in a row. */
function hasWord(expression: string) {
  if (expression.includes('|')) return false;
  const plain = expression.replace(/\\[^({?+]|\[(?:\[:\w+:\]|[^\]])+\]/g, ' ').replace(/\(.*\)/, ' ');
  return /[\p{L}\d]{2}/u.test(plain.replace(/.\\?(?:[*?]|\{[^}]*\})/g, ' '));
}

/** Whether it can match any text. An empty expression stands for the one before it. */
const hasWildcard = (expression: string) =>
  !expression || /[.[]|\\[wWS]/.test(expression.replace(/\\[^wWS]|\[(?:\[:(?:space|blank):\]|[ \\t])+\]/g, ''));

/** Whether a plain sed script removes only lines and text that it names, by a word or by one line's number. */
export function keepsMostLines(script: string) {
  if (!isPlainSed(script)) return false;
  return [...script.matchAll(SED_PARTS)].every(({ groups: { address = '', others, action = '' } = {} }) => {
    // Line 1 may be the only one.
    const isChosen = !others && (address.startsWith('/') ? hasWord(address) : Number(address) > 1);
    if (action === 'q') return false;
    if (action === 'd') return isChosen;
    if (!action.startsWith('s')) return true;
    const expression = new RegExp(`^${upTo(action.charAt(1))}`).exec(action.slice(2))?.[0] ?? '';
    return isChosen || hasWord(expression) || !hasWildcard(expression);
  });
}

const AWK_WORDS =
  /^(?:BEGIN|END|NR|NF|FNR|FILENAME|print|printf|length|substr|tolower|toupper|if|else|for|in|next|exit|[a-z]|sum|total|count|seen|max|min)$/;

export function isPlainAwk(program: string) {
  if (program.length > LONGEST) return false;
  // A slash is taken for a pattern only where it cannot be a division.
  const bare = program.replace(/"(?:\\.|[^"\\\n])*"|(?<=^|[~!,(] ?)\/[\w .^$*+?|:#=-]*\//g, '0').replaceAll('||', '&&');
  const redirects = /print[^}]*>/.test(bare);
  const words = bare.match(/[a-z_]\w*/gi) ?? [];
  return !redirects && /^[\w $(){}[\];,.<>=!~&+*%-]*$/.test(bare) && words.every((word) => AWK_WORDS.test(word));
}

/** jq cannot write or run anything, but it can read the environment and other files. */
export const isPlainJq = (filter: string) => !/(?<![.\w])(?:env|ENV|import|include|modulemeta)\b/.test(filter);
