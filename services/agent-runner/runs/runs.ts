// Keeps the open runs, and takes each new one from its order to its prompt.

import { newId, sha256 } from '../../../shared/base/ids.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { OrderOf } from '../../../shared/wire/messages.ts';
import type { Session } from '../agents/agent.ts';
import type { AgentPool, Lease } from '../agents/pool/pool.ts';
import { type AgentSpec, hasOneSessionPerProcess } from '../agents/spec.ts';
import { agentTexts } from '../agents/texts.ts';
import { sanitizeLine } from '../base/sanitize.ts';
import { keepAwake } from '../process/awake.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { SecretWatch } from '../secrets/watch.ts';
import { AgentAdmission } from './admission.ts';
import { prepareAttachments } from './attachments.ts';
import type { ChangeRecorder } from './evidence.ts';
import { Run, type RunKey } from './run.ts';
import { SessionState } from './session-state.ts';
import { runTexts } from './texts.ts';

type StartOrder = OrderOf<'start'>;

const SLOW_START_MS = 500;
const MAX_REPORTED_JOBS = 20;

export class Runs {
  private readonly openRuns = new Map<string, Run>();
  private readonly sessionStates = new WeakMap<Session, SessionState>();
  /** The runs that share the workspace's busy agent, instead of waiting for the earlier runs to end. */
  private readonly sharingRuns = new WeakSet<Run>();
  private allowSleep?: () => void;
  private isStopping = false;
  private readonly admission: AgentAdmission;

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    private readonly pool: AgentPool,
    private readonly secrets: Secrets,
    private readonly changes: ChangeRecorder,
  ) {
    this.admission = new AgentAdmission(service, link, pool);
  }

  get = (id: string) => this.openRuns.get(id);

  /** Finds the run that is waiting on the request with this id, and returns that run's `Requests`. */
  findRequestsContaining = (requestId: string) =>
    [...this.openRuns.values()].find((run) => run.requests.has(requestId))?.requests;

  start(order: StartOrder) {
    if (this.openRuns.has(order.run)) return;
    // The gateway may not know of all the workspace's runs yet, because an agent can start a run by itself.
    const earlierRuns = this.runsIn(order.workspace);
    const run = this.createRun(order);
    this.execute(run, order, earlierRuns).catch((error) => run.fail(error));
  }

  /**
   * Ends all runs in the workspace as cancelled, with no grace period. Call this before ending the workspace's agent.
   */
  cancelIn(workspace: string) {
    for (const run of this.runsIn(workspace)) run.end('cancelled');
  }

  /** Like `cancelIn`, for every workspace. */
  cancelAll() {
    for (const run of [...this.openRuns.values()]) run.end('cancelled');
  }

  /** Ends every run as interrupted. Resolves once the gateway has recorded them all. */
  interruptAll() {
    this.isStopping = true;
    const runs = [...this.openRuns.values()];
    for (const run of runs) run.end('interrupted', agentTexts[this.service.config.language].stopping);
    return Promise.all(runs.map((run) => run.endReported));
  }

  runsIn = (workspace: string) => [...this.openRuns.values()].filter((run) => run.key.workspace === workspace);

  private createRun(key: RunKey) {
    const run = new Run(this.service, this.link, this.changes, key, {
      isAlone: () => this.runsIn(key.workspace).length === 1,
      onEnd: () => {
        this.openRuns.delete(key.run);
        if (!this.openRuns.size) this.allowSleep?.();
      },
    });
    if (!this.openRuns.size) this.allowSleep = keepAwake();
    this.openRuns.set(key.run, run);
    return run;
  }

  private async execute(run: Run, order: StartOrder, earlierRuns: Run[]) {
    const sharedSpec = earlierRuns.length || order.readOnly ? this.specToShare(order, earlierRuns) : undefined;
    if (sharedSpec) this.sharingRuns.add(run);
    else if (earlierRuns.length) run.showWait();
    await Promise.all(sharedSpec ? [] : earlierRuns.map(({ ended }) => ended));
    if (run.hasEnded) return;
    let spec = sharedSpec ?? this.pool.specFor(order);
    if (this.pool.wouldEndJobs(order, spec)) {
      await this.askToEndJobs(run);
      if (run.hasEnded) return;
      // The agent's settings may have changed while the card was open.
      spec = this.pool.specFor(order);
    }
    const lease = await this.leaseAgent(run, order, spec);
    if (!lease) return;
    const { session } = lease;
    await session.configure(order);
    const { images, note } = await prepareAttachments(
      this.service,
      this.link.blobs,
      order,
      order.files ?? [],
      session.takesImages,
    );
    await run.beforePrompt(lease);
    if (run.hasEnded) return;

    const secrets = this.secrets.watch(lease.spec.workspace);
    secrets.beforeTurn({ resumed: order.agentSession !== undefined });
    this.routeSessionOutput(run, lease, secrets);
    const turnResult = session.prompt([order.prompt, note].filter(Boolean), images);
    if (session.id && session.id !== order.agentSession)
      session.listener?.onSessionId(session.id, order.agentSession !== undefined);
    const { cancelled, problem } = await turnResult;
    if (problem) await run.finish('failed', problem);
    else await run.finish(cancelled ? 'cancelled' : 'done');
  }

  /**
   * Returns the spec of the workspace's busy agent if the new run may use it beside the earlier runs. At most one of
   * the runs may write, and the agent must ask before it acts.
   */
  private specToShare(order: StartOrder, earlierRuns: Run[]) {
    const spec = this.pool.specIfBusy(order.workspace);
    const canOverlap = earlierRuns.every(
      ({ key }) => (order.readOnly || key.readOnly) && key.session !== order.session,
    );
    if (!canOverlap || spec?.route !== 'acp' || spec.bypass || spec.consentReason || hasOneSessionPerProcess(spec))
      return undefined;
    // A run that writes needs exactly the sandbox and settings that it asked for. A read-only run needs only the same
    // preset.
    const isSuitable = order.readOnly ? spec.preset.id === order.agent : this.pool.specFor(order) === spec;
    return isSuitable ? spec : undefined;
  }

  /**
   * Asks whether the agent may restart although that ends its background jobs, and ends the run if not. The card names
   * no job, since it may be another chat's. It is `dangerous` and has no scope, so that no grant can allow it.
   */
  private async askToEndJobs(run: Run) {
    const texts = runTexts[this.service.config.language];
    const { restartAgent: title, restartEndsJobs: reason } = texts;
    const request = { call: 'restart', digest: sha256(reason), title, body: { text: title }, reason };
    const decision = run.key.readOnly
      ? 'reject'
      : await run.requests.permit({ ...request, form: 'other', risk: 'dangerous' }, new AbortController().signal);
    if (decision !== 'allow') return run.end('cancelled', decision === 'reject' ? texts.keptJobs : undefined);
    const runsOnOldAgent = this.runsIn(run.key.workspace).filter((other) => this.sharingRuns.has(other));
    await Promise.all(runsOnOldAgent.map(({ ended }) => ended));
  }

  /** Gets the run's agent. If that agent is slow to start, the wait is used to prepare the turn's checkpoint. */
  private leaseAgent(run: Run, order: StartOrder, spec: AgentSpec) {
    const warmUpTimer = setTimeout(this.changes.warm, SLOW_START_MS, spec.workspace);
    return this.admission.admit(run, order, spec).finally(() => clearTimeout(warmUpTimer));
  }

  /**
   * Routes the session's output to the run. If the agent goes on working after the run ends, that work becomes a new
   * run.
   */
  private routeSessionOutput(firstRun: Run, lease: Lease, secrets: SecretWatch) {
    const { session, workspace } = firstRun.key;
    const sessionState = this.sessionStates.get(lease.session) ?? new SessionState();
    this.sessionStates.set(lease.session, sessionState);
    let run = firstRun;
    let turn = run.begin(lease, secrets, sessionState);
    lease.session.listener = {
      current: () => (run.hasEnded ? undefined : turn),
      onSessionId: (agentSession, wasPreviousIdLost) => {
        lease.markIdReported();
        void this.link.say({ type: 'session.opened', session, agentSession, lost: wasPreviousIdLost });
      },
      onJobs: (allTitles) => {
        const titles = allTitles.slice(0, MAX_REPORTED_JOBS).map((title) => sanitizeLine(this.service.scrubber, title));
        const reportLoss = () => {
          void this.link.say({ type: 'jobs', session, titles: [], lost: true });
        };
        lease.keepForJobs(titles.length ? reportLoss : undefined);
        void this.link.say({ type: 'jobs', session, titles });
      },
      currentOrNew: () => {
        if (!run.hasEnded) return turn;
        if (this.isStopping) return undefined;
        run = this.createRun({ run: newId(), session, workspace });
        void this.link.say({ type: 'run.adopted', run: run.key.run, session });
        lease.hold(run.ended);
        secrets.afterAnyAccess();
        turn = run.begin(lease, secrets, sessionState, { adopted: true });
        return turn;
      },
    };
  }
}
