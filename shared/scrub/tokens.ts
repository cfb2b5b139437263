// Finds tokens by the shape that their issuer gives them, such as a fixed prefix.
import { LONGEST, MARKED, matching, pattern } from './spans.ts';

const r = String.raw;

/** An underscore, also as markdown escapes it. */
const _ = r`\\{0,2}_`;
const alnum = (least: number) => `[A-Za-z0-9]{${least},${LONGEST}}`;
export const urlSafe = (least: number, most = LONGEST) => `(?:[A-Za-z0-9-]|${_}){${least},${most}}`;

/** A prefix that is not the tail of a word, as `sk-` is in `task-`. An escape such as `\n` ends a word. */
export const wordOpening = (prefix: string) =>
  r`${prefix}(?:(?<!(?:[A-Za-z0-9]|${MARKED})${prefix})|(?<=(?:\\[nrt]|\[[\d;]{1,12}m)${prefix}))`;

const SHAPES = {
  github: `gh[pousr]${_}${alnum(30)}|github${_}pat${_}${urlSafe(30)}`,
  gitlab: r`gl(?:pat|ptt|dt|rt|cbt|oas|soat)-${urlSafe(20)}(?:\.\w\w\.\w{9})?`,
  anthropic: r`sk-ant-[a-z]{2,8}\d\d-${urlSafe(8)}`,
  openai: r`${wordOpening('sk-')}(?:(?:ant|proj|svcacct|admin|or-v1)-${urlSafe(20)}|${alnum(20)})`,
  aws: `${wordOpening('A[KS]IA')}[A-Z0-9]{16,128}`,
  google: r`${wordOpening('AIza')}${urlSafe(35)}|GOCSPX-${urlSafe(24)}|ya29\.${urlSafe(30)}`,
  slack: r`xox[abeprs]-\d${urlSafe(10)}|xapp-\d${urlSafe(10)}|hooks\.slack\.com/services/T\w{6,14}/B\w{6,14}/${alnum(20)}`,
  stripe: `[sr]k${_}(?:live|test)${_}${alnum(16)}|whsec${_}${alnum(24)}`,
  npm: `npm${_}${alnum(36)}`,
  pypi: `pypi-AgE${urlSafe(50)}`,
  huggingFace: `hf${_}${alnum(34)}`,
  titen: `titen${_}sk${_}${urlSafe(16)}`,
  jwt: r`eyJ(?<!eyJ[\w-]{0,128}eyJ)${urlSafe(8, 4096)}\.${urlSafe(8)}(?:\.${urlSafe(0)}){1,3}(?<!\.)`,
};

export const findTokens = matching(pattern('g', ...Object.values(SHAPES)));

/** For the channels' own tokens. Where a shape captures a group that ends at its match, the group is a part of the token. */
export const findShapes = (shapes: string[]) => shapes.map((shape) => matching(pattern('g', shape)));
