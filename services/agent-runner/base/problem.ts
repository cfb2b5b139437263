import { messageOf } from '../../../shared/base/errors.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { problemTexts } from './texts.ts';

/** A failure whose message is for the chat: markdown in the user's language, with the next step. */
export class Problem extends Error {
  constructor(
    message: string,
    /** How the run ends because of this problem: `interrupted` if the agent died during the turn, else `failed`. */
    readonly outcome: 'failed' | 'interrupted' = 'failed',
  ) {
    super(message);
  }
}

/** Thrown when the agent fails before it opens a session. The task has not begun, so another route may be tried. */
export class NotStarted extends Problem {}

/** The agent left a request unanswered for too long. */
export class NoResponse extends Problem {}

/** The agent's account has reached its usage limit. */
export class LimitReached extends Problem {
  constructor(
    message: string,
    readonly resetsAt?: number,
  ) {
    super(message);
  }
}

export function describeError({ config, log, scrubber }: Service, error: unknown) {
  if (error instanceof Problem) return scrubber.scrub(error.message);
  log.error('unexpected failure', { error });
  return problemTexts[config.language].unexpected(scrubber.scrub(messageOf(error)));
}
