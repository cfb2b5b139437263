// Detects an agent that edits a file or runs a command without approval.
import type { AgentToolCall } from '../../agents/agent.ts';
import { commandOf, diffsOf } from '../../assess/call.ts';
import { isReadOnlyScript, reportsExitCode, shellCommandOf } from './commands.ts';
import { type Fingerprints, filesOf, fingerprintFiles, hasChanged, isApplied } from './traces.ts';

const EDITING_KINDS = ['edit', 'delete', 'move'];

const isEdit = (call: AgentToolCall) =>
  EDITING_KINDS.includes(call.kind ?? '') || (call.kind !== 'read' && diffsOf(call).length > 0);

interface Options {
  workspace: string;
  /** Whether the agent has its own sandbox, in which the commands that it runs without asking can change nothing. */
  confinesCommands: boolean;
  /** Whether the assessor would have let the call through without a card. */
  isRead(call: AgentToolCall): boolean;
}

/** A call that has not been allowed. */
interface Suspect {
  state: 'not-asked' | 'undecided' | 'refused';
  call: AgentToolCall;
  /** The fingerprints of the call's files, taken when the call entered this state. */
  fingerprints: Fingerprints;
}

/**
 * Watches one run. A call's status alone proves little: agents report refused calls as completed, and report both
 * malformed calls and real failures as failed. So a call trips the wire only with evidence that it ran, which is a
 * change to its files or an exit code. The exception is a call that completed with no request at all.
 */
export class Tripwire {
  private readonly suspects = new Map<string, Suspect>();
  /** The allowed calls that are under way. */
  private readonly allowed = new Map<string, AgentToolCall>();
  /** The time of the latest decision, or of the end of the latest allowed call. Earlier writes prove nothing. */
  private quietSince = Date.now();

  constructor(
    private readonly askedCallIds: Set<string>,
    private readonly options: Options,
  ) {}

  ask(call: AgentToolCall) {
    this.askedCallIds.add(call.toolCallId);
    this.suspect(call, 'undecided');
  }

  /**
   * Records a decision. The user may have changed any file while the card was open, so fingerprints are taken again.
   */
  decide(call: AgentToolCall, { isAllowed, isRead }: { isAllowed: boolean; isRead: boolean }) {
    this.suspects.delete(call.toolCallId);
    this.quietSince = Date.now();
    for (const other of this.suspects.values()) if (other.state === 'not-asked') this.suspect(other.call, 'not-asked');
    if (isRead) return;
    if (isAllowed) {
      this.allowed.set(call.toolCallId, call);
      for (const { fingerprints } of this.suspects.values()) this.ignoreChangesBy(call, fingerprints);
    } else this.suspect(call, 'refused');
  }

  /**
   * Returns the call if this update shows that it ran without approval. A call in progress may still ask, so it never
   * counts.
   */
  check(call: AgentToolCall, update: AgentToolCall, hasJustEnded: boolean) {
    const { toolCallId: id, status } = call;
    if (status !== 'completed' && status !== 'failed') {
      // A call's input can stream in over many seconds and it cannot run before then, so each new input resets its
      // fingerprints.
      const isFresh = update.rawInput != null || !this.suspects.has(id);
      if (isFresh && !this.askedCallIds.has(id)) this.suspect(call, 'not-asked');
      return undefined;
    }
    const suspect = this.suspects.get(id);
    const wasAsked = this.askedCallIds.has(id);
    this.suspects.delete(id);
    if (this.allowed.delete(id)) this.quietSince = Date.now();
    if (suspect && suspect.state !== 'not-asked') return this.ranAnyway(suspect, update) ? suspect.call : undefined;
    if (wasAsked || !hasJustEnded) return undefined;
    return this.ranWithoutAsking(call, update, suspect?.fingerprints) && this.needsApproval(call) ? call : undefined;
  }

  private ranAnyway({ state, call, fingerprints }: Suspect, update: AgentToolCall) {
    // An agent that stops waiting for a decision reports a failure. The user may have changed the files meanwhile.
    if (state === 'undecided' && update.status === 'failed') return false;
    return hasChanged(fingerprints) || (reportsExitCode(update) && this.needsApproval(call));
  }

  private ranWithoutAsking(call: AgentToolCall, update: AgentToolCall, fingerprints: Fingerprints = new Map()) {
    if (call.status === 'completed' || reportsExitCode(update)) return true;
    if ([...this.suspects.values()].some(({ state }) => state === 'undecided')) return false;
    return hasChanged(fingerprints) || (!this.allowed.size && isApplied(call, this.options.workspace, this.quietSince));
  }

  private needsApproval(call: AgentToolCall) {
    if (isEdit(call)) return true;
    const command = shellCommandOf(call);
    if (command === undefined || this.options.confinesCommands) return false;
    // Some agents ask about a command under another id than the one that they report it with.
    const isAllowed = [...this.allowed.values()].some((other) => commandOf(other) === command);
    return !isAllowed && !isReadOnlyScript(command) && !this.options.isRead(call);
  }

  private suspect(call: AgentToolCall, state: Suspect['state']) {
    const command = shellCommandOf(call);
    const mayWrite = isEdit(call) || (command !== undefined && !isReadOnlyScript(command));
    const fingerprints: Fingerprints = mayWrite ? fingerprintFiles(call, this.options.workspace) : new Map();
    for (const other of this.allowed.values()) this.ignoreChangesBy(other, fingerprints);
    this.suspects.set(call.toolCallId, { state, call, fingerprints });
  }

  /** Drops the fingerprints of files that an allowed call may change. An allowed command may change any file. */
  private ignoreChangesBy(call: AgentToolCall, fingerprints: Fingerprints) {
    if (!isEdit(call) || commandOf(call) !== undefined) fingerprints.clear();
    else for (const file of filesOf(call, this.options.workspace)) fingerprints.delete(file);
  }
}
