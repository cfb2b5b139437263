import type { SanitizedLists } from '../base/sanitize.ts';

/** What the runs of one open session share. */
export class SessionState {
  /** The ids of the tool calls that the agent asked about. A call that it asks about in one run can complete in the next. */
  readonly askedCallIds = new Set<string>();
  /** The plan files that the session created. */
  readonly planDrafts = new Set<string>();
  readonly sanitizedLists: SanitizedLists = new WeakMap();
}
