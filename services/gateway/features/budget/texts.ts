import { money } from '../../../../shared/base/amounts.ts';
import { catalogue } from '../../../../shared/base/catalogue.ts';
import type { Cost, CostAndLimit } from '../../../../shared/schema/budget.ts';

interface ContextUsage {
  used: number;
  size: number;
}

const MAX_CURRENCIES_SHOWN = 3;

const percentUsed = ({ used, size }: ContextUsage) => (size > 0 ? Math.round((100 * used) / size) : 0);

/** Formats a count with a thousands separator: 12000 becomes "12,000". */
const formatCount = (count: number, separator: string) =>
  String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, separator);

const formatDay = (day: string, locale: string) =>
  new Date(day).toLocaleDateString(locale, { timeZone: 'UTC', weekday: 'short', day: 'numeric', month: 'short' });

const listCosts = <Item extends Cost>(costs: Item[], format: (cost: Item) => string = money) =>
  costs.slice(0, MAX_CURRENCIES_SHOWN).map(format).join(', ');

const formatLimit = ({ limit, currency }: CostAndLimit) => money({ amount: limit, currency });
const formatCostOfLimit = (cost: CostAndLimit) => `${money(cost)} of ${formatLimit(cost)}`;
const formatCostOfLimitInIndonesian = (cost: CostAndLimit) => `${money(cost)} dari ${formatLimit(cost)}`;

export const budgetTexts = catalogue(
  {
    nearLimit: (cost: CostAndLimit) =>
      `⚠️ Today's cost is ${formatCostOfLimit(cost)}. At that limit, all work pauses until you allow more.`,
    nearSharedLimit:
      "⚠️ Today's cost is near the daily limit. At the limit, work pauses until the operator allows more.",
    limitReached: (cost?: CostAndLimit) => `**Daily cost limit reached**${cost ? `: ${formatCostOfLimit(cost)}` : ''}`,
    allowOrWait: (allowance: Cost) =>
      `All work is paused, and no task is lost. Allow another ${money(allowance)} for today, or wait for midnight.`,
    allowButton: (allowance: Cost) => `Allow ${money(allowance)} more`,
    allowed: (allowance: Cost) => `✅ Another ${money(allowance)} is allowed for today.`,
    resumed: '▶️ Work is no longer paused.',
    workPaused: (isForOperator: boolean) =>
      `⏸ The daily cost limit is reached. Tasks wait until midnight, or until ${isForOperator ? 'you allow' : 'the operator allows'} more with \`/usage\`.`,
    turnPaused: (isForOperator: boolean) =>
      `⏸ The daily cost limit paused this task. It continues when ${isForOperator ? 'you allow' : 'the operator allows'} more with \`/usage\`. \`/stop\` drops it.`,
    pausedOnEarlierDay: '⏸ The daily cost limit paused this task. A new day has begun, so you can continue it.',
    sessionHeading: '**This session**',
    spentToday: (amount: string) => `💰 Spent today: ${amount}`,
    allChatsHeading: '**Today, in all chats**',
    thisChatHeading: '**Today, in this chat**',
    directChatsHeading: '**Today, in your direct chats**',
    earlierDaysHeading: '**Earlier days**',
    context: (usage: ContextUsage) =>
      `Context: ${formatCount(usage.used, ',')} of ${formatCount(usage.size, ',')} tokens (${percentUsed(usage)}%)`,
    cost: (costs: Cost[]) => `Cost: ${listCosts(costs) || 'none reported'}`,
    costAgainstLimit: (costs: CostAndLimit[], dailyCost: number) =>
      costs.length
        ? `Cost: ${listCosts(costs, formatCostOfLimit)}`
        : `No agent has reported a cost today. The daily limit is ${dailyCost}, in whichever currency an agent reports.`,
    sharedLimit: (dailyCost: number) =>
      `All chats share a daily limit of ${dailyCost}, in whichever currency an agent reports.`,
    scheduledRuns: (count: number, limit: number) => `Scheduled runs: ${count} of ${limit}`,
    costOfDay: (day: string, costs: Cost[]) => `${formatDay(day, 'en-GB')}: ${listCosts(costs)}`,
  },
  {
    nearLimit: (cost) =>
      `⚠️ Biaya hari ini ${formatCostOfLimitInIndonesian(cost)}. Pada batas itu, semua pekerjaan dijeda sampai Anda mengizinkan tambahan.`,
    nearSharedLimit:
      '⚠️ Biaya hari ini mendekati batas harian. Pada batas itu, pekerjaan dijeda sampai operator mengizinkan tambahan.',
    limitReached: (cost) => `**Batas biaya harian tercapai**${cost ? `: ${formatCostOfLimitInIndonesian(cost)}` : ''}`,
    allowOrWait: (allowance) =>
      `Semua pekerjaan dijeda, dan tidak ada tugas yang hilang. Izinkan ${money(allowance)} lagi untuk hari ini, atau tunggu tengah malam.`,
    allowButton: (allowance) => `Izinkan ${money(allowance)} lagi`,
    allowed: (allowance) => `✅ Tambahan ${money(allowance)} diizinkan untuk hari ini.`,
    resumed: '▶️ Pekerjaan tidak lagi dijeda.',
    workPaused: (isForOperator) =>
      `⏸ Batas biaya harian tercapai. Tugas menunggu sampai tengah malam, atau sampai ${isForOperator ? 'Anda' : 'operator'} mengizinkan tambahan lewat \`/usage\`.`,
    turnPaused: (isForOperator) =>
      `⏸ Tugas ini dijeda oleh batas biaya harian, dan berlanjut setelah ${isForOperator ? 'Anda' : 'operator'} mengizinkan tambahan lewat \`/usage\`. \`/stop\` membatalkannya.`,
    pausedOnEarlierDay:
      '⏸ Tugas ini dijeda oleh batas biaya harian. Hari sudah berganti, jadi Anda bisa melanjutkannya.',
    sessionHeading: '**Sesi ini**',
    spentToday: (amount) => `💰 Terpakai hari ini: ${amount}`,
    allChatsHeading: '**Hari ini, di semua chat**',
    thisChatHeading: '**Hari ini, di chat ini**',
    directChatsHeading: '**Hari ini, di chat pribadi Anda**',
    earlierDaysHeading: '**Hari-hari sebelumnya**',
    context: (usage) =>
      `Konteks: ${formatCount(usage.used, '.')} dari ${formatCount(usage.size, '.')} token (${percentUsed(usage)}%)`,
    cost: (costs) => `Biaya: ${listCosts(costs) || 'belum dilaporkan'}`,
    costAgainstLimit: (costs, dailyCost) =>
      costs.length
        ? `Biaya: ${listCosts(costs, formatCostOfLimitInIndonesian)}`
        : `Belum ada agen yang melaporkan biaya hari ini. Batas hariannya ${dailyCost}, dalam mata uang yang dilaporkan agen.`,
    sharedLimit: (dailyCost) =>
      `Semua chat berbagi batas harian sebesar ${dailyCost}, dalam mata uang yang dilaporkan agen.`,
    scheduledRuns: (count, limit) => `Tugas terjadwal: ${count} dari ${limit}`,
    costOfDay: (day, costs) => `${formatDay(day, 'id')}: ${listCosts(costs)}`,
  },
);
