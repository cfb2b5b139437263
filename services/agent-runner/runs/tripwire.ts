// Catches an agent that is meant to ask, and edits without asking or without being allowed to.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandTilde } from '../../../shared/home.ts';
import type { Session, ToolCall } from '../agents/agent.ts';
import { commandOf, diffsOf, pathsIn } from '../assess/call.ts';

const EDITING_KINDS = ['edit', 'delete', 'move'];

/** By session, since a call that was asked about in one run can complete in the next. */
const asked = new WeakMap<Session, Set<string>>();

const isEdit = (call: ToolCall) =>
  EDITING_KINDS.includes(call.kind ?? '') || (call.kind !== 'read' && diffsOf(call).length > 0);

/** Differs once the file has been written, made or removed. Nothing is read from it, as it may be a credential. */
function stampOf(file: string) {
  try {
    const { ino, size, mtimeNs } = statSync(file, { bigint: true });
    return `${ino} ${size} ${mtimeNs}`;
  } catch {
    return 'none';
  }
}

/** One run's. Some agents report a rejected edit as completed, so only a change to its files counts against them. */
export class Tripwire {
  /** The edits that were asked about and not allowed, with the stamps of their files. */
  private readonly withheld = new Map<string, { call: ToolCall; stamps: Map<string, string> }>();
  /** The allowed calls that are under way. */
  private readonly allowed = new Map<string, ToolCall>();

  constructor(
    private readonly session: Session,
    private readonly workspace: string,
  ) {}

  /** For a request, and again for its refusal: the person may have changed the files while the card was open. */
  withhold(call: ToolCall) {
    asked.set(this.session, (asked.get(this.session) ?? new Set()).add(call.toolCallId));
    if (!isEdit(call)) return;
    const stamps = new Map(this.filesOf(call).map((file) => [file, stampOf(file)]));
    this.withheld.set(call.toolCallId, { call, stamps });
    for (const other of this.allowed.values()) this.excuse(other, stamps);
  }

  allow(call: ToolCall, isRead: boolean) {
    this.withheld.delete(call.toolCallId);
    if (isRead) return;
    this.allowed.set(call.toolCallId, call);
    for (const { stamps } of this.withheld.values()) this.excuse(call, stamps);
  }

  /** The edit that this update gives away, if any. A call that is only in progress may be about to ask. */
  check(call: ToolCall, hasJustEnded: boolean) {
    const { toolCallId: id, status } = call;
    if (status !== 'completed' && status !== 'failed') return undefined;
    const withheld = this.withheld.get(id);
    const isUnasked = hasJustEnded && !asked.get(this.session)?.delete(id);
    this.withheld.delete(id);
    this.allowed.delete(id);
    if (status === 'failed') return undefined;
    if (withheld) return [...withheld.stamps].some(([file, was]) => stampOf(file) !== was) ? withheld.call : undefined;
    return isUnasked && isEdit(call) ? call : undefined;
  }

  /** A change that an allowed call may have made proves nothing, and a command may change any file. */
  private excuse(call: ToolCall, stamps: Map<string, string>) {
    if (commandOf(call) !== undefined) stamps.clear();
    else if (isEdit(call)) for (const file of this.filesOf(call)) stamps.delete(file);
  }

  private filesOf(call: ToolCall) {
    return pathsIn(call).flatMap((path) =>
      typeof path === 'string' ? resolve(this.workspace, expandTilde(path)) : [],
    );
  }
}
