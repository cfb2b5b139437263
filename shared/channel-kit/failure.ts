/** Why a call to a platform failed, split by what the kit does next. */
export type Failure =
  /** Waits that long and tries again. */
  | { kind: 'rate-limited'; retryAfterMs: number }
  /** Backs off and tries again: for ever, unless it is `answered` so for minutes while other messages get through. */
  | { kind: 'unreachable'; answered?: true }
  /** Sends it as plain text. */
  | { kind: 'format-refused' }
  /** Posts a new message in place of an edit. */
  | { kind: 'message-gone' }
  /** The gateway forgets the thread and sends to the chat itself. */
  | { kind: 'thread-gone' }
  /** The gateway keeps the order until the user writes. */
  | { kind: 'held' }
  /** Gives up, and names the channel's limit on files. */
  | { kind: 'too-large' }
  /** Gives up. `text` is markdown in the user's language, with the next step; the default quotes the platform. */
  | { kind: 'refused'; text?: string };

/** The platform answered with an error of its own: an outage, or something about this call that it chokes on. */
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

/** For `catch`: lets these kinds of failure pass as undefined. */
export const tolerate =
  (...kinds: Failure['kind'][]) =>
  (error: unknown) => {
    if (!kinds.some((kind) => kind === failureOf(error)?.kind)) throw error;
    return undefined;
  };
