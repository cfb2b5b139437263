// Reads an agent's own notifications by its preset's rules: its background jobs, its retries and its usage warnings.
import { formatMoment } from '../../../../shared/base/days.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import type { SessionListener } from '../agent.ts';
import { matchesRule, valuesAt } from '../json-rules.ts';
import type { AcpSpec } from '../spec.ts';
import { acpTexts } from './texts.ts';

export function createReportReader({ config }: Service, { preset }: AcpSpec) {
  const { jobs, retry, nearLimit, atLimit } = preset.acp.reports ?? {};
  /** The reset times of the limits that the chat was warned about. The agent repeats its warning with each request. */
  const warnedResetTimes = new Set<number | undefined>();
  let limitResetsAt: number | undefined;

  function read(report: unknown, listener?: SessionListener) {
    const numberAt = (path: string) => valuesAt(report, path).find((value) => typeof value === 'number');
    const turn = listener?.current();
    if (jobs && matchesRule(report, jobs)) listener?.onJobs(valuesAt(report, jobs.titles).map(String));
    if (retry && matchesRule(report, retry)) turn?.retrying(numberAt(retry.attempt) ?? 1, numberAt(retry.status));
    if (atLimit && matchesRule(report, atLimit)) limitResetsAt = (numberAt(atLimit.resetsAt) ?? 0) * 1000 || undefined;
    if (!turn || !nearLimit || !matchesRule(report, nearLimit)) return;
    const resetSeconds = numberAt(nearLimit.resetsAt);
    if (warnedResetTimes.has(resetSeconds)) return;
    warnedResetTimes.add(resetSeconds);
    const resetTime = resetSeconds ? formatMoment(resetSeconds * 1000, config.language, config.timeZone) : undefined;
    turn.notice(acpTexts[config.language].nearLimit(preset.name, numberAt(nearLimit.used), resetTime));
  }

  return { read, limitResetsAt: () => limitResetsAt };
}
