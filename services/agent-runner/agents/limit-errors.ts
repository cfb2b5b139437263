// Recognises the error with which an agent says that its account's usage limit is reached.

/**
 * Each pattern needs the error to say that a limit was reached, and not just to mention one, because a match pauses all
 * of the agent's tasks.
 */
const LIMIT_ERRORS = [
  /(?:usage|rate).?limit.?(?:error|exceeded|reached)/i,
  /(?:hit|reached|exceeded|exhausted) your [\w -]{0,20}(?:limit|quota)/i,
  /(?<!disk )quota.?exceeded/i,
  // The kind of the error, as a value in its JSON data.
  /"(?:usage|rate)_limit(?:ed)?"(?!:)/,
];

export const saysLimitIsReached = (error: string) => LIMIT_ERRORS.some((pattern) => pattern.test(error));
