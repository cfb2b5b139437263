// The ways in which the fakes can be made to go wrong.
import { now } from '../until.ts';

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

/** The faults of one fake HTTP API. `dropConnections` ends whatever is open when an outage begins. */
export function createFaults<Call extends { t: number }>(
  tooManyRequests: (secondsLeft: number) => Error,
  dropConnections: () => void,
) {
  const faults = new Set<(call: Call) => unknown>();
  let downUntil = 0;

  function intercept(fault: (call: Call) => unknown) {
    faults.add(fault);
    return () => void faults.delete(fault);
  }

  return {
    isDown: () => now() < downUntil,
    async applyTo(call: Call) {
      for (const fault of faults) await fault(call);
    },
    /** What a fake offers its tests. */
    controls: {
      /** Sees each call before it takes effect, and may wait or throw a Refusal. Returns a function that removes it. */
      intercept,
      /** From the first call that matches, matching calls get 429 for that many seconds. */
      throttle: (matches: (call: Call) => boolean, seconds: number) =>
        intercept(throttling(matches, seconds, tooManyRequests)),
      /** Every connection drops and no call takes effect, for `ms` or until the returned function is called. */
      outage(ms = Infinity) {
        downUntil = now() + ms;
        dropConnections();
        return () => {
          downUntil = 0;
        };
      },
    },
  };
}
