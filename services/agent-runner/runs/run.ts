// One run, from its order to its end: its limits, its cancellation and its last facts.

import { paragraphs } from '../../../shared/markdown/write.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { RunnerFact } from '../../../shared/wire/runner.ts';
import { isDiskFull, retryWhileDiskFull } from '../../../shared/wire/spool.ts';
import type { Of } from '../../../shared/wire/values.ts';
import type { ToolCall, Turn } from '../agents/agent.ts';
import type { Lease } from '../agents/pool/pool.ts';
import { assess, commandOf } from '../assess/index.ts';
import { explain, Problem } from '../base/problem.ts';
import { tidyInfo, tidyLine } from '../base/sanitize.ts';
import type { SecretWatch } from '../secrets/watch.ts';
import type { Checkout } from '../workspaces/find.ts';
import { inboxOf } from './attachments.ts';
import { isPlanning } from './cards/planning.ts';
import { describeRequest } from './cards/request.ts';
import { Countdown } from './countdown.ts';
import { Evidence } from './evidence.ts';
import { MAX_OUTPUT_MB, Output } from './output.ts';
import { Requests } from './requests.ts';
import { restrictionOn } from './restrictions.ts';
import { SessionState } from './session-state.ts';
import { type RunTexts, runTexts } from './texts.ts';
import { ToolCalls } from './tool-calls.ts';
import { Tripwire } from './tripwire/tripwire.ts';

const CANCEL_GRACE_MS = 5000;
/** No message ends a turn that the agent began by itself, so silence does: a short one if its last act was to speak. */
const QUIET_MS = { spoke: 2000, worked: 20_000 };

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
  reported?: Promise<unknown>;
  private state: 'starting' | 'running' | 'cancelling' | 'ended' = 'starting';
  private readonly texts: RunTexts;
  private readonly output: Output;
  private readonly calls = new ToolCalls();
  private readonly timeLimit: Countdown;
  private announceEnd = () => {};
  private lease?: Lease;
  private evidence?: Evidence;
  private secrets?: SecretWatch;
  private sessionState = new SessionState();
  private adopted = false;
  private problem?: string;
  private quiet?: NodeJS.Timeout;
  private grace?: NodeJS.Timeout;

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    readonly key: RunKey,
    private readonly onEnd: () => void,
  ) {
    const { language, limits } = service.config;
    this.texts = runTexts[language];
    this.ended = new Promise((resolve) => {
      this.announceEnd = resolve;
    });
    this.timeLimit = new Countdown(limits.runMinutes * 60_000, () =>
      this.cancel(this.texts.tooLong(limits.runMinutes)),
    );
    this.output = new Output(service, {
      show: (progress) => link.signal({ type: 'progress', run: key.run, ...progress }),
      onFull: () => this.cancel(this.texts.tooMuch(MAX_OUTPUT_MB)),
    });
    this.requests = new Requests(service, link, key.run, (waiting) => {
      this.timeLimit.pause(waiting);
      this.stir('worked');
    });
  }

  get isOver() {
    return this.state === 'ended';
  }

  /** No request will say when the first write is near, so the state before it is taken now. */
  async expectWrites(workspace: Checkout) {
    if (this.isOver) return;
    this.evidence = new Evidence(this.service.home, workspace);
    await this.evidence.watch();
  }

  /** Ties the run to its session, and returns where that session's work goes. */
  begin(lease: Lease, secrets: SecretWatch, sessionState: SessionState, { adopted = false } = {}): Turn {
    const { service, output, calls, requests } = this;
    const evidence = this.evidence ?? new Evidence(service.home, lease.site.workspace);
    const tripwire = this.tripwireFor(lease, sessionState);
    Object.assign(this, { lease, evidence, secrets, sessionState, adopted, state: 'running' });
    output.secrets = secrets;
    if (adopted) void lease.agent.gone.then((error) => this.fail(error));
    // No request will say when the first write is near.
    if (lease.site.bypass) setImmediate(evidence.watch);
    this.stir('worked');

    return {
      text: (chunk, message) => {
        output.text(chunk, message);
        this.stir('spoke');
      },
      thinking: () => this.stir('worked'),
      warn: (problem) => {
        this.problem ??= problem;
      },
      image: output.image,
      todos: output.todos,
      toolCall: (update) => {
        const { call, isNew, isWriting, hasEnded, images } = calls.update(update);
        if (isNew) output.endMessage();
        if (hasEnded) secrets.afterCall(call);
        if (isWriting) void evidence.watch();
        for (const image of images) output.image(image);
        output.activity(calls.activity());
        this.stir('worked');
        const unapproved = tripwire?.check(call, update, hasEnded);
        if (unapproved) this.trip(lease, unapproved);
      },
      permit: async (update, signal) => {
        const { call } = calls.update(update);
        tripwire?.ask(call);
        await secrets.beforeCard();
        const request = await this.describe(lease, call, signal);
        output.activity(calls.activity());
        const isRead = request?.risk === 'read';
        const watched = isRead ? undefined : evidence;
        const decision = request ? await requests.permit(request, signal, watched?.watchSoon) : 'reject';
        if (decision === 'allow') await watched?.watch();
        else calls.refused(call.toolCallId);
        this.stir('worked');
        const answer = this.state === 'running' && (request || !signal.aborted) ? decision : 'cancel';
        tripwire?.decide(call, { isAllowed: answer === 'allow', isRead });
        return answer;
      },
      ask: async (questions, signal) => {
        await secrets.beforeCard();
        return requests.ask(questions, signal);
      },
    };
  }

  /** A run that has not reached its agent yet never will. An agent that does not stop in time is ended. */
  cancel(problem?: string) {
    if (this.state === 'starting') this.end('cancelled', problem);
    if (this.state !== 'running') return;
    this.state = 'cancelling';
    this.problem = problem;
    this.lease?.session.cancel();
    this.requests.close();
    this.stir('spoke');
    this.grace = setTimeout(() => {
      void this.lease?.agent.end();
      this.end('cancelled', problem ?? this.texts.forced);
    }, CANCEL_GRACE_MS);
  }

  async steer(text: string) {
    return this.state === 'running' && (await this.lease?.session.steer(text, this.requests.size > 0));
  }

  fail(error: unknown) {
    if (this.state === 'cancelling') this.end('cancelled');
    if (this.isOver) return;
    // An agent that died before the prompt reached it has interrupted nothing.
    const outcome = error instanceof Problem && this.state === 'running' ? error.outcome : 'failed';
    this.end(outcome, explain(this.service, error));
  }

  end(outcome: Outcome, problem?: string) {
    if (this.isOver) return;
    const { service, link, calls, lease } = this;
    const { run } = this.key;
    const cancelled = this.state === 'cancelling' && outcome !== 'interrupted';
    this.state = 'ended';
    this.requests.close();
    this.timeLimit.pause(true);
    clearTimeout(this.quiet);
    clearTimeout(this.grace);
    this.secrets?.catchUp();
    const why = problem ?? this.problem;
    this.reported = retryWhileDiskFull(() =>
      link.say({
        type: 'run.ended',
        run,
        outcome: cancelled ? 'cancelled' : outcome,
        problem: why && service.scrubber.scrub(why),
        ...this.output.finish(),
        tools: calls.titles(service.scrubber),
        info: lease && tidyInfo(service.scrubber, lease.session.info(), this.sessionState.sanitizedLists),
      }),
    );
    this.onEnd();
    this.announceEnd();
    void this.reported.then(async () => {
      const evidence = await this.evidence?.gather(calls.failedCommands());
      if (evidence) await link.say({ type: 'run.evidence', run, ...evidence });
    });
  }

  /** A long request goes through the spool, so it waits while the disk is full. Nothing if it is denied or cannot be shown. */
  private async describe(lease: Lease, call: ToolCall, signal: AbortSignal) {
    const { service } = this;
    const workspace = lease.site.workspace.path;
    const isWanted = () => this.state === 'running' && !signal.aborted;
    try {
      const restriction = restrictionOn(call, lease.site.restrictions, workspace);
      if (restriction?.effect === 'deny') {
        const name = tidyLine(service.scrubber, commandOf(call) ?? call.title ?? call.name ?? '');
        this.problem ??= this.texts.denied(name, restriction.file);
        return undefined;
      }
      const planning = isPlanning(lease.site.preset, this.sessionState.planDrafts, call);
      const place = { workspace, inbox: inboxOf(service, this.key), planning, restrictedBy: restriction?.file };
      return await retryWhileDiskFull(() => {
        try {
          return isWanted() ? describeRequest(service, call, place) : undefined;
        } catch (error) {
          if (isDiskFull(error)) this.output.activity(this.texts.noRoom);
          throw error;
        }
      });
    } catch (error) {
      this.problem ??= paragraphs(this.texts.notShown, explain(service, error));
      return undefined;
    }
  }

  /** None where the agent may act without asking. */
  private tripwireFor({ site, consented }: Lease, { askedCallIds }: SessionState) {
    if (site.bypass || consented) return undefined;
    const { home, config } = this.service;
    const workspace = site.workspace.path;
    return new Tripwire(askedCallIds, {
      workspace,
      confinesCommands: site.route === 'acp' && site.preset.acp.confinesCommands,
      isRead: (call) => assess(call, { workspace, language: config.language, home }).risk === 'read',
    });
  }

  /** An agent that has stopped asking gets no time to finish. */
  private trip({ site, agent }: Lease, call: ToolCall) {
    void agent.end();
    this.secrets?.catchUp();
    const name = tidyLine(this.service.scrubber, commandOf(call) ?? call.title ?? call.name ?? call.kind ?? '');
    void this.link.say({ type: 'run.tripped', run: this.key.run, name });
    this.end('cancelled', this.texts.tripped(site.preset.name, name));
  }

  /** Starts an adopted run's wait for silence over. */
  private stir(lastAct: keyof typeof QUIET_MS) {
    if (!this.adopted || this.isOver) return;
    clearTimeout(this.quiet);
    const stopping = this.state === 'cancelling';
    if (!stopping && (this.requests.size || this.calls.activity() !== undefined)) return;
    this.quiet = setTimeout(() => this.end('done'), QUIET_MS[stopping ? 'spoke' : lastAct]);
  }
}
