import type { SanitizedLists } from '../base/sanitize.ts';

/** The state that is kept from one run to the next while a session stays open. */
export class SessionState {
  /**
   * The ids of the tool calls for which the agent asked permission. They are kept for the whole session, because a call
   * can be approved in one run and complete in the next.
   */
  readonly askedCallIds = new Set<string>();
  /** The plan files that the session created. */
  readonly planDrafts = new Set<string>();
  readonly sanitizedLists: SanitizedLists = new WeakMap();
}
