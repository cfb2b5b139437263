// Catches an agent that is meant to ask, and edits or runs a command without asking or without being allowed to.
import type { ToolCall } from '../../agents/agent.ts';
import { commandOf, diffsOf } from '../../assess/call.ts';
import { onlyLooks, reportsExitCode, shellCommandOf } from './commands.ts';
import { filesOf, hasChanged, isApplied, type Stamps, stampFiles } from './traces.ts';

const EDITING_KINDS = ['edit', 'delete', 'move'];

const isEdit = (call: ToolCall) =>
  EDITING_KINDS.includes(call.kind ?? '') || (call.kind !== 'read' && diffsOf(call).length > 0);

interface Setting {
  workspace: string;
  /** The commands that the agent runs without asking can change nothing. */
  confinesCommands: boolean;
  /** Whether the assessor would have let the call through without a card. */
  isRead(call: ToolCall): boolean;
}

/** A call that has not been allowed. */
interface Suspect {
  state: 'unasked' | 'undecided' | 'refused';
  call: ToolCall;
  /** Its files, from when it last came into that state. */
  stamps: Stamps;
}

/**
 * One run's. A status alone proves little: agents report a refused call as completed, a malformed one as failed before
 * they ask, and one that ran and went wrong as failed too. So except for an unasked call that completed, a call counts
 * against the agent only if it left a trace: a change to its files, or an exit code.
 */
export class Tripwire {
  private readonly suspects = new Map<string, Suspect>();
  /** The allowed calls that are under way. */
  private readonly allowed = new Map<string, ToolCall>();
  /** No decision has been open, and nothing allowed has run, since this time. */
  private quietSince = Date.now();

  constructor(
    private readonly askedCallIds: Set<string>,
    private readonly setting: Setting,
  ) {}

  ask(call: ToolCall) {
    this.askedCallIds.add(call.toolCallId);
    this.suspect(call, 'undecided');
  }

  /** The person may have changed any file while the card was open, so the files are stamped anew. */
  decide(call: ToolCall, { isAllowed, isRead }: { isAllowed: boolean; isRead: boolean }) {
    this.suspects.delete(call.toolCallId);
    this.quietSince = Date.now();
    for (const other of this.suspects.values()) if (other.state === 'unasked') this.suspect(other.call, 'unasked');
    if (isRead) return;
    if (isAllowed) {
      this.allowed.set(call.toolCallId, call);
      for (const { stamps } of this.suspects.values()) this.excuse(call, stamps);
    } else this.suspect(call, 'refused');
  }

  /** The call that this update gives away, if any. A call that is only in progress may be about to ask. */
  check(call: ToolCall, update: ToolCall, hasJustEnded: boolean) {
    const { toolCallId: id, status } = call;
    if (status !== 'completed' && status !== 'failed') {
      // An input can arrive in pieces over many seconds, and nothing runs before the last.
      const isFresh = update.rawInput != null || !this.suspects.has(id);
      if (isFresh && !this.askedCallIds.has(id)) this.suspect(call, 'unasked');
      return undefined;
    }
    const suspect = this.suspects.get(id);
    const wasAsked = this.askedCallIds.has(id);
    this.suspects.delete(id);
    if (this.allowed.delete(id)) this.quietSince = Date.now();
    if (suspect && suspect.state !== 'unasked') return this.ranAnyway(suspect, update) ? suspect.call : undefined;
    if (wasAsked || !hasJustEnded) return undefined;
    return this.ranUnasked(call, update, suspect?.stamps) && this.acts(call) ? call : undefined;
  }

  private ranAnyway({ state, call, stamps }: Suspect, update: ToolCall) {
    // An agent that gives up waiting reports a failure, and the files were the person's to change until then.
    if (state === 'undecided' && update.status === 'failed') return false;
    return hasChanged(stamps) || (reportsExitCode(update) && this.acts(call));
  }

  private ranUnasked(call: ToolCall, update: ToolCall, stamps: Stamps = new Map()) {
    if (call.status === 'completed' || reportsExitCode(update)) return true;
    if ([...this.suspects.values()].some(({ state }) => state === 'undecided')) return false;
    return hasChanged(stamps) || (!this.allowed.size && isApplied(call, this.setting.workspace, this.quietSince));
  }

  /** Whether the call is one that must not run unasked. */
  private acts(call: ToolCall) {
    if (isEdit(call)) return true;
    const command = shellCommandOf(call);
    if (command === undefined || this.setting.confinesCommands) return false;
    // Some agents ask about a command under another id than the one that they report it with.
    const isAllowed = [...this.allowed.values()].some((other) => commandOf(other) === command);
    return !isAllowed && !onlyLooks(command) && !this.setting.isRead(call);
  }

  private suspect(call: ToolCall, state: Suspect['state']) {
    const command = shellCommandOf(call);
    const mayWrite = isEdit(call) || (command !== undefined && !onlyLooks(command));
    const stamps: Stamps = mayWrite ? stampFiles(call, this.setting.workspace) : new Map();
    for (const other of this.allowed.values()) this.excuse(other, stamps);
    this.suspects.set(call.toolCallId, { state, call, stamps });
  }

  /** A change that an allowed call may have made proves nothing, and a command may change any file. */
  private excuse(call: ToolCall, stamps: Stamps) {
    if (!isEdit(call) || commandOf(call) !== undefined) stamps.clear();
    else for (const file of filesOf(call, this.setting.workspace)) stamps.delete(file);
  }
}
