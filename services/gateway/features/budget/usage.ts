// /usage shows the session's context and cost, and the cost of recent days. Only an operator's direct chat is shown
// the cost of all chats. Any other direct chat is shown its person's, and a room its own.

import { money } from '../../../../shared/base/amounts.ts';
import { subtractDays } from '../../../../shared/base/days.ts';
import { lines, paragraphs } from '../../../../shared/markdown/write.ts';
import type { ChatKey } from '../../../../shared/schema/budget.ts';
import { agentOf, sessionInfoOf } from '../../core/conversations/agent.ts';
import type { Command } from '../../core/conversations/command.ts';
import type { Incoming } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import type { Session } from '../../core/conversations/store.ts';
import { discardUnusedThread } from '../../core/conversations/threads.ts';
import { ownChatsOf } from '../../core/people/access.ts';
import { sessionForCommand } from '../../core/runs/lookup.ts';
import type { Gateway } from '../../kernel/context.ts';
import { today } from '../../kernel/today.ts';
import { mayRaiseLimit, seesAllCosts } from './operators.ts';
import { offerToRaiseLimit } from './pause.ts';
import { costsOfDay, pausedDay, sessionCostsOf, todaysCosts, todaysScheduledRuns } from './store.ts';
import { budgetTexts } from './texts.ts';

const EARLIER_DAYS_SHOWN = 6;

const chatsWhoseCostCounts = (gw: Gateway, message: Incoming): ChatKey[] =>
  ownChatsOf(gw, message).map(({ channel, chat }) => ({ channel, chat: chat.id }));

function describeSessionUsage(gw: Gateway, message: Incoming) {
  const texts = budgetTexts[gw.language];
  const session = sessionForCommand(gw, message);
  if (!session) return '';
  const { usage } = sessionInfoOf(session);
  const [cost] = sessionCostsOf(gw, session.id, agentOf(gw, session));
  if (!usage && !cost) return '';
  return lines(texts.sessionHeading, usage && texts.context(usage), cost && texts.cost([cost]));
}

/** Returns a line of text for each recent day that had a cost. Without `chats`, the costs are those of all chats. */
function describeEarlierDays(gw: Gateway, chats?: ChatKey[]) {
  const texts = budgetTexts[gw.language];
  const days = Array.from({ length: EARLIER_DAYS_SHOWN }, (_, index) => subtractDays(today(gw), index + 1));
  const dayLines = days.flatMap((day) => {
    const costs = costsOfDay(gw, day, chats);
    return costs.length ? texts.costOfDay(day, costs) : [];
  });
  return dayLines.length > 0 && lines(texts.earlierDaysHeading, ...dayLines);
}

function describeCostOfAllChats(gw: Gateway) {
  const texts = budgetTexts[gw.language];
  const { dailyCost, dailyScheduledRuns } = gw.config.limits;
  const scheduledRuns = todaysScheduledRuns(gw);
  const todayText = lines(
    texts.allChatsHeading,
    texts.costAgainstLimit(todaysCosts(gw), dailyCost),
    scheduledRuns > 0 && texts.scheduledRuns(scheduledRuns, dailyScheduledRuns),
  );
  return paragraphs(todayText, describeEarlierDays(gw));
}

function describeOwnCost(gw: Gateway, chats: ChatKey[]) {
  const texts = budgetTexts[gw.language];
  const todayText = lines(
    chats.length > 1 ? texts.directChatsHeading : texts.thisChatHeading,
    texts.cost(costsOfDay(gw, today(gw), chats)),
    texts.sharedLimit(gw.config.limits.dailyCost),
  );
  return paragraphs(todayText, describeEarlierDays(gw, chats));
}

export const usageCommand: Command = {
  name: 'usage',
  about: {
    en: "Show today's cost, and how full the agent's context is",
    id: 'Lihat biaya hari ini, dan seberapa penuh konteks agen',
  },
  run(gw, message) {
    const usageText = paragraphs(
      describeSessionUsage(gw, message),
      seesAllCosts(gw, message) ? describeCostOfAllChats(gw) : describeOwnCost(gw, chatsWhoseCostCounts(gw, message)),
    );
    if (!pausedDay(gw)) return usageText;
    if (!mayRaiseLimit(gw, message)) return paragraphs(usageText, budgetTexts[gw.language].workPaused(false));
    const place = discardUnusedThread(gw, message);
    notify(gw, place, usageText);
    offerToRaiseLimit(gw, place, message.sender.id);
    return undefined;
  },
};

/** The budget's lines in /status: today's cost (in the overview only), and whether the cost limit has paused work. */
export function summarizeSpending(gw: Gateway, message: Incoming, session?: Session) {
  const texts = budgetTexts[gw.language];
  const costs = session
    ? []
    : costsOfDay(gw, today(gw), seesAllCosts(gw, message) ? undefined : chatsWhoseCostCounts(gw, message));
  return lines(
    costs.length > 0 && texts.spentToday(costs.map(money).join(' + ')),
    Boolean(pausedDay(gw)) && texts.workPaused(mayRaiseLimit(gw, message)),
  );
}
