/** Matches an answer such as `ok AB2C`. Backticks are allowed, since people copy them from the card with the code. */
export const ANSWER_WITH_CODE = /^[\s`]*(ok|no|\d{1,2})[.,]?\s+([a-z\d]{4})[\s`.!]*$/i;
