// Gets a run its agent: on the first route that starts, and with the sender's consent if that route may not ask.
import type { Service } from '../../../shared/runtime/service.ts';
import type { Link } from '../../../shared/wire/link.ts';
import type { RunnerOrder } from '../../../shared/wire/runner.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { doubtAbout } from '../agents/consent.ts';
import type { AgentPool, Lease } from '../agents/pool/pool.ts';
import { fallBack, type Site } from '../agents/spec.ts';
import { NotStarted } from '../base/problem.ts';
import type { Run } from './run.ts';
import { runTexts } from './texts.ts';

type Start = Of<RunnerOrder, 'start'>;

export class Admission {
  /** The sessions that have been told that they are on the CLI route. */
  private readonly fallen = new Set<string>();

  constructor(
    private readonly service: Service,
    private readonly link: Link<'runner'>,
    private readonly pool: AgentPool,
  ) {}

  /** Nothing if the run ended first. */
  async admit(run: Run, order: Start, site = this.pool.siteFor(order)): Promise<Lease | undefined> {
    const { consented, tripped } = order;
    const doubt = doubtAbout(site) ?? (tripped ? { why: 'tripped' as const } : undefined);
    this.tellOfFall(order, site);
    if (doubt && !consented && !(await run.requests.consent(site.preset.name, doubt))) run.end('cancelled');
    if (run.isOver) return undefined;
    try {
      const lease = await this.pool.lease(order, run.ended, site);
      if (!site.fell) this.fallen.delete(order.session);
      if (doubt) await run.expectWrites(site.workspace);
      return { ...lease, consented: Boolean(doubt) };
    } catch (error) {
      const next = error instanceof NotStarted && !run.isOver && fallBack(this.service, site, error.message);
      if (!next) throw error;
      return this.admit(run, { ...order, consented: consented || Boolean(doubt) }, next);
    }
  }

  private tellOfFall({ run, session }: Start, { fell, preset }: Site) {
    if (!fell || this.fallen.has(session)) return;
    this.fallen.add(session);
    const why = this.service.scrubber.scrub(fell);
    void this.link.say({
      type: 'run.fallback',
      run,
      text: runTexts[this.service.config.language].usedFallback(preset.name, why),
    });
  }
}
