// Reads what was spent against the daily limits. The gateway and the dashboard share it, so that they agree.
import * as z from 'zod/v4';
import type { Sql } from './sql.ts';

/** The share of the daily cost limit at which the operator is warned. */
export const COST_WARNING_FRACTION = 0.8;

/** The setting that holds the day on which the cost limit paused all work. It is empty while work is not paused. */
export const PAUSED_DAY_SETTING = 'budgetPausedDay';

export const Cost = z.object({ amount: z.number(), currency: z.string() });
export type Cost = z.infer<typeof Cost>;

export interface CostAndLimit extends Cost {
  limit: number;
}

export interface ChatKey {
  channel: string;
  chat: string;
}

/**
 * Returns a day's cost in each currency, the largest first. `chats` limits the sums to those chats. Sums are rounded,
 * so that floating-point error cannot leave one just under the daily limit.
 */
export function costsOn(db: Sql, day: string, chats?: ChatKey[]) {
  const chatsJson = chats && JSON.stringify(chats);
  return db.select(Cost).all`SELECT round(total(amount), 6) AS amount, currency FROM spending
    WHERE day = ${day} AND (${chatsJson} IS NULL
      OR (channel, chat) IN (SELECT value ->> 'channel', value ->> 'chat' FROM json_each(${chatsJson})))
    GROUP BY currency ORDER BY 1 DESC`;
}

/** Returns a day's cost and limit in each currency. The currency that is nearest its limit comes first. */
export function costsAndLimitsOn(db: Sql, day: string, dailyCost: number): CostAndLimit[] {
  const raisedLimitOf = (currency: string) =>
    db.count`SELECT amount FROM raisedLimits WHERE day = ${day} AND currency = ${currency}`;
  return costsOn(db, day)
    .map((cost) => ({ ...cost, limit: Math.max(dailyCost, raisedLimitOf(cost.currency)) }))
    .sort((a, b) => b.amount / b.limit - a.amount / a.limit);
}

export const scheduleCountsOn = (db: Sql, day: string) =>
  db.from('scheduleCounts').get`WHERE day = ${day}` ?? { day, queued: 0, skipped: 0 };
