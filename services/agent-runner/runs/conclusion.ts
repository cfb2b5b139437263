/**
 * A last message up to this long, such as "Done.", is treated as a mere sign-off if the message before it has at least
 * MIN_ANSWER_CHARS. The conclusion then starts at that earlier message.
 */
const MAX_SIGN_OFF_CHARS = 80;
const MIN_ANSWER_CHARS = 300;

/**
 * Takes what an agent said between its tool calls, and returns the index of the message with which its conclusion
 * begins. That is normally the last one that has any words.
 */
export function findConclusion(messages: string[]) {
  const [previous, last] = messages
    .map((message, index) => ({ index, length: message.trim().length }))
    .filter(({ length }) => length)
    .slice(-2);
  if (!previous || !last) return 0;
  return last.length <= MAX_SIGN_OFF_CHARS && previous.length >= MIN_ANSWER_CHARS ? previous.index : last.index;
}
