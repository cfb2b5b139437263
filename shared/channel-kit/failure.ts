/** Why a call to a chat platform failed. The comment on each kind says how Caraka reacts. */
export type Failure =
  /** The platform's rate limit was hit. The call is retried after `retryAfterMs`. */
  | { kind: 'rate-limited'; retryAfterMs: number }
  /**
   * The platform is down, so the call is retried with backoff. `answered` is set for a server error (HTTP 5xx), not a
   * network failure. A call is given up if it gets server errors for minutes while other calls succeed.
   */
  | { kind: 'unreachable'; answered?: true }
  /** The platform refused the formatting, so the message is sent again as plain text. */
  | { kind: 'format-refused' }
  /** The message to edit no longer exists, so a new message is posted instead. */
  | { kind: 'message-gone' }
  /** The thread was deleted or closed. The gateway forgets it and sends to the chat itself. */
  | { kind: 'thread-gone' }
  /** The bot may not write to this user now. The gateway keeps the order until the user writes. */
  | { kind: 'held' }
  /** The file is too large. The call is not retried, and the user is told the channel's size limit. */
  | { kind: 'too-large' }
  /** Any other refusal. The user is shown `text` (Markdown), or else the platform's own reason. */
  | { kind: 'refused'; text?: string };

/** A server error from the platform. The cause may be an outage, or something in this one call. */
export const SERVER_ERROR_FAILURE: Failure = { kind: 'unreachable', answered: true };

/** The error message for a call that timed out. */
export const NO_ANSWER = 'no answer';

export class ChannelError extends Error {
  /** `message` is the reason that the platform gave. It is logged, so it must not contain a token or chat text. */
  constructor(
    readonly failure: Failure,
    message: string = failure.kind,
  ) {
    super(message);
  }
}

export const failureOf = (error: unknown) => (error instanceof ChannelError ? error.failure : undefined);

/** Makes a `catch` handler that turns these kinds of failure into undefined, and rethrows any other error. */
export const tolerate =
  (...kinds: Failure['kind'][]) =>
  (error: unknown) => {
    if (!kinds.some((kind) => kind === failureOf(error)?.kind)) throw error;
    return undefined;
  };
