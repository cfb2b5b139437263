/** A last message up to this long, such as "Done.", only signs off if a message of MIN_ANSWER_CHARS comes before it. */
const MAX_SIGN_OFF_CHARS = 80;
const MIN_ANSWER_CHARS = 300;

/**
 * Takes what an agent said between its tool calls, and returns the index of the message with which its conclusion
 * begins. That is normally the last one that has any words.
 */
export function findConclusion(messages: string[]) {
  const lengths = messages.map((message) => message.trim().length);
  const lastIndex = Math.max(0, lengths.findLastIndex(Boolean));
  const isSignOff =
    (lengths[lastIndex] ?? 0) <= MAX_SIGN_OFF_CHARS && (lengths[lastIndex - 1] ?? 0) >= MIN_ANSWER_CHARS;
  return isSignOff ? lastIndex - 1 : lastIndex;
}
