// Finds tokens by the shape that their issuer gives them, such as a fixed prefix.
import { finderFromRegex, MAX_SECRET_CHARS, REDACTION_PATTERN, regexOfAlternatives } from './spans.ts';

const raw = String.raw;

/** Matches an underscore, with or without markdown's backslash before it. */
const UNDERSCORE = raw`\\{0,2}_`;
const alphanumeric = (minLength: number) => `[A-Za-z0-9]{${minLength},${MAX_SECRET_CHARS}}`;
export const urlSafe = (minLength: number, maxLength = MAX_SECRET_CHARS) =>
  `(?:[A-Za-z0-9-]|${UNDERSCORE}){${minLength},${maxLength}}`;

/** A pattern for `prefix` at the start of a word, so `sk-` does not match in `task-`. It also matches after `\n`. */
export const atWordStart = (prefix: string) =>
  raw`${prefix}(?:(?<!(?:[A-Za-z0-9]|${REDACTION_PATTERN})${prefix})|(?<=(?:\\[nrt]|\[[\d;]{1,12}m)${prefix}))`;

const TOKEN_PATTERNS = {
  github: `gh[pousr]${UNDERSCORE}${alphanumeric(30)}|github${UNDERSCORE}pat${UNDERSCORE}${urlSafe(30)}`,
  gitlab: raw`gl(?:pat|ptt|dt|rt|cbt|oas|soat)-${urlSafe(20)}(?:\.\w\w\.\w{9})?`,
  anthropic: raw`sk-ant-[a-z]{2,8}\d\d-${urlSafe(8)}`,
  openai: raw`${atWordStart('sk-')}(?:(?:ant|proj|svcacct|admin|or-v1)-${urlSafe(20)}|${alphanumeric(20)})`,
  aws: `${atWordStart('A[KS]IA')}[A-Z0-9]{16,128}`,
  google: raw`${atWordStart('AIza')}${urlSafe(35)}|GOCSPX-${urlSafe(24)}|ya29\.${urlSafe(30)}`,
  slack: raw`xox[abeprs]-\d${urlSafe(10)}|xapp-\d${urlSafe(10)}|hooks\.slack\.com/services/T\w{6,14}/B\w{6,14}/${alphanumeric(20)}`,
  stripe: `[sr]k${UNDERSCORE}(?:live|test)${UNDERSCORE}${alphanumeric(16)}|whsec${UNDERSCORE}${alphanumeric(24)}`,
  npm: `npm${UNDERSCORE}${alphanumeric(36)}`,
  pypi: `pypi-AgE${urlSafe(50)}`,
  huggingFace: `hf${UNDERSCORE}${alphanumeric(34)}`,
  titen: `titen${UNDERSCORE}sk${UNDERSCORE}${urlSafe(16)}`,
  jwt: raw`eyJ(?<!eyJ[\w-]{0,128}eyJ)${urlSafe(8, 4096)}\.${urlSafe(8)}(?:\.${urlSafe(0)}){1,3}(?<!\.)`,
};

export const findTokens = finderFromRegex(regexOfAlternatives('g', ...Object.values(TOKEN_PATTERNS)));

/** Makes a finder for each chat app's token pattern. Text that a lookbehind captures is redacted too. */
export const findersForTokenPatterns = (shapes: string[]) =>
  shapes.map((shape) => finderFromRegex(regexOfAlternatives('g', shape)));
