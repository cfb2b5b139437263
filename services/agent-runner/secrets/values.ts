// Picks the secrets out of a credential file or an environment. Each is then redacted wherever it appears, so a
// setting, a default or a common word must never be picked.
import { basename } from 'node:path';
import { keyFinder } from '../../../shared/scrub/keys.ts';
import { isDistinctive, isIdentifier, isMixed, isPasswordLike, isRandom } from '../../../shared/scrub/looks.ts';
import { isVariable, kindOfName, namesSecret } from '../../../shared/scrub/names.ts';
import { pattern } from '../../../shared/scrub/spans.ts';

type Setting = [name: string, value: string];

const r = String.raw;

/** Bounds the time that one file can take. */
const MAX_SETTINGS = 30_000;
const LONGEST_VALUE = 1024;
const LONGEST_PHRASE = 100;
/** A private key's last line can be too short to look for. */
const SHORTEST_KEY_LINE = 20;
const SHORTEST_URL_SECRET = 16;

const QUOTED = r`"(?<double>(?:\\.|[^"\\\n]){0,${LONGEST_VALUE}})"|'(?<single>[^'\n]{0,${LONGEST_VALUE}})'`;

/** What may stand between a name and its value. */
const SEPARATORS = [
  // Variables, JSON, YAML, TOML, INI and properties. A YAML block has its value on the next line.
  r`["']?[ \t]{0,64}(?:=>?|:(?=[\s"']))[ \t]{0,64}(?:[|>][-+]?\r?\n {1,64})?`,
  // PHP's define('NAME', 'value'), XML's <name>value, and .netrc's "password value".
  r`(?<=\( ?["']\w{1,80})["'], ?`,
  r`(?<=<\w{1,80})>`,
  r`(?<=password)[ \t]{1,64}(?=\S{1,256}[ \t]*(?:$|machine ))`,
];

/** The value is captured in a lookahead, so that the settings inside a connection string are found too. */
const SETTING = new RegExp(
  r`(?<![\w.-])(?<name>[\w.-]{1,80})(?:${SEPARATORS.join('|')})(?=${QUOTED}|(?<bare>[^\s"'{[].{0,${LONGEST_VALUE}}))`,
  'gm',
);
const URL_USER = /:\/\/(?<user>[^\s:/@]{0,256})(?::(?<password>[^\s/]{1,256}))?@/g;
/** host:port:database:user:password */
const PGPASS_LINE = /^[^:\n]{1,256}:[\d*]{1,5}:[^:\n]{1,64}:[^:\n]{1,64}:(.+)$/gm;

/** A reference to a secret kept elsewhere, a hint such as `your-key`, or a URL. */
const NOT_THE_SECRET = pattern(
  '',
  r`\$[{(]|^\$[A-Z_]+$|^%.+%$|^<.+>$|\{\{|\.\.\.$|^[a-z][a-z+]*://|^(?:process\.env|os\.environ|[a-z]*env\()`,
  r`^(?:[Yy]our|YOUR|[Pp]ut|[Ii]nsert|[Rr]eplace|REPLACE)[-_ ]`,
);
/** Translations are often in a file named auth.json, with words and sentences under `password`. */
const TRANSLATED_WORD = /^[A-Z][a-z]+\W?$|^(?=.*[^!-~])\D+$/;
/** A cloud resource's id, or a UUID. */
const RESOURCE_ID = /^[a-z]{1,12}-[\da-f]{8,17}$|^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const COMMIT_ID = /^[\da-f]{40}$/;

/** Unquoted text may end at a comment, at a space or at the next setting of a list, so each reading is returned. */
const possibleValues = (bare: string) =>
  [/\s#/, /\s/, /[\s;&,"'<`#]/].map((end) => (bare.split(end, 1)[0] ?? '').trimEnd().replace(/["';,]+$/, ''));

function settingsIn(text: string): Setting[] {
  const settings: Setting[] = [];
  for (const { groups = {} } of text.matchAll(SETTING)) {
    if (settings.length > MAX_SETTINGS) break;
    const { name = '', double, single, bare = '' } = groups;
    const quoted = double ?? single;
    for (const value of quoted === undefined ? new Set(possibleValues(bare)) : [quoted]) settings.push([name, value]);
  }
  for (const { groups: { user = '', password } = {} } of text.matchAll(URL_USER)) {
    settings.push(password ? ['user', user] : ['url_key', user]);
    if (password) settings.push(['password', password], ['password', percentDecoded(password)]);
  }
  return settings;
}

const percentDecoded = (text: string) =>
  text.replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** Kubernetes and Docker keep a secret, or `user:secret`, as base64. */
function base64Decoded(value: string) {
  const decoded = /^[A-Za-z\d+/]{8,}={0,2}$/.test(value) ? Buffer.from(value, 'base64').toString().trimEnd() : '';
  return /^[!-~]+$/.test(decoded) ? decoded.replace(/^[\w.@-]+:/, '') : '';
}

/** Whether a value looks generated. Names such as `Llama-3-8B-v2` have digits too, but only in short parts. */
const isGenerated = (value: string) =>
  value.split(/[^A-Za-z\d]/).some((part) => isRandom(part, 12)) || (/[!$^*]/.test(value) && isRandom(value, 12));

/** Whoever knows the random part of a webhook's or an API's URL can use it. Hosts and ids are not secret. */
function secretsInUrl([name, value]: Setting, anyName: boolean) {
  const [, path = '', query = ''] = /^https?:\/\/[^\s/?]+([^\s?#]*)(?:\?([^\s#]*))?$/.exec(value) ?? [];
  const isWebhook = /hook/i.test(name);
  if ((!anyName && !isWebhook) || /public/i.test(name)) return [];
  const parameters = query.split('&').flatMap((parameter) => {
    const [, key = '', given = ''] = /^([^=]*)=(.*)$/.exec(parameter) ?? [];
    return kindOfName(key) === 'harmless' ? [] : given;
  });
  const isId = (part: string) => RESOURCE_ID.test(part) || COMMIT_ID.test(part);
  return [...path.split('/'), ...parameters]
    .filter((part) => part.length >= SHORTEST_URL_SECRET && (isId(part) ? isWebhook : isGenerated(part)))
    .flatMap((part) => [part, percentDecoded(part)]);
}

/** With `anyName`, a generated value counts even under a name that does not suggest a secret. */
function isSecret([name, value]: Setting, anyName: boolean) {
  const kind = kindOfName(name);
  if (kind === 'harmless' || value.length > LONGEST_VALUE || NOT_THE_SECRET.test(value)) return false;
  const isPhrase = /\s/.test(value);
  if (namesSecret(kind) && isVariable(name))
    return isDistinctive(value) && (!isPhrase || value.length <= LONGEST_PHRASE);
  if (isPhrase || TRANSLATED_WORD.test(value)) return false;
  if (namesSecret(kind)) return isDistinctive(value) && !isIdentifier(value);
  // A password's short name, as in `DB_PW`.
  if (/(?:^|_|DB)(?:PASS|PW)$/.test(name)) return isMixed(value, 7) && isDistinctive(value);
  if (!isPasswordLike(value)) return false;
  if (kind === 'likely') return true;
  if (kind === 'vague') return isGenerated(value) || isRandom(value);
  return anyName && isGenerated(value) && !RESOURCE_ID.test(value);
}

function secretsAmong(settings: Setting[], anyName: (name: string) => boolean) {
  // A password that is also the name of its user or its database appears all over the project.
  const names = new Set(settings.flatMap(([name, value]) => (/(?:user|name|database|db)$/i.test(name) ? value : [])));
  const inUrls = settings.flatMap(([name, value]) => secretsInUrl([name, value], anyName(name)));
  return settings
    .flatMap(([name, value]): Setting[] => [
      [name, value],
      [name, base64Decoded(value)],
    ])
    .filter(([name, value]) => value && !names.has(value) && isSecret([name, value], anyName(name)))
    .map(([, value]) => value)
    .concat(inUrls);
}

/** `path` is relative to the workspace. */
export function secretsInFile(path: string, text: string) {
  const name = basename(path);
  const settings = settingsIn(text);
  // If the file holds a single word, the file's name serves as the setting's name.
  const whole = text.trim();
  if (/^[^\s=]+={0,2}$/.test(whole)) settings.push([name.replace(/\.txt$/, ''), whole]);
  if (name === '.pgpass')
    for (const [, password = ''] of text.matchAll(PGPASS_LINE)) settings.push(['password', password]);

  // Other credential files, such as Terraform's state, are full of ids that look like secrets.
  const isForSecrets = /secret|credential/i.test(path);
  const keyLines = keyFinder()(text, 0).map(([start, end]) => text.slice(start, end));
  return [
    ...secretsAmong(settings, (each) => isForSecrets || isVariable(each)),
    ...keyLines.filter((line) => line.length >= SHORTEST_KEY_LINE),
  ];
}

/** An environment is full of ids too, so a value counts only under a secret's name or as a URL's password. */
export function secretsInEnvironment(environment: NodeJS.ProcessEnv) {
  const settings = Object.entries(environment).flatMap(([name, value = '']): Setting[] => [
    [name, value],
    ...settingsIn(value),
  ]);
  return secretsAmong(settings, () => false);
}
