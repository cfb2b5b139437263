// Gets an agent for a run. It asks for the sender's consent if the agent needs it, and falls back to the CLI route if
// ACP does not start.
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { OrderOf } from '../../../shared/wire/messages.ts';
import { toLongText } from '../../../shared/wire/values.ts';
import type { AgentPool, Lease } from '../agents/pool/pool.ts';
import { type AgentSpec, cliFallback, consentReasonFor } from '../agents/spec.ts';
import { NotStarted } from '../base/problem.ts';
import { describeLeftOutCode } from '../project/offer.ts';
import type { Run } from './run.ts';
import { runTexts } from './texts.ts';

type StartOrder = OrderOf<'start'>;

export class AgentAdmission {
  /** The ids of the sessions whose chat was already told about the fallback to the CLI route. */
  private readonly sessionsToldOfFallback = new Set<string>();

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    private readonly pool: AgentPool,
  ) {}

  /**
   * Leases an agent for the run. Resolves with undefined if the run ends first, for example because consent is refused.
   */
  async admit(run: Run, order: StartOrder, spec: AgentSpec): Promise<Lease | undefined> {
    const { consented, tripped } = order;
    const consentReason = consentReasonFor(spec) ?? (tripped ? { why: 'tripped' as const } : undefined);
    this.announceFallback(order, spec);
    if (consentReason && !consented && !(await run.requests.askConsent(spec.preset.name, consentReason)))
      run.end('cancelled');
    if (run.hasEnded) return undefined;
    try {
      const lease = await this.pool.lease(order, run.ended, spec);
      if (!spec.fallbackReason) this.sessionsToldOfFallback.delete(order.session);
      this.announceUnconfined(order, lease.spec);
      this.announceLeftOutCode(order, lease.spec);
      return { ...lease, consented: Boolean(consentReason) };
    } catch (error) {
      if (!(error instanceof NotStarted) || run.hasEnded) throw error;
      const fallbackSpec = cliFallback(this.service, spec, error.message);
      if (!fallbackSpec) throw error;
      return this.admit(run, { ...order, consented: consented || Boolean(consentReason) }, fallbackSpec);
    }
  }

  private announceUnconfined({ run, sandbox: wish }: StartOrder, spec: AgentSpec) {
    const problem = wish && !spec.sandbox && !spec.bypass && this.pool.sandboxes.problemOf(spec);
    if (!problem) return;
    const agentHasSandbox = Boolean(spec.preset.acp?.sandbox);
    void this.link.say({ type: 'run.unconfined', run, text: this.service.scrubber.scrub(problem), agentHasSandbox });
  }

  private announceLeftOutCode({ run, grantedCode }: StartOrder, spec: AgentSpec) {
    const leftOut = spec.route === 'acp' && describeLeftOutCode(this.service, { ...spec, grantedCode });
    if (!leftOut) return;
    const { markdown, ...fact } = leftOut;
    void this.link.say({ type: 'code.found', run, ...fact, text: toLongText(markdown) });
  }

  private announceFallback({ run, session }: StartOrder, { fallbackReason, preset }: AgentSpec) {
    if (!fallbackReason || this.sessionsToldOfFallback.has(session)) return;
    this.sessionsToldOfFallback.add(session);
    const reason = this.service.scrubber.scrub(fallbackReason);
    void this.link.say({
      type: 'run.fallback',
      run,
      text: runTexts[this.service.config.language].usedFallback(preset.name, reason),
    });
  }
}
