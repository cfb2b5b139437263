// Catches an agent that is meant to ask, and edits without asking.
import type { Session, ToolCall } from '../agents/agent.ts';
import { fieldsOf } from '../assess/call.ts';

const EDITING_KINDS = ['edit', 'delete', 'move'];

/** By session, since a call that was asked about in one run can complete in the next. */
const asked = new WeakMap<Session, Set<string>>();

export function noteAsked(session: Session, { toolCallId }: ToolCall) {
  asked.set(session, (asked.get(session) ?? new Set()).add(toolCallId));
}

const isEdit = ({ kind, content }: ToolCall) =>
  EDITING_KINDS.includes(kind ?? '') || (kind !== 'read' && content?.some((block) => fieldsOf(block).type === 'diff'));

/** For a call that has just finished. One that is only in progress may be about to ask. */
export function editedUnasked(session: Session, call: ToolCall) {
  return !asked.get(session)?.delete(call.toolCallId) && call.status === 'completed' && isEdit(call);
}
