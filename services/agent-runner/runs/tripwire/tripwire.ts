// Detects an agent that edits a file or runs a command without approval.
import type { AgentToolCall } from '../../agents/agent.ts';
import { commandOf, diffsOf, inputOf } from '../../assess/call.ts';
import { isReadOnlyScript, reportsExitCode, shellCommandOf } from './commands.ts';
import { type Fingerprints, filesNamedBy, fingerprintFiles, hasAnyFileChanged, isEditApplied } from './traces.ts';

const EDITING_KINDS = ['edit', 'delete', 'move'];

const isEdit = (call: AgentToolCall) =>
  EDITING_KINDS.includes(call.kind ?? '') || (call.kind !== 'read' && diffsOf(call).length > 0);

interface TripwireOptions {
  workspace: string;
  /** Whether the agent has its own sandbox, in which the commands that it runs without asking can change nothing. */
  confinesCommands: boolean;
  /** Whether the assessor would have let the call through without a card. */
  isRead(call: AgentToolCall): boolean;
}

/** A tool call without approval: the agent never asked, the decision is still pending, or the call was refused. */
interface UnapprovedCall {
  state: 'not-asked' | 'undecided' | 'refused';
  call: AgentToolCall;
  /**
   * The fingerprints of the files that the call names, taken when `state` was set. If one differs later, that file was
   * changed.
   */
  fingerprints: Fingerprints;
}

/**
 * Watches one run for tool calls that ran without approval. A call's status is unreliable: agents report refused calls
 * as completed, and malformed calls as failed. So the tripwire needs evidence that the call ran, either a changed file
 * or an exit code. Only a call that completed without ever asking needs no such evidence.
 */
export class Tripwire {
  private readonly unapprovedCalls = new Map<string, UnapprovedCall>();
  /** The tool calls that were allowed and have not finished yet, by call id. */
  private readonly runningAllowedCalls = new Map<string, AgentToolCall>();
  /**
   * A timestamp: the latest permission decision, or the end of the latest allowed call. Files written before it are not
   * blamed on an unapproved call, because the user or an allowed call may have written them.
   */
  private ignoreWritesBefore = Date.now();
  /** Whether an allowed command was sent to the background, where it goes on after its call has ended. */
  private hasBackgroundCommand = false;

  constructor(
    private readonly askedCallIds: Set<string>,
    private readonly options: TripwireOptions,
  ) {}

  recordPermissionRequest(call: AgentToolCall) {
    this.askedCallIds.add(call.toolCallId);
    this.trackUnapprovedCall(call, 'undecided');
  }

  /**
   * Records a decision. The user may have changed any file while the card was open, so fingerprints are taken again.
   */
  recordDecision(call: AgentToolCall, { isAllowed, isRead }: { isAllowed: boolean; isRead: boolean }) {
    this.unapprovedCalls.delete(call.toolCallId);
    this.ignoreWritesBefore = Date.now();
    for (const otherCall of this.unapprovedCalls.values())
      if (otherCall.state === 'not-asked') this.trackUnapprovedCall(otherCall.call, 'not-asked');
    if (isRead) return;
    if (isAllowed) {
      this.runningAllowedCalls.set(call.toolCallId, call);
      this.hasBackgroundCommand ||= Boolean(commandOf(call) && inputOf(call).run_in_background);
      for (const { fingerprints } of this.unapprovedCalls.values()) this.ignoreChangesBy(call, fingerprints);
    } else this.trackUnapprovedCall(call, 'refused');
  }

  /**
   * Returns the call if this update shows that it ran without approval. An unfinished call is never returned, because
   * the agent may still ask about it.
   */
  check(call: AgentToolCall, update: AgentToolCall, hasJustEnded: boolean) {
    const { toolCallId: id, status } = call;
    if (status !== 'completed' && status !== 'failed') {
      // Fingerprint the call's files again whenever more of its input arrives. A call cannot run until its input is
      // complete, so it cannot have caused any earlier change to those files.
      const needsNewFingerprints = update.rawInput != null || !this.unapprovedCalls.has(id);
      if (needsNewFingerprints && !this.askedCallIds.has(id)) this.trackUnapprovedCall(call, 'not-asked');
      return undefined;
    }
    const unapprovedCall = this.unapprovedCalls.get(id);
    const wasAsked = this.askedCallIds.has(id);
    this.unapprovedCalls.delete(id);
    if (this.runningAllowedCalls.delete(id)) this.ignoreWritesBefore = Date.now();
    if (unapprovedCall && unapprovedCall.state !== 'not-asked')
      return this.ranDespiteNoApproval(unapprovedCall, update) ? unapprovedCall.call : undefined;
    if (wasAsked || !hasJustEnded) return undefined;
    return this.ranWithoutAsking(call, update, unapprovedCall?.fingerprints) && this.needsApproval(call)
      ? call
      : undefined;
  }

  private ranDespiteNoApproval({ state, call, fingerprints }: UnapprovedCall, update: AgentToolCall) {
    // A call that fails before anyone decided on it did not run: the agent only gave up waiting. Ignore changed files
    // in that case, since the user may have edited them while the card was open.
    if (state === 'undecided' && update.status === 'failed') return false;
    return hasAnyFileChanged(fingerprints) || (reportsExitCode(update) && this.needsApproval(call));
  }

  private ranWithoutAsking(call: AgentToolCall, update: AgentToolCall, fingerprints: Fingerprints = new Map()) {
    if (call.status === 'completed' || reportsExitCode(update)) return true;
    if ([...this.unapprovedCalls.values()].some(({ state }) => state === 'undecided')) return false;
    return (
      hasAnyFileChanged(fingerprints) ||
      (!this.runningAllowedCalls.size && isEditApplied(call, this.options.workspace, this.ignoreWritesBefore))
    );
  }

  private needsApproval(call: AgentToolCall) {
    if (isEdit(call)) return true;
    const command = shellCommandOf(call);
    if (command === undefined || this.options.confinesCommands) return false;
    // Look for an allowed call with the same command text, not the same id. Some agents ask for permission under one
    // call id and report the result under another.
    const isAllowed = [...this.runningAllowedCalls.values()].some((otherCall) => commandOf(otherCall) === command);
    return !isAllowed && !isReadOnlyScript(command) && !this.options.isRead(call);
  }

  private trackUnapprovedCall(call: AgentToolCall, state: UnapprovedCall['state']) {
    const command = shellCommandOf(call);
    // A server in the background may be writing to a log or a database that the command names.
    const isWatchedCommand = command !== undefined && !this.hasBackgroundCommand && !isReadOnlyScript(command);
    const fingerprints: Fingerprints =
      isEdit(call) || isWatchedCommand ? fingerprintFiles(call, this.options.workspace) : new Map();
    for (const otherCall of this.runningAllowedCalls.values()) this.ignoreChangesBy(otherCall, fingerprints);
    this.unapprovedCalls.set(call.toolCallId, { state, call, fingerprints });
  }

  /** Stops watching the files that an allowed call may change. An allowed command may change any file. */
  private ignoreChangesBy(call: AgentToolCall, fingerprints: Fingerprints) {
    if (!isEdit(call) || commandOf(call) !== undefined) fingerprints.clear();
    else for (const file of filesNamedBy(call, this.options.workspace)) fingerprints.delete(file);
  }
}
