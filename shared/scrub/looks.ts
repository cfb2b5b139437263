// Judges from a value's own characters whether it looks like a secret.
import { pattern } from './spans.ts';

/** Whether it has both letters and digits, and at least `least` characters. */
export const isMixed = (value: string, least: number) =>
  value.length >= least && /\d/.test(value) && /[a-z]/i.test(value);

/** Counts the switches that words rarely have: between a letter and a digit, or from lower case to two capitals. */
const jumpsIn = (value: string) =>
  (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) + (value.match(/[a-z][A-Z]{2}/g)?.length ?? 0);

export const isRandom = (value: string, least = 16) => value.length >= least && jumpsIn(value) >= 3;

/** `userPassword`, `sha256Digest`, `hashed_pw`, `Secret` */
export const isIdentifier = (value: string) =>
  /^[A-Za-z][a-z]+\d{0,3}(?:(?:[A-Z]|_[a-z])[a-z]+\d{0,3})*(?:[A-Z]|_[a-z])[a-z]+$|^[A-Z][A-Za-z]+$/.test(value);

/** One or two words and nothing else: `localstack`, `my-project`. Sixteen letters in a row are a generated password. */
export const isPlainWord = (value: string) =>
  /^[A-Za-z][a-z]{0,14}(?:[-_][a-z]{1,15})?$|^[A-Z]{1,15}(?:_[A-Z]{1,15})?$/.test(value);

/** The words in default and example values. None is two others joined, so a match never backtracks far. */
const COMMON_WORDS = `a the my our your some not no very super top real strong secure insecure unsafe random default
  example sample dummy fake mock demo test testing dev development local host prod production staging change changed
  replace me it this here in please placeholder todo none null undefined true false enabled disabled required optional
  pass passwd word phrase pw pwd secret key token api access auth jwt session app db database user admin administrator
  root guest postgres postgresql mysql mariadb mongo redis rabbitmq minio elastic elasticsearch keycloak grafana
  localstack wordpress laravel homestead django rails docker keyboard cat foo bar`;
const PLACEHOLDER = new RegExp(`^(?:${COMMON_WORDS.replace(/\s+/g, '|')})*(?:1|12|123\\d{0,7})?$`);

/** A name for a secret, in place of one: `shop_password`, `X-CSRF-Token`. */
const LABEL = /^(?:[a-z]{1,15}[-_]){1,2}(?:password|passwd|pass|secret|token|key)$/i;

/** `postgres`, `my-secret-pw`, `admin123`, `xxxxxxxx` */
export function isPlaceholder(value: string) {
  const plain = value.toLowerCase().replace(/[\s_.!-]/g, '');
  return /^(.)\1*$/.test(plain) || (plain.length <= 64 && PLACEHOLDER.test(plain));
}

/** Could be a path, a file name, a host or an email address. So could some passwords, such as `Budi1987.id`. */
const POSSIBLE_LOCATION = /^(?:~|\.{0,2})\/|^[a-z]:\\|^[\w@./-]+\.[a-z]{1,5}(?::\d+){0,2}$/i;
/** Plainly a path, the name of a key or settings file, or a host. */
const PLAIN_LOCATION = pattern(
  '',
  String.raw`^(?:~|\.\.?)/|^[A-Za-z]:\\|^/\.?[A-Za-z][a-z]+(?:[-_./]|$)`,
  String.raw`^[\w./-]+\.(?:pem|key|crt|pub|p8|p12|pfx|jks|gpg|asc|json|ya?ml|txt|env)$`,
  String.raw`^[a-z-]+(?:[.@][a-z-]+)+(?::\d+)?$`,
);
const TECHNICAL_TERM = pattern(
  'i',
  // A colour, or a date format.
  String.raw`^#[\da-f]{3,8}$|%[a-z][-_:/.]?%[a-z]`,
  String.raw`^\d+[-.]?[a-z]+$|^\d+\\?[,\]]|^\d{4}-\d\d-\d\d`,
  String.raw`^(?:sha|md|aes|rsa|[her]s|ed|x|v|base|utf|argon|pbkdf|oauth|uuid|ipv|http|tls)[-_v]?\d`,
);
/** `us-east-1`, `address_line_2` */
const SLUG = /^[a-z]+\d?(?:[-_/](?:[a-z]+\d?|\d+))+$/;

/** The strict test, for a value that may not be a secret: it is no word, identifier, location or technical term. */
export function isPasswordLike(value: string) {
  if (POSSIBLE_LOCATION.test(value) || isPlaceholder(value) || isIdentifier(value)) return false;
  if (isRandom(value)) return true;
  if (TECHNICAL_TERM.test(value) || SLUG.test(value)) return false;
  return isMixed(value, 7) || (value.length >= 8 && /[a-z][!@#$%^*][a-z]/i.test(value));
}

/** The lenient test, for a value under a secret's name: ordinary text is unlikely to contain it by chance. */
export function isDistinctive(value: string) {
  if (isPlaceholder(value)) return false;
  if ((LABEL.test(value) || PLAIN_LOCATION.test(value)) && !isRandom(value)) return false;
  const isWordsOrNumber = /^[A-Za-z][a-z_ -]*$|^[A-Z_]+$|^[\d.]+$/.test(value);
  return value.length >= (isWordsOrNumber ? 9 : 6);
}
