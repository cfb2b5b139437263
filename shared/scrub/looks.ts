// What a value itself says about whether it is a secret.
import { pattern } from './spans.ts';

export const isMixed = (value: string, least: number) =>
  value.length >= least && /\d/.test(value) && /[a-z]/i.test(value);

/** How often it changes between letters and digits, or case, in a way that words do not. */
const jumpsIn = (value: string) =>
  (value.match(/\d[a-z]|[a-z]\d/gi)?.length ?? 0) + (value.match(/[a-z][A-Z]{2}/g)?.length ?? 0);

export const isRandom = (value: string, least = 16) => value.length >= least && jumpsIn(value) >= 3;

/** `userPassword`, `sha256Digest`, `hashed_pw`, `Secret` */
export const isIdentifier = (value: string) =>
  /^[A-Za-z][a-z]+\d{0,3}(?:(?:[A-Z]|_[a-z])[a-z]+\d{0,3})*(?:[A-Z]|_[a-z])[a-z]+$|^[A-Z][A-Za-z]+$/.test(value);

/** What defaults and examples are made of. No word here is two others joined, so a match never backtracks far. */
const COMMON_WORDS = `a the my our your some not no very super top real strong secure insecure unsafe random default
  example sample dummy fake mock demo test testing dev development local host prod production staging change changed
  replace me it this here in please placeholder todo none null undefined true false enabled disabled required optional
  pass passwd word phrase pw pwd secret key token api access auth jwt session app db database user admin administrator
  root guest postgres postgresql mysql mariadb mongo redis rabbitmq minio elastic elasticsearch keycloak grafana
  wordpress laravel homestead django rails docker keyboard cat foo bar`;
const PLACEHOLDER = new RegExp(`^(?:${COMMON_WORDS.replace(/\s+/g, '|')})*(?:1|12|123\\d{0,7})?$`);

/** `postgres`, `my-secret-pw`, `admin123`, `xxxxxxxx` */
export function isPlaceholder(value: string) {
  const plain = value.toLowerCase().replace(/[\s_.!-]/g, '');
  return /^(.)\1*$/.test(plain) || (plain.length <= 64 && PLACEHOLDER.test(plain));
}

/** A path, a file, a host or an address. */
const LOCATION = /^(?:~|\.{0,2})\/|^[a-z]:\\|^[\w@./-]+\.[a-z]{1,5}(?::\d+){0,2}$/i;
const TECHNICAL_TERM = pattern(
  'i',
  String.raw`^\d+[-.]?[a-z]+$|^\d+\\?[,\]]|^\d{4}-\d\d-\d\d`,
  String.raw`^(?:sha|md|aes|rsa|[her]s|ed|x|v|base|utf|argon|pbkdf|oauth|uuid|ipv|http|tls)[-_v]?\d`,
);
/** `us-east-1`, `address_line_2` */
const SLUG = /^[a-z]+\d?(?:[-_/](?:[a-z]+\d?|\d+))+$/;

/** For where the name or the form leaves a doubt: unlike a word, a name in code or a technical term. */
export function isPasswordLike(value: string) {
  if (LOCATION.test(value) || isPlaceholder(value) || isIdentifier(value)) return false;
  if (isRandom(value)) return true;
  if (TECHNICAL_TERM.test(value) || SLUG.test(value)) return false;
  return isMixed(value, 7) || (value.length >= 8 && /[a-z][!@#$%^*][a-z]/i.test(value));
}

/** For where the name leaves no doubt: rare enough that ordinary text does not hold it by chance. */
export function isDistinctive(value: string) {
  if (isPlaceholder(value) || (LOCATION.test(value) && !isRandom(value))) return false;
  const isWordsOrNumber = /^[A-Za-z][a-z_ -]*$|^[A-Z_]+$|^[\d.]+$/.test(value);
  return value.length >= (isWordsOrNumber ? 9 : 6);
}
