// The rate limit that the fakes share.

/** A client's timer may fire a little early. */
const GRACE_MS = 20;

/** A fault: from the first call that matches, matching calls are refused for that many seconds. */
export function throttling<Call extends { t: number }>(
  matches: (call: Call) => boolean,
  seconds: number,
  refusal: (secondsLeft: number) => Error,
) {
  let end: number | undefined;
  return (call: Call) => {
    if (!matches(call)) return;
    end ??= call.t + seconds * 1000;
    const left = Math.ceil((end - call.t - GRACE_MS) / 1000);
    if (left > 0) throw refusal(left);
  };
}
