// Finds secrets by the text that introduces them, such as `PASSWORD=`, `--token `, `Bearer ` or `://user:`. This file
// calls that text the "lead". In a lead, `separator` is what comes between the name and the value, such as `=` or `: `.
import {
  hasLettersAndDigits,
  isDistinctive,
  isIdentifier,
  isPasswordLike,
  isPlaceholder,
  looksRandom,
} from './looks.ts';
import { isEnvStyleName, isSecretKind, kindOfName } from './names.ts';
import {
  type Finder,
  MAX_SECRET_CHARS,
  REDACTION_PATTERN,
  regexOfAlternatives,
  type Span,
  WORD_CHARS,
} from './spans.ts';

const raw = String.raw;

/** Only this much of a value is read to decide whether it is a secret. */
const MAX_INSPECTED_VALUE_CHARS = 256;

/**
 * A pattern for one character of a value. It excludes `stopChars`, shell expansions such as `$(`, and escapes such as
 * `\n`. Markdown escapes such as `\_` are allowed.
 */
const valueCharPattern = (stopChars: string) =>
  raw`(?:(?![\\"\x60${stopChars}]|\$[({])[${WORD_CHARS}]|\\(?![${stopChars}])[\\_*#~&|<>\[\]])`;

const SECRET_NAME_PATTERN = raw`(?:(?:api|access|secret) )?(?:[\w.-]|\\_){0,40}(?:pass|pw|secret|token|key|credential|auth|salt)(?:[\w-]|\\_){0,24}`;
const QUOTE = raw`\\{0,3}["']`;
const LINE_START = raw`(?:^|\n)[-+ \t]{0,32}`;
/** Markdown's marks for bold, italics and code. */
const MARKDOWN_EMPHASIS = raw`(?:\\?[*\x60]){0,3}`;

/** Matches words that say whose secret it is, such as " for admin" in "the password for admin is x". */
const OWNER_PHRASE =
  raw`${MARKDOWN_EMPHASIS} (?:for|of) (?:the |user )?` +
  raw`${MARKDOWN_EMPHASIS}(?:[\w.@-]|\\_){1,32}${MARKDOWN_EMPHASIS}(?: (?:user|account|database))?`;

/** Separators between a name and a value that are also common in prose. A value after one must look like a secret. */
const AMBIGUOUS_SEPARATORS = [
  // A name and value in prose or a list, such as "**Password:** x" or "the password for admin is x".
  raw`(?:${OWNER_PHRASE})?${MARKDOWN_EMPHASIS}` +
    raw`(?::${MARKDOWN_EMPHASIS}| (?:is|was|(?:is )?(?:now|set to)|to|\\?[-–—→=]|\\?[-=]\\?>):?) {1,4}`,
  // A declaration with a type: "apiKey: string = x", "apiKey string = x".
  raw`(?:\??: ?| )[\w&][\w&'<>[\]|?. ]{0,24}= ?(?=${QUOTE})`,
  // A name and value in separate fields, as in XML's key="ApiKey" value="x" or YAML's "name:" and "value:" lines.
  raw`(?:${QUOTE})?\s{1,24}value(?:=|: )`,
];

/** Patterns for a program and its password flag, such as `mysql -p`. A path like `/var/lib/mysql` is not a program. */
const PASSWORD_FLAGS = Object.entries({
  '(?:mysql|mariadb)[a-z-]{0,8}': '-p',
  'sshpass|(?:docker|podman|az) login|mongo(?:sh|dump|restore)?': '-p ?',
  'sqlcmd|bcp': '-P ?',
  'redis-cli': '-a ',
  openssl: 'pass:',
}).map(([programs, flag]) => raw`(?<!(?<!bin)/)(?:${programs})(?: [^\n;|&]{0,128})? ${flag}`);

/**
 * Matches the text that introduces a possible secret, such as `PASSWORD=`. Only its last character is consumed;
 * lookbehinds capture the other parts in named groups.
 */
const VALUE_LEAD = regexOfAlternatives(
  'gi',
  raw`[:=> \t](?![\s=>:])(?<=(?<line>${LINE_START})?(?<name>${SECRET_NAME_PATTERN})(?<separator>(?:${QUOTE}\]?)?(?::| {0,16}(?:=>?|:=))[ \t]{0,16}))`,
  raw` (?<=(?<flag>--(?:[a-z]{1,12}-){0,2}(?:pass(?:word|wd|phrase)?|token|secret|(?:api|secret|access)-key)) )`,
  raw` (?<=(?<header>authorization(?:${QUOTE})?: ?(?:${QUOTE})?(?:basic|bearer|bot|token) )|bearer )`,
  raw`:(?<=(?<user>:\/\/[\w.%+@\\-]{0,64}|curl [^\n]{0,128}(?:-u|--user) ["']?[\w.@-]{1,64}):)`,
  raw`[ p:](?!\s)(?<=(?<program>${PASSWORD_FLAGS.join('|')}))`,
  raw` (?=${QUOTE})(?<=(?<sql>identified (?:with \w{1,32} )?by|(?:with|encrypted|login) password) )`,
  raw`[ =](?![\s=>:])(?<=(?<label>${SECRET_NAME_PATTERN})(?:${AMBIGUOUS_SEPARATORS.join('|')}))`,
  // A table row such as `| password | x |`. The leading bar tells it from a shell pipeline. The lookbehind stops at
  // `[redacted]`, so that scrubbing a text twice gives the same result.
  raw`[ |│](?!\s)(?<=(?:^|\n) {0,8}\\?[|│](?:(?!${REDACTION_PATTERN})[^\n]){0,48}?(?<cell>${SECRET_NAME_PATTERN})${MARKDOWN_EMPHASIS} {0,40}\\?[|│] {0,16})`,
  // A name in a tag, a call or a Dockerfile, such as `<password>x`, `setPassword("x")` or `ENV DB_PASSWORD x`.
  raw`[>(, ](?!\s)(?<=(?:<(?=[\w\\.-]{1,72}>)|set(?=\w{1,64}\()|\(${QUOTE}(?=[\w\\.-]{1,72}["'],)|ENV (?=[\w\\]{1,72} ))(?<enclosed>${SECRET_NAME_PATTERN})(?:[> ]|(?:\(|${QUOTE}, ?)(?=${QUOTE})))`,
);

const UNQUOTED_VALUE = new RegExp(`${valueCharPattern("';&|<>()")}{1,${MAX_SECRET_CHARS}}`, 'y');
const URL_PASSWORD = new RegExp(`${valueCharPattern("';|<>()/?")}{1,256}(?=@)`, 'y');
const OPENING_QUOTE = new RegExp(raw`${QUOTE}(?![,:\]})])`, 'y');
const DOUBLE_QUOTED_VALUE = new RegExp(`${valueCharPattern('"')}{1,${MAX_SECRET_CHARS}}`, 'y');
const OPENING_BACKTICK = /(?:\\?\*){0,2}\\?`/y;
const SINGLE_QUOTED_VALUE = new RegExp(`${valueCharPattern("'")}{1,${MAX_SECRET_CHARS}}`, 'y');

/**
 * Matches the start of a quoted password, such as `PASSWORD="`. Only such a value may contain spaces. It must be plain
 * words, so that redacting it cannot hide a command.
 */
const PASSPHRASE_ASSIGNMENT = raw`PASS(?:WORD|WD|PHRASE)?=${QUOTE}`;
const QUOTED_PASSPHRASE = new RegExp(raw`(?<=${PASSPHRASE_ASSIGNMENT})[A-Za-z0-9][A-Za-z0-9 !]{1,80}(?=${QUOTE})`, 'y');
/** Matches a quoted passphrase whose closing quote has not been streamed yet, such as `PASSWORD="red fox`. */
export const UNFINISHED_PASSPHRASE = `${PASSPHRASE_ASSIGNMENT}[A-Za-z0-9][A-Za-z0-9 !]{1,80}`;

/** Matches values that are never secrets: a variable, a template, a path, a version or a placeholder. */
const NOT_A_SECRET = regexOfAlternatives(
  'i',
  REDACTION_PATTERN,
  raw`^(?:\$[a-z_]|\$\d?$|%[\w.]+%|%[sv(]|[#$]?\{|\\?[<\[]|(?:~|\.\.?|\/[a-z]{3,8})\/|[a-z]+:\/\/|[~^]?\d+\.\d+\.[\dx])`,
  raw`^(?:your|example|placeholder|change[-_]?me|replace[-_]|x{4})|\.\.\.|^[\W_]+$|^(?:true|false|null|none)$`,
  raw`^(?:process|os|env|self|this|config|settings)\.`,
);
/** What code and schemas put after a secret's name: a type, a label or a validation rule. */
const TYPE_OR_LABEL =
  /^(?:nil|undefined|string|number|boolean|bytes|object|unknown|text|optional|hashed|hidden|password|secret|token|(?:api[_-]?)?key)\W{0,2}$|^(?:u?int|float|bytes)\d{1,3}[a-z]*$|^n?(?:var)?char\(?\d|^required\b|PrivateKey$/i;
/** Matches code that refers to a secret, such as `user.secret`, `env[name]` or `DEFAULT_TOKEN`. */
const CODE_REFERENCE =
  /^[*&!@:]?[A-Za-z_]{1,32}(?:\d{0,3}(?:[?!]?\.[A-Za-z_]{1,32}\d{0,3})+!?$|[\w.]{0,64}\[)|^[A-Z]+(?:_[A-Z]+)+$/;

type NameCaptureGroup = 'name' | 'label' | 'cell' | 'enclosed';
type ValueLead = Partial<
  Record<NameCaptureGroup | 'line' | 'separator' | 'flag' | 'header' | 'user' | 'program' | 'sql', string>
>;

interface SecretCandidate {
  lead: ValueLead;
  value: string;
  isQuoted: boolean;
  /** Whether the value is in backticks, which may be inline code in markdown or a shell's command substitution. */
  isInBackticks?: boolean;
  /** The character after the value. */
  nextChar: string;
}

const looksLikeCode = ({ value, isQuoted, nextChar }: SecretCandidate) =>
  TYPE_OR_LABEL.test(value) || (!isQuoted && (nextChar === '(' || CODE_REFERENCE.test(value)));

/** Whether the name and the value are joined as in a sentence, rather than as in code or a settings file. */
function isProse({ lead, isQuoted, isInBackticks }: SecretCandidate) {
  if (lead.label || lead.cell) return true;
  const isYamlKey = lead.line !== undefined && /^[a-z]/.test(lead.name ?? '') && !isInBackticks;
  return /^:\s/.test(lead.separator ?? '') && !isQuoted && !isYamlKey;
}

/** Whether a name is also common in prose, like `pass` in "all tests pass" or `token` in "a design token". */
const isEverydayWord = (name: string) => /^(?:[Pp]ass|PASS|[Tt]oken)$/.test(name);

/** Whether the value itself looks like a secret. This stricter test is for names that may not mean a secret. */
function isLikelySecret(name: string, candidate: SecretCandidate) {
  const { lead, value, isInBackticks, nextChar } = candidate;
  const kind = kindOfName(name);
  if (!kind || kind === 'harmless' || looksLikeCode(candidate) || (isInBackticks && !/[`\\]/.test(nextChar)))
    return false;
  if (isEverydayWord(name) && isProse(candidate)) return looksRandom(value, 10);
  if (kind === 'vague') return isEnvStyleName(name) || /key_base$|_auth$/i.test(name) ? looksRandom(value) : false;
  const isPasswordVariableInBackticks =
    isInBackticks && kind === 'password' && isEnvStyleName(name) && !lead.separator?.endsWith('=');
  return (
    isPasswordLike(value) || Boolean(isPasswordVariableInBackticks && isDistinctive(value) && !isIdentifier(value))
  );
}

/**
 * Whether the value in `name=value` or `name: value` is a secret. If the name clearly means a secret, as `DB_PASSWORD`
 * does, the value need not look random.
 */
function isAssignedSecret(name: string, candidate: SecretCandidate) {
  const { lead, value, isQuoted, isInBackticks, nextChar } = candidate;
  const kind = kindOfName(name);
  if (!isSecretKind(kind) || isInBackticks || (isEverydayWord(name) && isProse(candidate)))
    return isLikelySecret(name, candidate);
  const isPasswordName = kind === 'password';
  const isKeyName = kind === 'key';

  const isVariableOrFlag = isEnvStyleName(name) || name.startsWith('--');
  if (isVariableOrFlag && lead.separator === '=') {
    if (!isQuoted && /^[a-z_.]+[([]/i.test(value + nextChar)) return false;
    return isPasswordName || value.length >= (/\D/.test(value) ? 4 : 8);
  }
  if (looksLikeCode(candidate)) return false;
  // Length alone does not make a quoted value a secret if a space follows it, as in `"Enter your password"`.
  if (isQuoted)
    return (
      hasLettersAndDigits(value, 6) ||
      looksRandom(value) ||
      (nextChar !== ' ' && (isPasswordName || isKeyName) && value.length >= (isPasswordName ? 4 : 8))
    );
  // An unquoted value after a quoted name, as in `"token": 42`, is a JSON number or code.
  if (/["']/.test(lead.separator ?? '') || isIdentifier(value)) return false;
  // The value is part of a connection string, such as "Server=db;Password=x;".
  if (lead.separator === '=' && nextChar === ';')
    return isPasswordLike(value) || (name === 'Password' && isDistinctive(value));
  if (/[,;)<]/.test(nextChar)) return looksRandom(value);
  const fillsWholeLine = lead.line !== undefined && /^[\r\n]?$/.test(nextChar) && !lead.separator?.startsWith(' ');
  return (
    hasLettersAndDigits(value, 6) ||
    looksRandom(value) ||
    (fillsWholeLine && (isPasswordName || isKeyName || isVariableOrFlag) && value.length >= 6)
  );
}

function isSecret(candidate: SecretCandidate) {
  const { lead, value } = candidate;
  if (!value || NOT_A_SECRET.test(value)) return false;
  if (lead.name) return isAssignedSecret(lead.name.replaceAll('\\', ''), candidate);
  const labelName = lead.label ?? lead.cell ?? lead.enclosed;
  if (labelName) return isLikelySecret(labelName.replaceAll('\\', ''), candidate);
  // A number after a password flag is not a secret: in `mysql -P3306` it is the port.
  if (lead.program || lead.sql) return value.length >= 4 && !/^-|^[\d:.]+$/.test(value) && !isPlaceholder(value);
  if (lead.user) return !/^pass(?:word)?$/i.test(value);
  if (looksLikeCode(candidate)) return false;
  return lead.header ? value.length >= 8 : hasLettersAndDigits(value, lead.flag ? 6 : 12) || looksRandom(value);
}

function matchAt(regex: RegExp, text: string, index: number) {
  regex.lastIndex = index;
  return regex.exec(text)?.[0] ?? '';
}

function readValue(text: string, index: number, lead: ValueLead) {
  if (lead.user?.startsWith(':')) return { start: index, value: matchAt(URL_PASSWORD, text, index), isQuoted: false };
  const backtick = lead.name || lead.label || lead.cell ? matchAt(OPENING_BACKTICK, text, index) : '';
  if (backtick) {
    const start = index + backtick.length;
    return { start, value: matchAt(DOUBLE_QUOTED_VALUE, text, start), isQuoted: false, isInBackticks: true };
  }
  const mayHaveQuotes = Object.entries(lead).some(([part, text]) => text && part !== 'header' && part !== 'user');
  const quote = mayHaveQuotes ? matchAt(OPENING_QUOTE, text, index) : '';
  const start = index + quote.length;
  if (!quote) return { start, value: matchAt(UNQUOTED_VALUE, text, index).replace(/[,.}]{1,3}$/, ''), isQuoted: false };
  const value =
    matchAt(QUOTED_PASSPHRASE, text, start) ||
    matchAt(quote.endsWith('"') ? DOUBLE_QUOTED_VALUE : SINGLE_QUOTED_VALUE, text, start);
  return { start, value, isQuoted: true };
}

export const findLabelledSecrets: Finder = (text, from) => {
  const spans: Span[] = [];
  VALUE_LEAD.lastIndex = Math.max(0, from - 1);
  for (let match = VALUE_LEAD.exec(text); match; match = VALUE_LEAD.exec(text)) {
    const lead = match.groups ?? {};
    const valueIndex = VALUE_LEAD.lastIndex;
    // Read only the start of the value. Reading all of it for every match would take quadratic time.
    const { start, value, ...quoting } = readValue(
      text.slice(0, valueIndex + MAX_INSPECTED_VALUE_CHARS),
      valueIndex,
      lead,
    );
    const nextChar = text.charAt(start + value.length);
    if (!isSecret({ lead, value: value.replaceAll('\\_', '_'), nextChar, ...quoting })) continue;
    VALUE_LEAD.lastIndex = start + readValue(text, valueIndex, lead).value.length;
    spans.push([start, VALUE_LEAD.lastIndex]);
  }
  return spans;
};
