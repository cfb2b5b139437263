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
