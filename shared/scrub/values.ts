// Finds secrets by their lead, which is the text before them: a name, a flag, a header or a URL's user.
// A joint is what stands between a name and its value, such as `=`, `: ` or ` is `.
import { isDistinctive, isIdentifier, isMixed, isPasswordLike, isPlaceholder, isRandom } from './looks.ts';
import { isVariable, kindOfName, namesSecret } from './names.ts';
import { type Finder, LONGEST, MARKED, pattern, type Span, WORD } from './spans.ts';

const r = String.raw;

/** Only this much of a value is read to decide whether it is a secret. */
const JUDGED_CHARS = 256;

/** One character of a value. It stops at an expansion, and at any escape but those of markdown and a backslash. */
const valueChar = (stops: string) => r`(?:(?![\\"\x60${stops}]|\$[({])[${WORD}]|\\(?![${stops}])[\\_*#~&|<>\[\]])`;

const NAME = r`(?:(?:api|access|secret) )?(?:[\w.-]|\\_){0,40}(?:pass|pw|secret|token|key|credential|auth|salt)(?:[\w-]|\\_){0,24}`;
const QUOTE = r`\\{0,3}["']`;
const LINE_START = r`(?:^|\n)[-+ \t]{0,32}`;
/** Markdown's marks for bold, italics and code. */
const EMPHASIS = r`(?:\\?[*\x60]){0,3}`;

/** Whose secret it is: " for admin", " of the shop user". */
const OWNER = r`${EMPHASIS} (?:for|of) (?:the |user )?${EMPHASIS}(?:[\w.@-]|\\_){1,32}${EMPHASIS}(?: (?:user|account|database))?`;

/** Joints that are also common in ordinary text and code, so the value after them must look like a secret. */
const LOOSE_JOINTS = [
  // Prose and lists: "**DB_PASSWORD**: x", "**Password:** x", "the password for admin is x".
  r`(?:${OWNER})?${EMPHASIS}(?::${EMPHASIS}| (?:is|was|(?:is )?(?:now|set to)|to|\\?[-–—→=]|\\?[-=]\\?>):?) {1,4}`,
  // A declaration with a type: "apiKey: string = x", "apiKey string = x".
  r`(?:\??: ?| )[\w&][\w&'<>[\]|?. ]{0,24}= ?(?=${QUOTE})`,
  // Settings in XML and YAML: key="ApiKey" value="x", and "name: API_KEY" above "value: x".
  r`(?:${QUOTE})?\s{1,24}value(?:=|: )`,
];

/** Programs, and the flag with which each takes a password. After a slash, only `bin/mysql` is a program. */
const PASSWORD_FLAGS = Object.entries({
  '(?:mysql|mariadb)[a-z-]{0,8}': '-p',
  'sshpass|(?:docker|podman|az) login|mongo(?:sh|dump|restore)?': '-p ?',
  'sqlcmd|bcp': '-P ?',
  'redis-cli': '-a ',
  openssl: 'pass:',
}).map(([programs, flag]) => r`(?<!(?<!bin)/)(?:${programs})(?: [^\n;|&]{0,128})? ${flag}`);

/** Each match is the one character before a value or its quote. */
const LEAD = pattern(
  'gi',
  r`[:=> \t](?![\s=>:])(?<=(?<line>${LINE_START})?(?<name>${NAME})(?<joint>(?:${QUOTE}\]?)?(?::| {0,16}(?:=>?|:=))[ \t]{0,16}))`,
  r` (?<=(?<flag>--(?:[a-z]{1,12}-){0,2}(?:pass(?:word|wd|phrase)?|token|secret|(?:api|secret|access)-key)) )`,
  r` (?<=(?<header>authorization(?:${QUOTE})?: ?(?:${QUOTE})?(?:basic|bearer|bot|token) )|bearer )`,
  r`:(?<=(?<user>:\/\/[\w.%+@\\-]{0,64}|curl [^\n]{0,128}(?:-u|--user) ["']?[\w.@-]{1,64}):)`,
  r`[ p:](?!\s)(?<=(?<program>${PASSWORD_FLAGS.join('|')}))`,
  r` (?=${QUOTE})(?<=(?<sql>identified (?:with \w{1,32} )?by|(?:with|encrypted|login) password) )`,
  r`[ =](?![\s=>:])(?<=(?<label>${NAME})(?:${LOOSE_JOINTS.join('|')}))`,
  // A table's row begins with a bar, and a pipeline does not. The search back stops at a redaction, since that may
  // have shortened the row, and scrubbing twice must give the same text.
  r`[ |│](?!\s)(?<=(?:^|\n) {0,8}\\?[|│](?:(?!${MARKED})[^\n]){0,48}?(?<cell>${NAME})${EMPHASIS} {0,40}\\?[|│] {0,16})`,
  // <password>x, setPassword("x"), define('DB_PASSWORD', 'x'), ENV DB_PASSWORD x
  r`[>(, ](?!\s)(?<=(?:<(?=[\w\\.-]{1,72}>)|set(?=\w{1,64}\()|\(${QUOTE}(?=[\w\\.-]{1,72}["'],)|ENV (?=[\w\\]{1,72} ))(?<enclosed>${NAME})(?:[> ]|(?:\(|${QUOTE}, ?)(?=${QUOTE})))`,
);

const BARE = new RegExp(`${valueChar("';&|<>()")}{1,${LONGEST}}`, 'y');
const URL_PASSWORD = new RegExp(`${valueChar("';|<>()/?")}{1,256}(?=@)`, 'y');
const OPENING_QUOTE = new RegExp(r`${QUOTE}(?![,:\]})])`, 'y');
const DOUBLE_QUOTED = new RegExp(`${valueChar('"')}{1,${LONGEST}}`, 'y');
const OPENING_BACKTICK = /(?:\\?\*){0,2}\\?`/y;
const SINGLE_QUOTED = new RegExp(`${valueChar("'")}{1,${LONGEST}}`, 'y');

/** A quoted passphrase is the one value that may hold spaces: plain words only, so that it cannot hide a command. */
const PHRASE_LEAD = r`PASS(?:WORD|WD|PHRASE)?=${QUOTE}`;
const PHRASE = new RegExp(r`(?<=${PHRASE_LEAD})[A-Za-z0-9][A-Za-z0-9 !]{1,80}(?=${QUOTE})`, 'y');
/** What a stream has just read when it is in the middle of such a phrase. */
export const OPEN_PHRASE = `${PHRASE_LEAD}[A-Za-z0-9][A-Za-z0-9 !]{1,80}`;

/** A variable, a template, a path, a version or a placeholder. */
const NO_SECRET = pattern(
  'i',
  MARKED,
  r`^(?:\$[a-z_]|\$\d?$|%[\w.]+%|%[sv(]|[#$]?\{|\\?[<\[]|(?:~|\.\.?|\/[a-z]{3,8})\/|[a-z]+:\/\/|[~^]?\d+\.\d+\.[\dx])`,
  r`^(?:your|example|placeholder|change[-_]?me|replace[-_]|x{4})|\.\.\.|^[\W_]+$|^(?:true|false|null|none)$`,
  r`^(?:process|os|env|self|this|config|settings)\.`,
);
/** What code and schemas put after a secret's name: a type, a label or a validation rule. */
const TYPE_OR_LABEL =
  /^(?:nil|undefined|string|number|boolean|bytes|object|unknown|text|optional|hashed|hidden|password|secret|token|(?:api[_-]?)?key)\W{0,2}$|^(?:u?int|float|bytes)\d{1,3}[a-z]*$|^n?(?:var)?char\(?\d|^required\b|PrivateKey$/i;
/** `user.secret`, `env[name]`, `DEFAULT_TOKEN` */
const REFERENCE =
  /^[*&!@:]?[A-Za-z_]{1,32}(?:\d{0,3}(?:[?!]?\.[A-Za-z_]{1,32}\d{0,3})+!?$|[\w.]{0,64}\[)|^[A-Z]+(?:_[A-Z]+)+$/;

type NamedLead = 'name' | 'label' | 'cell' | 'enclosed';
type Lead = Partial<Record<NamedLead | 'line' | 'joint' | 'flag' | 'header' | 'user' | 'program' | 'sql', string>>;

interface Candidate {
  lead: Lead;
  value: string;
  quoted: boolean;
  /** Whether it stands in backticks: markdown's code, or a shell's command. */
  inCode?: boolean;
  /** The character after the value. */
  next: string;
}

const isCode = ({ value, quoted, next }: Candidate) =>
  TYPE_OR_LABEL.test(value) || (!quoted && (next === '(' || REFERENCE.test(value)));

/** Whether the name and the value are joined as in a sentence, rather than as in code or a settings file. */
function isProse({ lead, quoted, inCode }: Candidate) {
  if (lead.label || lead.cell) return true;
  const isYamlKey = lead.line !== undefined && /^[a-z]/.test(lead.name ?? '') && !inCode;
  return /^:\s/.test(lead.joint ?? '') && !quoted && !isYamlKey;
}

/** `pass` and `token` are everyday words too: "all tests pass", "a design token". */
const isEverydayWord = (name: string) => /^(?:[Pp]ass|PASS|[Tt]oken)$/.test(name);

/** For a doubtful name or a loose joint, where the value itself has to look like a secret. */
function isLikelySecret(name: string, candidate: Candidate) {
  const { lead, value, inCode, next } = candidate;
  const kind = kindOfName(name);
  if (!kind || kind === 'harmless' || isCode(candidate) || (inCode && !/[`\\]/.test(next))) return false;
  if (isEverydayWord(name) && isProse(candidate)) return isRandom(value, 10);
  if (kind === 'vague') return isVariable(name) || /key_base$|_auth$/i.test(name) ? isRandom(value) : false;
  const isListedVariable = inCode && kind === 'password' && isVariable(name) && !lead.joint?.endsWith('=');
  return isPasswordLike(value) || Boolean(isListedVariable && isDistinctive(value) && !isIdentifier(value));
}

/** For `name=value` and `name: value`. The clearer the name and the syntax, the less the value must look secret. */
function isAssignedSecret(name: string, candidate: Candidate) {
  const { lead, value, quoted, inCode, next } = candidate;
  const kind = kindOfName(name);
  if (!namesSecret(kind) || inCode || (isEverydayWord(name) && isProse(candidate)))
    return isLikelySecret(name, candidate);
  const password = kind === 'password';
  const key = kind === 'key';

  const variableOrFlag = isVariable(name) || name.startsWith('--');
  if (variableOrFlag && lead.joint === '=') {
    if (!quoted && /^[a-z_.]+[([]/i.test(value + next)) return false;
    return password || value.length >= (/\D/.test(value) ? 4 : 8);
  }
  if (isCode(candidate)) return false;
  // A quoted value that goes on after a space is a sentence.
  if (quoted)
    return (
      isMixed(value, 6) || isRandom(value) || (next !== ' ' && (password || key) && value.length >= (password ? 4 : 8))
    );
  // After a quoted name, a bare value is a JSON number or code.
  if (/["']/.test(lead.joint ?? '') || isIdentifier(value)) return false;
  // A connection string: "Server=db;Password=x;".
  if (lead.joint === '=' && next === ';') return isPasswordLike(value) || (name === 'Password' && isDistinctive(value));
  if (/[,;)<]/.test(next)) return isRandom(value);
  const wholeLine = lead.line !== undefined && /^[\r\n]?$/.test(next) && !lead.joint?.startsWith(' ');
  return (
    isMixed(value, 6) || isRandom(value) || (wholeLine && (password || key || variableOrFlag) && value.length >= 6)
  );
}

function isSecret(candidate: Candidate) {
  const { lead, value } = candidate;
  if (!value || NO_SECRET.test(value)) return false;
  if (lead.name) return isAssignedSecret(lead.name.replaceAll('\\', ''), candidate);
  const label = lead.label ?? lead.cell ?? lead.enclosed;
  if (label) return isLikelySecret(label.replaceAll('\\', ''), candidate);
  // Digits alone are a port, as in `mysql -P3306`.
  if (lead.program || lead.sql) return value.length >= 4 && !/^-|^[\d:.]+$/.test(value) && !isPlaceholder(value);
  if (lead.user) return !/^pass(?:word)?$/i.test(value);
  if (isCode(candidate)) return false;
  return lead.header ? value.length >= 8 : isMixed(value, lead.flag ? 6 : 12) || isRandom(value);
}

function read(regex: RegExp, text: string, at: number) {
  regex.lastIndex = at;
  return regex.exec(text)?.[0] ?? '';
}

function readValue(text: string, at: number, lead: Lead) {
  if (lead.user?.startsWith(':')) return { start: at, value: read(URL_PASSWORD, text, at), quoted: false };
  const backtick = lead.name || lead.label || lead.cell ? read(OPENING_BACKTICK, text, at) : '';
  if (backtick) {
    const start = at + backtick.length;
    return { start, value: read(DOUBLE_QUOTED, text, start), quoted: false, inCode: true };
  }
  const isQuotable = Object.entries(lead).some(([part, text]) => text && part !== 'header' && part !== 'user');
  const quote = isQuotable ? read(OPENING_QUOTE, text, at) : '';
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
    // Only the value's start is judged: reading a long value again from each name inside it would take quadratic time.
    const { start, value, ...form } = readValue(text.slice(0, at + JUDGED_CHARS), at, lead);
    const next = text.charAt(start + value.length);
    if (!isSecret({ lead, value: value.replaceAll('\\_', '_'), next, ...form })) continue;
    LEAD.lastIndex = start + readValue(text, at, lead).value.length;
    spans.push([start, LEAD.lastIndex]);
  }
  return spans;
};
