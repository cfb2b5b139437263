// What each of Meta's error codes asks for, whether it came in an answer or later in a failed status.

const MEANINGS = {
  token: [0, 190],
  permission: [3, 10],
  blocked: [368, 131031, 131042, 131048],
  windowShut: [131047],
  pairRate: [131056],
  throttled: [4, 80007, 130429],
  passing: [1, 2, 131000, 131016],
};
export type Meaning = keyof typeof MEANINGS;

export function meaningOf(code: number) {
  if (code >= 200 && code <= 299) return 'permission';
  return (Object.keys(MEANINGS) as Meaning[]).find((meaning) => MEANINGS[meaning].includes(code));
}

/** Nothing can be sent until the user has done something about it. */
export const isFatal = (meaning?: Meaning) => meaning === 'token' || meaning === 'permission' || meaning === 'blocked';

export const isPassing = (meaning?: Meaning) =>
  meaning === 'pairRate' || meaning === 'throttled' || meaning === 'passing';
