// Judges from a value's own characters whether it looks like a secret.
import { regexOfAlternatives } from './spans.ts';

/** Whether the value has both letters and digits, and at least `minLength` characters. */
export const hasLettersAndDigits = (value: string, minLength: number) =>
  value.length >= minLength && /\d/.test(value) && /[a-z]/i.test(value);

/** Counts letter/digit changes, and lower-case letters followed by two capitals. Random strings have many of these. */
const countCharTypeSwitches = (value: string) =>
  (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) + (value.match(/[a-z][A-Z]{2}/g)?.length ?? 0);

export const looksRandom = (value: string, minLength = 16) =>
  value.length >= minLength && countCharTypeSwitches(value) >= 3;

/** Whether the value looks like an identifier in code, such as `userPassword`, `sha256Digest` or `hashed_pw`. */
export const isIdentifier = (value: string) =>
  /^[A-Za-z][a-z]+\d{0,3}(?:(?:[A-Z]|_[a-z])[a-z]+\d{0,3})*(?:[A-Z]|_[a-z])[a-z]+$|^[A-Z][A-Za-z]+$/.test(value);

/** Whether the value is just one or two words, like `my-project`. Over 15 letters in a row do not count as a word. */
export const isPlainWord = (value: string) =>
  /^[A-Za-z][a-z]{0,14}(?:[-_][a-z]{1,15})?$|^[A-Z]{1,15}(?:_[A-Z]{1,15})?$/.test(value);

/** Words that placeholder passwords are made of. No entry may be two others joined, or the regex would backtrack. */
const FILLER_WORDS = `a the my our your some not no very super top real strong secure insecure unsafe random default
  example sample dummy fake mock demo test testing dev development local host prod production staging change changed
  replace me it this here in please placeholder todo none null undefined true false enabled disabled required optional
  pass passwd word phrase pw pwd secret key token api access auth jwt session app db database user admin administrator
  root guest postgres postgresql mysql mariadb mongo redis rabbitmq minio elastic elasticsearch keycloak grafana
  localstack wordpress laravel homestead django rails docker keyboard cat foo bar`;
const PLACEHOLDER = new RegExp(`^(?:${FILLER_WORDS.replace(/\s+/g, '|')})*(?:1|12|123\\d{0,7})?$`);

/** Matches a value that only names a secret, such as `shop_password` or `X-CSRF-Token`. */
const SECRET_LABEL = /^(?:[a-z]{1,15}[-_]){1,2}(?:password|passwd|pass|secret|token|key)$/i;

/** Whether the value is a default or a placeholder, such as `postgres`, `my-secret-pw`, `admin123` or `xxxxxxxx`. */
export function isPlaceholder(value: string) {
  const normalizedValue = value.toLowerCase().replace(/[\s_.!-]/g, '');
  return /^(.)\1*$/.test(normalizedValue) || (normalizedValue.length <= 64 && PLACEHOLDER.test(normalizedValue));
}

/** Matches what may be a path, a file name, a host or an email address. Some passwords match too: `Budi1987.id`. */
const POSSIBLE_PATH_OR_HOST = /^(?:~|\.{0,2})\/|^[a-z]:\\|^[\w@./-]+\.[a-z]{1,5}(?::\d+){0,2}$/i;
/** Matches only what is clearly a path, a host, or the name of a key or settings file. */
const OBVIOUS_PATH_OR_HOST = regexOfAlternatives(
  '',
  String.raw`^(?:~|\.\.?)/|^[A-Za-z]:\\|^/\.?[A-Za-z][a-z]+(?:[-_./]|$)`,
  String.raw`^[\w./-]+\.(?:pem|key|crt|pub|p8|p12|pfx|jks|gpg|asc|json|ya?ml|txt|env)$`,
  String.raw`^[a-z-]+(?:[.@][a-z-]+)+(?::\d+)?$`,
);
const TECHNICAL_TERM = regexOfAlternatives(
  'i',
  // A hex colour such as `#ff8800`, or a date format such as `%Y-%m`.
  String.raw`^#[\da-f]{3,8}$|%[a-z][-_:/.]?%[a-z]`,
  String.raw`^\d+[-.]?[a-z]+$|^\d+\\?[,\]]|^\d{4}-\d\d-\d\d`,
  String.raw`^(?:sha|md|aes|rsa|[her]s|ed|x|v|base|utf|argon|pbkdf|oauth|uuid|ipv|http|tls)[-_v]?\d`,
);
/** Matches lower-case words and numbers joined by separators, such as `us-east-1` or `address_line_2`. */
const SLUG = /^[a-z]+\d?(?:[-_/](?:[a-z]+\d?|\d+))+$/;

/** Whether a value looks like a password by itself, and not like a word, identifier, path or technical term. */
export function isPasswordLike(value: string) {
  if (POSSIBLE_PATH_OR_HOST.test(value) || isPlaceholder(value) || isIdentifier(value)) return false;
  if (looksRandom(value)) return true;
  if (TECHNICAL_TERM.test(value) || SLUG.test(value)) return false;
  return hasLettersAndDigits(value, 7) || (value.length >= 8 && /[a-z][!@#$%^*][a-z]/i.test(value));
}

/** Whether a value is unusual enough to redact everywhere, because ordinary text is unlikely to contain it. */
export function isDistinctive(value: string) {
  if (isPlaceholder(value)) return false;
  if ((SECRET_LABEL.test(value) || OBVIOUS_PATH_OR_HOST.test(value)) && !looksRandom(value)) return false;
  const isWordsOrNumber = /^[A-Za-z][a-z_ -]*$|^[A-Z_]+$|^[\d.]+$/.test(value);
  return value.length >= (isWordsOrNumber ? 9 : 6);
}
