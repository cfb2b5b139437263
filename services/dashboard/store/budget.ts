// Reads costs and scheduled runs for the overview. Days follow the config's time zone, as the daily limits do.
import { dayAt, subtractDays } from '../../../shared/base/days.ts';
import type { Config } from '../../../shared/config/schema.ts';
import { costsAndLimitsOn, costsOn, scheduleCountsOn } from '../../../shared/schema/budget.ts';
import { CHART_DAYS } from './figures.ts';
import type { Store } from './open.ts';

export function todaysBudget({ db }: Store, { timeZone, limits }: Config, now: number) {
  const today = dayAt(now, timeZone);
  return { costs: costsAndLimitsOn(db, today, limits.dailyCost), scheduledRuns: scheduleCountsOn(db, today).queued };
}

/**
 * Returns the cost of each of the last CHART_DAYS days, oldest first. Currencies cannot be added up, so the chart uses
 * only one: the currency with the largest amount on the latest day that had a cost. `start` is the day's local
 * midnight, for the chart's labels.
 */
export function dailyCosts({ db }: Store, { timeZone }: Config, now: number) {
  const today = dayAt(now, timeZone);
  const days = Array.from({ length: CHART_DAYS }, (_, index) => subtractDays(today, CHART_DAYS - 1 - index));
  const costsByDay = days.map((day) => costsOn(db, day));
  const currency = costsByDay.findLast((costs) => costs.length)?.[0]?.currency;
  return days.map((day, index) => ({
    start: Date.parse(`${day}T00:00`),
    currency,
    cost: costsByDay[index]?.find((cost) => cost.currency === currency)?.amount ?? 0,
  }));
}
