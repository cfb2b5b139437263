// One run, from its start to its end: its limits, its permission requests, its cancellation and its final report.

import { paragraphs } from '../../../shared/markdown/write.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { RunnerFact } from '../../../shared/wire/runner.ts';
import { isDiskFull, retryWhileDiskFull } from '../../../shared/wire/spool.ts';
import type { Of } from '../../../shared/wire/values.ts';
import type { AgentToolCall, Turn } from '../agents/agent.ts';
import type { Lease } from '../agents/pool/pool.ts';
import { assess, commandOf } from '../assess/index.ts';
import { describeError, Problem } from '../base/problem.ts';
import { sanitizeLine, sanitizeSessionInfo } from '../base/sanitize.ts';
import type { SecretWatch } from '../secrets/watch.ts';
import { sessionAttachmentsOf } from './attachments.ts';
import { isPlanning } from './cards/planning.ts';
import { describeRequest } from './cards/request.ts';
import { Countdown } from './countdown.ts';
import type { ChangeRecorder, Evidence } from './evidence.ts';
import { MAX_OUTPUT_MB, Output } from './output.ts';
import { Requests } from './requests.ts';
import { findRestriction } from './restrictions.ts';
import { SessionState } from './session-state.ts';
import { type RunTexts, runTexts } from './texts.ts';
import { ToolCalls } from './tool-calls.ts';
import { Tripwire } from './tripwire/tripwire.ts';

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
}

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
  private evidence?: Evidence;
  private secrets?: SecretWatch;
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
    private readonly onEnd: () => void,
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
      show: (progress) => link.signal({ type: 'progress', run: key.run, ...progress }),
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

  /** Resolves once the agent may be prompted. An agent that may write without asking waits for a snapshot. */
  async beforePrompt({ spec, consented }: Lease) {
    if (this.hasEnded || !consented) return;
    this.evidence = this.changes.watch(spec.workspace);
    await this.evidence.takeBaseline();
  }

  /** Attaches the run to its session. Returns the Turn that receives the agent's output and requests. */
  begin(
    lease: Lease,
    secrets: SecretWatch,
    sessionState: SessionState,
    { adopted: isAgentInitiated = false } = {},
  ): Turn {
    const { service, output, calls, requests } = this;
    const evidence = this.evidence ?? this.changes.watch(lease.spec.workspace);
    const tripwire = this.tripwireFor(lease, sessionState);
    this.lease = lease;
    this.evidence = evidence;
    this.secrets = secrets;
    this.sessionState = sessionState;
    this.isAgentInitiated = isAgentInitiated;
    this.state = 'running';
    output.secrets = secrets;
    if (isAgentInitiated) void lease.agent.gone.then((error) => this.fail(error));
    // In bypass mode the agent writes without asking, so snapshot the workspace now for the summary of changed files.
    if (lease.spec.bypass) setImmediate(evidence.takeBaseline);
    this.resetSilenceTimer('worked');

    return {
      text: (chunk, messageId) => {
        output.text(chunk, messageId);
        this.resetSilenceTimer('spoke');
      },
      thinking: () => this.resetSilenceTimer('worked'),
      warn: (problem) => {
        this.problemMessage ??= problem;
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
        if (isWriting) void evidence.takeBaseline();
        for (const image of images) output.image(image);
        output.activity(calls.runningCallTitle());
        this.resetSilenceTimer('worked');
        const unapprovedCall = tripwire?.check(call, update, hasJustEnded);
        if (unapprovedCall) this.stopUnapprovedAgent(lease, unapprovedCall);
      },
      permit: async (update, signal) => {
        const { call } = calls.update(update);
        tripwire?.recordPermissionRequest(call);
        await secrets.beforeCard();
        const request = await this.buildPermissionRequest(lease, call, signal);
        output.activity(calls.runningCallTitle());
        const isRead = request?.risk === 'read';
        const evidenceIfWriting = isRead ? undefined : evidence;
        const decision = request
          ? await requests.permit(request, signal, evidenceIfWriting?.takeBaselineSoon)
          : 'reject';
        if (decision === 'allow') await evidenceIfWriting?.takeBaseline();
        else calls.markRefused(call.toolCallId);
        this.resetSilenceTimer('worked');
        const finalDecision = this.state === 'running' && (request || !signal.aborted) ? decision : 'cancel';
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
    if (this.state === 'starting') this.end('cancelled', problem);
    if (this.state !== 'running') return;
    this.state = 'cancelling';
    this.problemMessage = problem;
    this.lease?.session.cancel();
    this.requests.close();
    this.resetSilenceTimer('spoke');
    this.cancelTimer = setTimeout(() => {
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
    this.end(outcome, describeError(this.service, error));
  }

  end(outcome: Outcome, problem?: string) {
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
    const problemText = problem ?? this.problemMessage;
    this.endReported = retryWhileDiskFull(() =>
      link.say({
        type: 'run.ended',
        run,
        outcome: wasCancelled ? 'cancelled' : outcome,
        problem: problemText && service.scrubber.scrub(problemText),
        ...this.output.finish(),
        tools: calls.scrubbedTitles(service.scrubber),
        info: lease && sanitizeSessionInfo(service.scrubber, lease.session.info(), this.sessionState.sanitizedLists),
      }),
    );
    this.onEnd();
    this.resolveEnded();
    void this.endReported.then(async () => {
      const evidence = await this.evidence?.summarize(calls.failedCommands());
      if (evidence) await link.say({ type: 'run.evidence', run, ...evidence });
    });
  }

  /**
   * Builds the permission request for a call. Resolves with undefined if a rule denies the call or it cannot be shown.
   * A long request is written to the spool, so this waits while the disk is full.
   */
  private async buildPermissionRequest(lease: Lease, call: AgentToolCall, signal: AbortSignal) {
    const { service } = this;
    const workspace = lease.spec.workspace.path;
    const isStillPending = () => this.state === 'running' && !signal.aborted;
    try {
      const restriction = findRestriction(call, lease.spec.restrictions, workspace);
      if (restriction?.effect === 'deny') {
        const callLabel = sanitizeLine(service.scrubber, commandOf(call) ?? call.title ?? call.name ?? '');
        this.problemMessage ??= this.texts.denied(callLabel, restriction.file);
        return undefined;
      }
      const isPlanDraft = isPlanning(lease.spec.preset, this.sessionState.planDrafts, call);
      const requestContext = {
        workspace,
        attachmentFolder: sessionAttachmentsOf(service, this.key),
        planning: isPlanDraft,
        restrictedBy: restriction?.file,
        spec: lease.spec,
        turnStartedAt: this.startedAt,
      };
      return await retryWhileDiskFull(() => {
        try {
          return isStillPending() ? describeRequest(service, call, requestContext) : undefined;
        } catch (error) {
          if (isDiskFull(error)) this.output.activity(this.texts.noRoom);
          throw error;
        }
      });
    } catch (error) {
      this.problemMessage ??= paragraphs(this.texts.notShown, describeError(service, error));
      return undefined;
    }
  }

  /** Creates the run's tripwire. Returns undefined if the agent is allowed to act without asking. */
  private tripwireFor({ spec, consented }: Lease, { askedCallIds }: SessionState) {
    if (spec.bypass || consented) return undefined;
    const { home, config } = this.service;
    const workspace = spec.workspace.path;
    return new Tripwire(askedCallIds, {
      workspace,
      confinesCommands: spec.route === 'acp' && spec.preset.acp.confinesCommands,
      isRead: (call) => assess(call, { workspace, language: config.language, home }).risk === 'read',
    });
  }

  /** Kills an agent that acted without approval, with no grace period, and reports the call to the gateway. */
  private stopUnapprovedAgent({ spec, agent }: Lease, call: AgentToolCall) {
    void agent.end();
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
    this.silenceTimer = setTimeout(() => this.end('done'), SILENCE_TIMEOUT_MS[isCancelling ? 'spoke' : lastActivity]);
  }
}
