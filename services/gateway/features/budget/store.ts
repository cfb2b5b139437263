// Reads and writes three tables: `spending` is the ledger, `sessionCosts` has the totals that agents last reported, and
// `raisedLimits` has what the operator allowed on top of the config.

import { dayAt } from '../../../../shared/base/days.ts';
import type { ChatKey, Cost } from '../../../../shared/schema/budget.ts';
import { costsAndLimitsOn, costsOn, PAUSED_DAY_SETTING, scheduleCountsOn } from '../../../../shared/schema/budget.ts';
import type { NewRow } from '../../../../shared/schema/rows.ts';
import type { Session } from '../../core/conversations/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { readSetting, writeSetting } from '../../kernel/store/store.ts';
import { HISTORY_MS } from '../../kernel/time.ts';
import { today } from '../../kernel/today.ts';

/** The day on which the cost limit paused all work. Empty while work is not paused. */
export const pausedDay = (gw: Gateway) => readSetting(gw, PAUSED_DAY_SETTING) ?? '';

export function setPausedDay(gw: Gateway, day: string) {
  writeSetting(gw, PAUSED_DAY_SETTING, day);
}

export const sessionCostsOf = (gw: Gateway, session: string, agent: string) =>
  sqlOf(gw).from('sessionCosts').all`WHERE session = ${session} AND agent = ${agent} ORDER BY amount DESC`;

export function saveSessionCost(gw: Gateway, row: NewRow<'sessionCosts'>) {
  sqlOf(gw).insert('sessionCosts', row, 'REPLACE');
}

export function addSpending(gw: Gateway, { channel, chat }: Session, { amount, currency }: Cost) {
  sqlOf(gw).run`INSERT INTO spending (day, channel, chat, currency, amount)
    VALUES (${today(gw)}, ${channel}, ${chat}, ${currency}, ${amount})
    ON CONFLICT DO UPDATE SET amount = amount + excluded.amount`;
}

/** A day's cost in these chats, or in all chats. */
export const costsOfDay = (gw: Gateway, day: string, chats?: ChatKey[]) => costsOn(sqlOf(gw), day, chats);

export const todaysCosts = (gw: Gateway) => costsAndLimitsOn(sqlOf(gw), today(gw), gw.config.limits.dailyCost);

export const todaysScheduledRuns = (gw: Gateway) => scheduleCountsOn(sqlOf(gw), today(gw)).queued;

export function saveRaisedLimit(gw: Gateway, limit: Cost) {
  sqlOf(gw).insert('raisedLimits', { day: today(gw), ...limit }, 'REPLACE');
}

export function moveSpending(gw: Gateway, channel: string, from: string, to: string) {
  sqlOf(gw).run`UPDATE OR IGNORE spending SET chat = ${to} WHERE channel = ${channel} AND chat = ${from}`;
}

export function pruneLedger(gw: Gateway) {
  const oldestKeptDay = dayAt(Date.now() - HISTORY_MS, gw.config.timeZone);
  sqlOf(gw).run`DELETE FROM spending WHERE day < ${oldestKeptDay}`;
  sqlOf(gw).run`DELETE FROM raisedLimits WHERE day < ${oldestKeptDay}`;
}
