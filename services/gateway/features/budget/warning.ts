import { COST_WARNING_FRACTION } from '../../../../shared/schema/budget.ts';
import { notify, send } from '../../core/conversations/messages.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { subjectOf } from '../../core/runs/lookup.ts';
import type { Run } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { readSetting, writeSetting } from '../../kernel/store/store.ts';
import { today } from '../../kernel/today.ts';
import { operatorChatsFor, seesAllCosts } from './operators.ts';
import { todaysCosts } from './store.ts';
import { budgetTexts } from './texts.ts';

const WARNED_DAY_SETTING = 'budgetWarnedDay';

/** Warns once a day that the cost is near its limit. Only operators' direct chats are shown the amounts. */
export function warnIfNearLimit(gw: Gateway, run: Run) {
  const texts = budgetTexts[gw.language];
  const [cost] = todaysCosts(gw);
  if (!cost || cost.amount < COST_WARNING_FRACTION * cost.limit || readSetting(gw, WARNED_DAY_SETTING) === today(gw))
    return;
  writeSetting(gw, WARNED_DAY_SETTING, today(gw));
  // If the cost is already at the limit, skip the warning: the message that work is paused replaces it.
  if (cost.amount >= cost.limit) return;
  audit(gw, 'budget.warned', subjectOf(run), cost);
  const place = placeFor(gw, run);
  const warning = { kind: 'answer', text: texts.nearLimit(cost) } as const;
  for (const operatorChat of operatorChatsFor(gw, place.channel)) {
    const isRunsChat = operatorChat.channel === place.channel && operatorChat.chat.id === place.chat.id;
    send(gw, isRunsChat ? place : operatorChat, warning);
  }
  if (!seesAllCosts(gw, place)) notify(gw, place, texts.nearSharedLimit);
}
