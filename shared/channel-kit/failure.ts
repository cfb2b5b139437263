/** Why a call to a platform failed. Each kind's comment says how the shared channel code (the kit) reacts. */
export type Failure =
  /** The platform's rate limit was hit. The kit waits `retryAfterMs` and tries again. */
  | { kind: 'rate-limited'; retryAfterMs: number }
  /**
   * The platform is down, so the kit retries with backoff. `answered` marks a server error rather than a network
   * failure. The kit gives up if server errors go on for minutes while other messages get through.
   */
  | { kind: 'unreachable'; answered?: true }
  /** The platform refused the formatting, so the kit sends the message again as plain text. */
  | { kind: 'format-refused' }
  /** The message to edit no longer exists, so the kit posts a new one. */
  | { kind: 'message-gone' }
  /** The thread was deleted or closed. The gateway forgets it and sends to the chat itself. */
  | { kind: 'thread-gone' }
  /** The bot may not write to this user now. The gateway keeps the order until the user writes. */
  | { kind: 'held' }
  /** The file is too large. The kit gives up, and tells the user the channel's size limit. */
  | { kind: 'too-large' }
  /** Any other refusal. The user is shown `text` (Markdown), or else the platform's own reason. */
  | { kind: 'refused'; text?: string };

/** A server error from the platform. The cause may be an outage, or something in this one call. */
export const PLATFORM_FAULT: Failure = { kind: 'unreachable', answered: true };

/** The reason given for a call that passed its deadline. */
export const NO_ANSWER = 'no answer';

export class ChannelError extends Error {
  /** `message` is the platform's own reason. It is logged, so it holds no token and no chat text. */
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
