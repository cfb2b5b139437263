// Picks the secrets out of a credential file or an environment. Each is then redacted wherever it appears, so a
// setting, a default or a common word must never be picked.
import { basename } from 'node:path';
import { keyFinder } from '../../../shared/scrub/keys.ts';
import {
  hasLettersAndDigits,
  isDistinctive,
  isIdentifier,
  isPasswordLike,
  looksRandom,
} from '../../../shared/scrub/looks.ts';
import { isEnvStyleName, isSecretKind, kindOfName } from '../../../shared/scrub/names.ts';
import { regexOfAlternatives } from '../../../shared/scrub/spans.ts';

type Setting = [name: string, value: string];

const raw = String.raw;

/** Limits the time spent on one huge file. */
const MAX_SETTINGS_PER_FILE = 30_000;
const MAX_VALUE_CHARS = 1024;
const MAX_PHRASE_CHARS = 100;
/** The minimum length of a private key's line that is treated as a secret. Shorter lines could match other text. */
const MIN_KEY_LINE_CHARS = 20;
const MIN_URL_SECRET_CHARS = 16;

const QUOTED_VALUE = raw`"(?<double>(?:\\.|[^"\\\n]){0,${MAX_VALUE_CHARS}})"|'(?<single>[^'\n]{0,${MAX_VALUE_CHARS}})'`;

/** What may stand between a name and its value. */
const NAME_VALUE_SEPARATORS = [
  // Matches `=`, `=>` or `:`, as in shell, JSON, YAML and INI. After YAML's `|` or `>`, the value is on the next line.
  raw`["']?[ \t]{0,64}(?:=>?|:(?=[\s"']))[ \t]{0,64}(?:[|>][-+]?\r?\n {1,64})?`,
  // The separators in PHP's `define('NAME', 'value')`, XML's `<name>value` and .netrc's `password value`.
  raw`(?<=\( ?["']\w{1,80})["'], ?`,
  raw`(?<=<\w{1,80})>`,
  raw`(?<=password)[ \t]{1,64}(?=\S{1,256}[ \t]*(?:$|machine ))`,
];

/**
 * Matches a setting such as `name=value`. The value is in a lookahead, so that matching goes on inside it and also
 * finds the `Password=x` in `DB="Server=db;Password=x"`.
 */
const NAME_AND_VALUE = new RegExp(
  raw`(?<![\w.-])(?<name>[\w.-]{1,80})(?:${NAME_VALUE_SEPARATORS.join('|')})` +
    raw`(?=${QUOTED_VALUE}|(?<bare>[^\s"'{[].{0,${MAX_VALUE_CHARS}}))`,
  'gm',
);
const URL_CREDENTIALS = /:\/\/(?<user>[^\s:/@]{0,256})(?::(?<password>[^\s/]{1,256}))?@/g;
/** A line of PostgreSQL's `.pgpass`, which is `host:port:database:user:password`. Captures the password. */
const PGPASS_LINE = /^[^:\n]{1,256}:[\d*]{1,5}:[^:\n]{1,64}:[^:\n]{1,64}:(.+)$/gm;

/** A reference to a secret kept elsewhere, a hint such as `your-key`, or a URL. */
const REFERENCE_OR_HINT = regexOfAlternatives(
  '',
  raw`\$[{(]|^\$[A-Z_]+$|^%.+%$|^<.+>$|\{\{|\.\.\.$|^[a-z][a-z+]*://|^(?:process\.env|os\.environ|[a-z]*env\()`,
  raw`^(?:[Yy]our|YOUR|[Pp]ut|[Ii]nsert|[Rr]eplace|REPLACE)[-_ ]`,
);
/** Matches a translated label such as `Passwort`. Translation files are often named auth.json, like credentials. */
const TRANSLATED_WORD = /^[A-Z][a-z]+\W?$|^(?=.*[^!-~])\D+$/;
/** Matches a cloud resource's id, such as `vpc-0a1b2c3d`, or a UUID. */
const RESOURCE_ID = /^[a-z]{1,12}-[\da-f]{8,17}$|^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const COMMIT_ID = /^[\da-f]{40}$/;

/** Lists the possible readings of an unquoted value, which may end at a comment, a space or a `;`. */
const possibleValues = (unquotedText: string) =>
  [/\s#/, /\s/, /[\s;&,"'<`#]/].map((terminator) =>
    (unquotedText.split(terminator, 1)[0] ?? '').trimEnd().replace(/["';,]+$/, ''),
  );

function settingsIn(text: string): Setting[] {
  const settings: Setting[] = [];
  for (const { groups = {} } of text.matchAll(NAME_AND_VALUE)) {
    if (settings.length > MAX_SETTINGS_PER_FILE) break;
    const { name = '', double, single, bare = '' } = groups;
    const quotedValue = double ?? single;
    for (const value of quotedValue === undefined ? new Set(possibleValues(bare)) : [quotedValue])
      settings.push([name, value]);
  }
  for (const { groups: { user = '', password } = {} } of text.matchAll(URL_CREDENTIALS)) {
    settings.push(password ? ['user', user] : ['url_key', user]);
    if (password) settings.push(['password', password], ['password', percentDecoded(password)]);
  }
  return settings;
}

const percentDecoded = (text: string) =>
  text.replace(/%([2-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** Decodes a secret stored as base64, as Kubernetes and Docker do, and drops any `user:` prefix. Otherwise ''. */
function base64Decoded(value: string) {
  const decodedText = /^[A-Za-z\d+/]{8,}={0,2}$/.test(value) ? Buffer.from(value, 'base64').toString().trimEnd() : '';
  return /^[!-~]+$/.test(decodedText) ? decodedText.replace(/^[\w.@-]+:/, '') : '';
}

/** Whether a value looks generated. Names such as `Llama-3-8B-v2` have digits too, but only in short parts. */
const looksGenerated = (value: string) =>
  value.split(/[^A-Za-z\d]/).some((part) => looksRandom(part, 12)) || (/[!$^*]/.test(value) && looksRandom(value, 12));

/** The random-looking path segments and query values of a webhook or API URL, which work as its password. */
function secretsInUrl([name, value]: Setting, acceptsAnyName: boolean) {
  const [, path = '', query = ''] = /^https?:\/\/[^\s/?]+([^\s?#]*)(?:\?([^\s#]*))?$/.exec(value) ?? [];
  const isWebhook = /hook/i.test(name);
  if ((!acceptsAnyName && !isWebhook) || /public/i.test(name)) return [];
  const parameters = query.split('&').flatMap((parameter) => {
    const [, key = '', parameterValue = ''] = /^([^=]*)=(.*)$/.exec(parameter) ?? [];
    return kindOfName(key) === 'harmless' ? [] : parameterValue;
  });
  const isId = (part: string) => RESOURCE_ID.test(part) || COMMIT_ID.test(part);
  return [...path.split('/'), ...parameters]
    .filter((part) => part.length >= MIN_URL_SECRET_CHARS && (isId(part) ? isWebhook : looksGenerated(part)))
    .flatMap((part) => [part, percentDecoded(part)]);
}

/** Whether a setting's value is a secret. With `acceptsAnyName`, a random-looking value counts whatever its name. */
function isSecret([name, value]: Setting, acceptsAnyName: boolean) {
  const kind = kindOfName(name);
  if (kind === 'harmless' || value.length > MAX_VALUE_CHARS || REFERENCE_OR_HINT.test(value)) return false;
  const isPhrase = /\s/.test(value);
  if (isSecretKind(kind) && isEnvStyleName(name))
    return isDistinctive(value) && (!isPhrase || value.length <= MAX_PHRASE_CHARS);
  if (isPhrase || TRANSLATED_WORD.test(value)) return false;
  if (isSecretKind(kind)) return isDistinctive(value) && !isIdentifier(value);
  // The name ends in an abbreviation of "password", as `DB_PW` does.
  if (/(?:^|_|DB)(?:PASS|PW)$/.test(name)) return hasLettersAndDigits(value, 7) && isDistinctive(value);
  if (!isPasswordLike(value)) return false;
  if (kind === 'likely') return true;
  if (kind === 'vague') return looksGenerated(value) || looksRandom(value);
  return acceptsAnyName && looksGenerated(value) && !RESOURCE_ID.test(value);
}

function secretsInSettings(settings: Setting[], acceptsAnyName: (name: string) => boolean) {
  // Collect user and database names. A password equal to one is not redacted, as it appears all over the project.
  const userAndDatabaseNames = new Set(
    settings.flatMap(([name, value]) => (/(?:user|name|database|db)$/i.test(name) ? value : [])),
  );
  const urlSecrets = settings.flatMap(([name, value]) => secretsInUrl([name, value], acceptsAnyName(name)));
  return settings
    .flatMap(([name, value]): Setting[] => [
      [name, value],
      [name, base64Decoded(value)],
    ])
    .filter(
      ([name, value]) => value && !userAndDatabaseNames.has(value) && isSecret([name, value], acceptsAnyName(name)),
    )
    .map(([, value]) => value)
    .concat(urlSecrets);
}

/** The secret values in a credential file's text. `path` is relative to the workspace. */
export function secretsInFile(path: string, text: string) {
  const name = basename(path);
  const settings = settingsIn(text);
  // A file that holds just one word, such as `db_password.txt`, is read as the setting `db_password=<word>`.
  const trimmedText = text.trim();
  if (/^[^\s=]+={0,2}$/.test(trimmedText)) settings.push([name.replace(/\.txt$/, ''), trimmedText]);
  if (name === '.pgpass')
    for (const [, password = ''] of text.matchAll(PGPASS_LINE)) settings.push(['password', password]);

  // Trust a random-looking value under any name only in a file named for secrets. Other files, such as Terraform's
  // state, are full of ids that look random too.
  const isSecretsFile = /secret|credential/i.test(path);
  const keyLines = keyFinder()(text, 0).map(([start, end]) => text.slice(start, end));
  return [
    ...secretsInSettings(settings, (settingName) => isSecretsFile || isEnvStyleName(settingName)),
    ...keyLines.filter((line) => line.length >= MIN_KEY_LINE_CHARS),
  ];
}

/**
 * Returns the secrets in environment variables: values with a name like `API_KEY`, and passwords in URLs. Looking
 * random is not enough, because harmless ids look random too.
 */
export function secretsInEnvironment(environment: NodeJS.ProcessEnv) {
  const settings = Object.entries(environment).flatMap(([name, value = '']): Setting[] => [
    [name, value],
    ...settingsIn(value),
  ]);
  return secretsInSettings(settings, () => false);
}
