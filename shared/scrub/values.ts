// Secrets that are known by what stands before them: a name, a header or a URL's user.
import { type Finder, LONGEST, MARKED, pattern, type Span, WORD } from './spans.ts';

const r = String.raw;

const JUDGED_CHARS = 256;

/** One character of a value. It stops at an expansion, and at any escape but those of markdown and a backslash. */
const valueChar = (stops: string) => r`(?:(?![\\"\x60${stops}]|\$[({])[${WORD}]|\\(?![${stops}])[\\_*#~&|<>\[\]])`;

const NAME = r`(?:[\w.-]|\\_){0,48}(?:pass(?:word|wd|phrase)?|pwd|secret|token|key|key\\?_base|credentials?|\\?_auth)`;
const QUOTE = r`\\{0,3}["']`;
const LINE_START = r`(?:^|\n)[-+ \t]{0,32}`;

/** Each match is the one character before a value or its quote. */
const LEAD = pattern(
  'gi',
  r`[:=> \t](?![\s=>:])(?<=(?<line>${LINE_START})?(?<name>${NAME})(?<joint>(?:${QUOTE})?(?::| {0,16}(?:=>?|:=))[ \t]{0,16}))`,
  r` (?<=(?<flag>--(?:password|token|secret|api-key)) )`,
  r` (?<=(?<header>authorization(?:${QUOTE})?: ?(?:${QUOTE})?(?:basic|bearer|bot|token) )|bearer )`,
  r`:(?<=(?<user>:\/\/[\w.%+@\\-]{0,64}|curl [^\n]{0,128}(?:-u|--user) ["']?[\w.@-]{1,64}):)`,
);

const BARE = new RegExp(`${valueChar("';&|<>()")}{1,${LONGEST}}`, 'y');
const URL_PASSWORD = new RegExp(`${valueChar("';|<>()/?")}{1,256}(?=@)`, 'y');
const OPENING_QUOTE = new RegExp(r`${QUOTE}(?![,:\]})])`, 'y');
const DOUBLE_QUOTED = new RegExp(`${valueChar('"')}{1,${LONGEST}}`, 'y');
const SINGLE_QUOTED = new RegExp(`${valueChar("'")}{1,${LONGEST}}`, 'y');

/** A quoted passphrase is the one value that may hold spaces: plain words only, so that it cannot hide a command. */
const PHRASE_LEAD = r`PASS(?:WORD|WD|PHRASE)?=${QUOTE}`;
const PHRASE = new RegExp(r`(?<=${PHRASE_LEAD})[A-Za-z0-9][A-Za-z0-9 !]{1,80}(?=${QUOTE})`, 'y');
/** What a stream has just read when it is in the middle of such a phrase. */
export const OPEN_PHRASE = `${PHRASE_LEAD}[A-Za-z0-9][A-Za-z0-9 !]{1,80}`;

/** A variable, a template, a path, a version or a stand-in. */
const NO_SECRET = pattern(
  'i',
  MARKED,
  r`^(?:\$[a-z_]|\$\d?$|%[\w.]+%|%[sv(]|[#$]?\{|\\?[<\[]|(?:~|\.\.?|\/[a-z]{3,8})\/|[a-z]+:\/\/|[~^]?\d+\.\d+\.[\dx])`,
  r`^(?:your|example|placeholder|change[-_]?me|replace[-_]|x{4})|\.\.\.|^[\W_]+$|^(?:true|false|null|none)$`,
  r`^(?:process|os|env|self|this|config|settings)\.`,
);
/** A type, a label or a rule. */
const PLAIN_WORD =
  /^(?:nil|undefined|string|number|boolean|bytes|object|unknown|text|optional|hashed|hidden|password|secret|token|(?:api[_-]?)?key)\W{0,2}$|^(?:u?int|float|bytes|varchar)\d{1,3}[a-z]*$|^required\b|PrivateKey$/i;
/** `user.secret`, `env[name]`, `DEFAULT_TOKEN` */
const REFERENCE =
  /^[*&!@:]?[A-Za-z_]{1,32}(?:\d{0,3}(?:[?!]?\.[A-Za-z_]{1,32}\d{0,3})+!?$|[\w.]{0,64}\[)|^[A-Z]+(?:_[A-Z]+)+$/;
/** `userPassword`, `sha256Digest`, `hashed_pw`, `Secret` */
const IDENTIFIER = /^[A-Za-z][a-z]+\d{0,3}(?:(?:[A-Z]|_[a-z])[a-z]+\d{0,3})*(?:[A-Z]|_[a-z])[a-z]+$|^[A-Z][A-Za-z]+$/;

const mixed = (value: string, least: number) => value.length >= least && /\d/.test(value) && /[a-z]/i.test(value);
const random = (value: string) =>
  value.length >= 16 &&
  (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) + (value.match(/[a-z][A-Z]{2}/g)?.length ?? 0) >= 3;

interface Sighting {
  lead: Partial<Record<'line' | 'name' | 'joint' | 'flag' | 'header' | 'user', string>>;
  value: string;
  quoted: boolean;
  /** The character after the value. */
  next: string;
}

const PASSWORD_NAME = /(?:password|passwd|passphrase|[_.]pass|[_.]pwd)$/i;
const KEY_NAME = /(?:secret|(?:api|access|secret|private|master|signing|encryption)[_-]?key)$/i;
/** These name many harmless things too. */
const VAGUE_NAME = /(?<!PUBLIC|PUBLISHABLE)_(?:KEY|CREDENTIALS?)$|[kK][eE][yY]_(?:base|BASE)$|_auth$/;

const isCode = ({ value, quoted, next }: Sighting) =>
  PLAIN_WORD.test(value) || (!quoted && (next === '(' || REFERENCE.test(value)));

/** The surer the name and the form, the less the value itself has to look like a secret. */
function isAssignedSecret(name: string, sighting: Sighting) {
  const { lead, value, quoted, next } = sighting;
  const password = PASSWORD_NAME.test(name);
  const key = KEY_NAME.test(name);
  if (!password && !key && !/token$/i.test(name)) return VAGUE_NAME.test(name) && random(value) && !isCode(sighting);

  const variableOrFlag = /[A-Z]{3}$|^--/.test(name);
  if (variableOrFlag && lead.joint === '=') {
    if (!quoted && /^[a-z_.]+[([]/i.test(value + next)) return false;
    return password || value.length >= (/\D/.test(value) ? 4 : 8);
  }
  if (isCode(sighting)) return false;
  // A quoted value that goes on after a space is a sentence.
  if (quoted)
    return (
      mixed(value, 6) || random(value) || (next !== ' ' && (password || key) && value.length >= (password ? 4 : 8))
    );
  // After a quoted name, a bare value is a JSON number or code.
  if (/["']/.test(lead.joint ?? '') || IDENTIFIER.test(value)) return false;
  if (/[,;)<]/.test(next)) return random(value);
  const wholeLine = lead.line !== undefined && /^[\r\n]?$/.test(next) && !lead.joint?.startsWith(' ');
  return mixed(value, 6) || random(value) || (wholeLine && (password || key || variableOrFlag) && value.length >= 6);
}

function isSecret(sighting: Sighting) {
  const { lead, value } = sighting;
  if (!value || NO_SECRET.test(value)) return false;
  if (lead.name) return isAssignedSecret(lead.name.replaceAll('\\', ''), sighting);
  if (lead.user) return !/^pass(?:word)?$/i.test(value);
  if (isCode(sighting)) return false;
  return lead.header ? value.length >= 8 : mixed(value, lead.flag ? 6 : 12) || random(value);
}

function read(regex: RegExp, text: string, at: number) {
  regex.lastIndex = at;
  return regex.exec(text)?.[0] ?? '';
}

function readValue(text: string, at: number, lead: Sighting['lead']) {
  if (lead.user?.startsWith(':')) return { start: at, value: read(URL_PASSWORD, text, at), quoted: false };
  const quote = lead.name || lead.flag ? read(OPENING_QUOTE, text, at) : '';
  const start = at + quote.length;
  if (!quote) return { start, value: read(BARE, text, at).replace(/[,.}]{1,3}$/, ''), quoted: false };
  const value = read(PHRASE, text, start) || read(quote.endsWith('"') ? DOUBLE_QUOTED : SINGLE_QUOTED, text, start);
  return { start, value, quoted: true };
}

export const findValues: Finder = (text, from) => {
  const spans: Span[] = [];
  LEAD.lastIndex = Math.max(0, from - 1);
  for (let match = LEAD.exec(text); match; match = LEAD.exec(text)) {
    const lead = match.groups ?? {};
    const at = LEAD.lastIndex;
    // Only the opening is judged: reading a long value again from each name inside it would take quadratic time.
    const { start, value, quoted } = readValue(text.slice(0, at + JUDGED_CHARS), at, lead);
    const next = text.charAt(start + value.length);
    if (!isSecret({ lead, value: value.replaceAll('\\_', '_'), quoted, next })) continue;
    LEAD.lastIndex = start + readValue(text, at, lead).value.length;
    spans.push([start, LEAD.lastIndex]);
  }
  return spans;
};
