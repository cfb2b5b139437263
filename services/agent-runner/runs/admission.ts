// Gets an agent for a run. It asks for the sender's consent if the agent needs it, and falls back to the CLI route if
// ACP does not start.
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { RunnerOrder } from '../../../shared/wire/runner.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { consentReasonFor } from '../agents/consent.ts';
import type { AgentPool, Lease } from '../agents/pool/pool.ts';
import { type AgentSpec, cliFallback } from '../agents/spec.ts';
import { NotStarted } from '../base/problem.ts';
import type { Run } from './run.ts';
import { runTexts } from './texts.ts';

type Start = Of<RunnerOrder, 'start'>;

export class Admission {
  /** The sessions that have been told that they are on the CLI route. */
  private readonly toldOfFallback = new Set<string>();

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    private readonly pool: AgentPool,
  ) {}

  /** Resolves with undefined if the run ended before it got an agent. */
  async admit(run: Run, order: Start, spec = this.pool.specFor(order)): Promise<Lease | undefined> {
    const { consented, tripped } = order;
    const consentReason = consentReasonFor(spec) ?? (tripped ? { why: 'tripped' as const } : undefined);
    this.announceFallback(order, spec);
    if (consentReason && !consented && !(await run.requests.askConsent(spec.preset.name, consentReason)))
      run.end('cancelled');
    if (run.hasEnded) return undefined;
    try {
      const lease = await this.pool.lease(order, run.ended, spec);
      if (!spec.fallbackReason) this.toldOfFallback.delete(order.session);
      if (consentReason) await run.expectWrites(spec.workspace);
      return { ...lease, consented: Boolean(consentReason) };
    } catch (error) {
      if (!(error instanceof NotStarted) || run.hasEnded) throw error;
      const next = cliFallback(this.service, spec, error.message);
      if (!next) throw error;
      return this.admit(run, { ...order, consented: consented || Boolean(consentReason) }, next);
    }
  }

  private announceFallback({ run, session }: Start, { fallbackReason, preset }: AgentSpec) {
    if (!fallbackReason || this.toldOfFallback.has(session)) return;
    this.toldOfFallback.add(session);
    const why = this.service.scrubber.scrub(fallbackReason);
    void this.link.say({
      type: 'run.fallback',
      run,
      text: runTexts[this.service.config.language].usedFallback(preset.name, why),
    });
  }
}
