import { code, raw } from '../../../shared/markdown/write.ts';

const MAX_LISTED_NAMES = 8;

/** Formats the first few names as a list in markdown. */
export const nameList = (names: string[]) =>
  raw([...names.slice(0, MAX_LISTED_NAMES).map(code), ...(names.length > MAX_LISTED_NAMES ? ['…'] : [])].join(', '));
