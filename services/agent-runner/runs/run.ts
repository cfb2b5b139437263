// One run, from its start to its end: its limits, its agent's output, its cancellation and its final report.

import { paragraphs } from '../../../shared/markdown/write.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { RunnerFact, UsageLimit } from '../../../shared/wire/runner.ts';
import type { Of } from '../../../shared/wire/values.ts';
import type { AgentToolCall, Turn } from '../agents/agent.ts';
import type { Lease } from '../agents/pool/pool.ts';
import { assess, commandOf } from '../assess/index.ts';
import { describeError, LimitReached, Problem } from '../base/problem.ts';
import { sanitizeLine, sanitizeSessionInfo } from '../base/sanitize.ts';
import type { SecretWatch } from '../secrets/watch.ts';
import { sessionAttachmentsOf } from './attachments.ts';
import { createBranchReader } from './branch.ts';
import { Countdown } from './countdown.ts';
import { type ChangeRecorder, READ_ONLY_RECORD, type TurnRecord } from './evidence.ts';
import { MAX_OUTPUT_MB, Output } from './output.ts';
import { type AskingTurn, decideCall } from './permissions.ts';
import { Requests } from './requests.ts';
import { SessionState } from './session-state.ts';
import { type RunTexts, runTexts } from './texts.ts';
import { ToolCalls } from './tool-calls.ts';
import { Tripwire } from './tripwire/tripwire.ts';
import { describeLimit } from './usage-limit.ts';
import { WriteGate } from './write-gate.ts';

const CANCEL_GRACE_MS = 5000;
/**
 * A turn that the agent started by itself has no end message, so it ends after this much silence. The wait is short if
 * the agent last sent text, and long if it was working.
 */
const SILENCE_TIMEOUT_MS = { spoke: 2000, worked: 20_000 };

export interface RunKey {
  run: string;
  session: string;
  workspace: string;
  /** Whether work that stays inside the sandbox needed no card when the run began. */
  sandboxGranted?: boolean;
  readOnly?: boolean;
}

interface RunOwner {
  /** Whether this is its workspace's only open run. */
  isAlone(): boolean;
  onEnd(): void;
}

const mayWriteWithoutAsking = ({ spec, consented }: Lease) => Boolean(spec.bypass || consented);

type Outcome = Of<RunnerFact, 'run.ended'>['outcome'];

export class Run {
  readonly requests: Requests;
  readonly ended: Promise<void>;
  /** Resolves once the gateway has committed the run's end. */
  endReported?: Promise<unknown>;
  private state: 'starting' | 'running' | 'cancelling' | 'ended' = 'starting';
  private readonly startedAt = Date.now();
  private readonly texts: RunTexts;
  private readonly output: Output;
  private readonly calls = new ToolCalls();
  private readonly timeLimit: Countdown;
  private resolveEnded = () => {};
  private lease?: Lease;
  private recording?: { record: TurnRecord; writeGate: WriteGate };
  private secrets?: SecretWatch;
  private readBranch?: () => string | undefined;
  private sessionState = new SessionState();
  private isAgentInitiated = false;
  private problemMessage?: string;
  private silenceTimer?: NodeJS.Timeout;
  private cancelTimer?: NodeJS.Timeout;

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    private readonly changes: ChangeRecorder,
    readonly key: RunKey,
    private readonly owner: RunOwner,
  ) {
    const { language, limits } = service.config;
    this.texts = runTexts[language];
    this.ended = new Promise((resolve) => {
      this.resolveEnded = resolve;
    });
    this.timeLimit = new Countdown(limits.runMinutes * 60_000, () => {
      void link.say({ type: 'run.outOfTime', run: key.run });
      this.cancel();
    });
    this.output = new Output(service, {
      show: (progress) => link.signal({ type: 'progress', run: key.run, ...progress, branch: this.readBranch?.() }),
      onFull: () => this.cancel(this.texts.tooMuch(MAX_OUTPUT_MB)),
    });
    this.requests = new Requests(service, link, key.run, (hasOpenRequest) => {
      this.timeLimit.pause(hasOpenRequest);
      this.resetSilenceTimer('worked');
    });
  }

  get hasEnded() {
    return this.state === 'ended';
  }

  /**
   * The sandbox to check for planted files. Undefined for a read-only run, which plants none and must not disturb the
   * check of a run that shares its agent.
   */
  private get guardedSandbox() {
    return this.key.readOnly ? undefined : this.lease?.spec.sandbox;
  }

  /** Shows in the chat that the run has to wait for another one. */
  showWait() {
    this.output.activity(this.texts.waitingForAgent);
  }

  /** Resolves once the agent may be prompted. An agent that may write without asking waits for the checkpoint. */
  async beforePrompt(lease: Lease) {
    if (this.hasEnded || !mayWriteWithoutAsking(lease)) return;
    const decision = await this.startRecording(lease).writeGate.pass();
    if (decision !== 'allow') this.end('cancelled');
  }

  /** Attaches the run to its session. Returns the Turn that receives the agent's output and requests. */
  begin(
    lease: Lease,
    secrets: SecretWatch,
    sessionState: SessionState,
    { adopted: isAgentInitiated = false } = {},
  ): Turn {
    const { service, output, calls, requests } = this;
    const { record, writeGate } = this.startRecording(lease);
    const tripwire = this.tripwireFor(lease, sessionState);
    this.lease = lease;
    this.guardedSandbox?.beginTurn();
    this.secrets = secrets;
    this.readBranch = createBranchReader(service, lease.spec.workspace);
    this.sessionState = sessionState;
    this.isAgentInitiated = isAgentInitiated;
    this.state = 'running';
    output.secrets = secrets;
    if (isAgentInitiated) void lease.agent.gone.then((error) => this.fail(error));
    if (mayWriteWithoutAsking(lease)) record.recordWrite();
    this.resetSilenceTimer('worked');
    const warn = (problem: string) => {
      this.problemMessage ??= problem;
    };
    const notice = (text: string) => {
      void this.link.say({ type: 'run.notice', run: this.key.run, text });
    };
    const reportedRetryStatuses = new Set<number | undefined>();
    const askingTurn: AskingTurn = {
      service,
      spec: lease.spec,
      sessionState,
      requests,
      writeGate,
      attachmentFolder: sessionAttachmentsOf(service, this.key),
      isSandboxGranted: this.key.sandboxGranted,
      startedAt: this.startedAt,
      isRunning: () => this.state === 'running',
      warn,
    };

    return {
      text: (chunk, messageId) => {
        output.activity(calls.runningCallTitle());
        output.text(chunk, messageId);
        this.resetSilenceTimer('spoke');
      },
      thinking: () => this.resetSilenceTimer('worked'),
      warn,
      notice,
      retrying: (attempt, status) => {
        output.activity(this.texts.retrying(attempt));
        this.resetSilenceTimer('worked');
        // Tell the chat only from the second retry on, and once for each status. A single failure usually clears
        // quickly.
        if (attempt < 2 || reportedRetryStatuses.has(status)) return;
        reportedRetryStatuses.add(status);
        notice(this.texts.whyRetrying(lease.spec.preset, status));
      },
      cost: ({ amount, currency }) =>
        void this.link.say({
          type: 'run.cost',
          run: this.key.run,
          amount,
          currency: sanitizeLine(service.scrubber, currency),
        }),
      image: output.image,
      todos: output.todos,
      toolCall: (update) => {
        const { call, isNew, isWriting, hasJustEnded, images } = calls.update(update);
        if (isNew) output.endMessage();
        if (hasJustEnded) secrets.afterCall(call);
        if (isWriting && !record.hasWritten()) {
          if (this.isRead(lease, call)) calls.markRead(call.toolCallId);
          else record.recordWrite();
        }
        for (const image of images) output.image(image);
        output.activity(calls.runningCallTitle());
        this.resetSilenceTimer('worked');
        const unapprovedCall = tripwire?.check(call, update, hasJustEnded);
        if (unapprovedCall) this.stopUnapprovedAgent(lease, unapprovedCall);
      },
      permit: async (update, signal, askReason) => {
        const { call } = calls.update(update);
        tripwire?.recordPermissionRequest(call);
        await secrets.beforeCard();
        const { decision, isRead } = await decideCall(askingTurn, call, signal, askReason);
        if (decision !== 'allow') calls.markRefused(call.toolCallId);
        else if (isRead) calls.markRead(call.toolCallId);
        this.resetSilenceTimer('worked');
        const finalDecision = this.state === 'running' ? decision : 'cancel';
        tripwire?.recordDecision(call, { isAllowed: finalDecision === 'allow', isRead });
        return finalDecision;
      },
      ask: async (questions, signal) => {
        await secrets.beforeCard();
        return requests.ask(questions, signal);
      },
    };
  }

  /**
   * Cancels the run. If it is still starting, it ends at once. Otherwise the agent is asked to stop, and is killed if
   * it has not stopped after a grace period.
   */
  cancel(problem?: string) {
    this.recording?.record.abortBegin();
    if (this.state === 'starting') this.end('cancelled', problem);
    if (this.state !== 'running') return;
    this.state = 'cancelling';
    this.problemMessage = problem;
    this.lease?.session.cancel();
    this.requests.close();
    this.resetSilenceTimer('spoke');
    this.cancelTimer = setTimeout(() => {
      // Do not kill the agent for a read-only turn, which can do no harm. Another run is using the same agent.
      if (this.key.readOnly && !this.owner.isAlone()) return this.end('cancelled', problem);
      void this.lease?.agent.end();
      this.end('cancelled', problem ?? this.texts.forced);
    }, CANCEL_GRACE_MS);
  }

  async steer(text: string) {
    if (this.state !== 'running') return false;
    return this.lease?.session.steer(text, this.requests.size > 0);
  }

  fail(error: unknown) {
    if (this.state === 'cancelling') this.end('cancelled');
    if (this.hasEnded) return;
    // A run can be `interrupted` only after its prompt was sent to the agent. An earlier error makes it `failed`.
    const outcome = error instanceof Problem && this.state === 'running' ? error.outcome : 'failed';
    const limit =
      error instanceof LimitReached && this.lease ? describeLimit(this.service, this.lease.spec, error) : undefined;
    this.end(outcome, describeError(this.service, error), limit);
  }

  /**
   * Ends a turn that the agent has finished. Planted files are renamed first, so that the turn's last checkpoint
   * records them under their new names.
   */
  async finish(outcome: Outcome, problem?: string) {
    const sandbox = this.guardedSandbox;
    if (sandbox && !this.hasEnded) await sandbox.endTurn();
    this.end(outcome, problem);
  }

  end(outcome: Outcome, problem?: string, limit?: UsageLimit) {
    if (this.hasEnded) return;
    const { service, link, calls, lease } = this;
    const { run } = this.key;
    const wasCancelled = this.state === 'cancelling' && outcome !== 'interrupted';
    this.state = 'ended';
    this.requests.close();
    this.timeLimit.pause(true);
    clearTimeout(this.silenceTimer);
    clearTimeout(this.cancelTimer);
    this.secrets?.finishSearchSync();
    const plantedNotice = this.guardedSandbox?.describePlanted();
    this.guardedSandbox?.markPlantedAsReported();
    const problemText = paragraphs(problem ?? this.problemMessage, plantedNotice && `⚠️ ${plantedNotice}`) || undefined;
    this.endReported = link.say(
      {
        type: 'run.ended',
        run,
        outcome: wasCancelled ? 'cancelled' : outcome,
        problem: problemText && service.scrubber.scrub(problemText),
        limit,
        ...this.output.finish(outcome === 'done' && !wasCancelled),
        tools: calls.scrubbedTitles(service.scrubber),
        info: lease && sanitizeSessionInfo(service.scrubber, lease.session.info(), this.sessionState.sanitizedLists),
      },
      undefined,
      this.key,
    );
    this.recording?.record.end(calls.failedCommands(), this.endReported);
    this.owner.onEnd();
    this.resolveEnded();
  }

  /** Starts the checkpoint of the turn's start, unless that has been done. */
  private startRecording(lease: Lease) {
    if (this.recording) return this.recording;
    const record = this.key.readOnly
      ? READ_ONLY_RECORD
      : this.changes.begin(this.key.run, lease.spec.workspace, { isPromptWaiting: mayWriteWithoutAsking(lease) });
    const showWait = () => this.output.activity(this.texts.savingCheckpoint);
    this.recording = { record, writeGate: new WriteGate(this.service, record, this.requests, showWait) };
    return this.recording;
  }

  private isRead({ spec }: Lease, call: AgentToolCall) {
    const { home, config } = this.service;
    return assess(call, { workspace: spec.workspace.path, language: config.language, home }).risk === 'read';
  }

  /** Creates the run's tripwire. Returns undefined if the agent is allowed to act without asking. */
  private tripwireFor(lease: Lease, { askedCallIds }: SessionState) {
    if (mayWriteWithoutAsking(lease)) return undefined;
    const { spec } = lease;
    return new Tripwire(askedCallIds, {
      workspace: spec.workspace.path,
      confinesCommands: spec.route === 'acp' && spec.preset.acp.confinesCommands,
      isRead: (call) => this.isRead(lease, call),
    });
  }

  /** Kills an agent that acted without approval, with no grace period, and reports the call to the gateway. */
  private stopUnapprovedAgent({ spec, agent }: Lease, call: AgentToolCall) {
    void agent.end();
    this.recording?.record.recordWrite();
    this.secrets?.finishSearchSync();
    const callLabel = sanitizeLine(
      this.service.scrubber,
      commandOf(call) ?? call.title ?? call.name ?? call.kind ?? '',
    );
    void this.link.say({ type: 'run.tripped', run: this.key.run, name: callLabel });
    this.end('cancelled', this.texts.tripped(spec.preset.name, callLabel));
  }

  /** Restarts the timer that ends a turn which the agent started by itself. */
  private resetSilenceTimer(lastActivity: keyof typeof SILENCE_TIMEOUT_MS) {
    if (!this.isAgentInitiated || this.hasEnded) return;
    clearTimeout(this.silenceTimer);
    const isCancelling = this.state === 'cancelling';
    if (!isCancelling && (this.requests.size || this.calls.runningCallTitle() !== undefined)) return;
    this.silenceTimer = setTimeout(
      () => this.finish('done'),
      SILENCE_TIMEOUT_MS[isCancelling ? 'spoke' : lastActivity],
    );
  }
}
