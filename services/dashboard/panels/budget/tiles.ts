// The overview's tiles for today's cost and scheduled runs, each against its daily limit.
import { COST_WARNING_FRACTION } from '../../../../shared/schema/budget.ts';
import { todaysBudget } from '../../store/budget.ts';
import type { Page } from '../../view/page.ts';
import { drawTextWithCode } from '../../view/parts.ts';
import { drawTile } from '../../view/tile.ts';
import { budgetTexts } from './texts.ts';

interface LimitTileOptions {
  label: string;
  used: number;
  limit: number;
  format(value: number): string;
  /** The text that says what happens once the limit is reached. */
  consequence: string;
}

function drawLimitTile({ config }: Page, { label, used, limit, format, consequence }: LimitTileOptions) {
  const limitText = budgetTexts[config.language].limit(format(limit));
  if (used >= limit) return drawTile(label, format(used), drawTextWithCode(`${limitText}. ${consequence}`), 'bad');
  return drawTile(label, format(used), limitText, used >= COST_WARNING_FRACTION * limit && 'warn');
}

export function drawBudgetTiles(page: Page) {
  const { config, format, now } = page;
  const texts = budgetTexts[config.language];
  const { costs, scheduledRuns } = todaysBudget(page, config, now);
  const [cost] = costs;
  return [
    drawLimitTile(page, {
      label: texts.costToday,
      used: cost?.amount ?? 0,
      limit: cost?.limit ?? config.limits.dailyCost,
      format: (amount) => (cost ? format.money(amount, cost.currency) : format.number(amount)),
      consequence: texts.workPaused,
    }),
    drawLimitTile(page, {
      label: texts.scheduledRunsToday,
      used: scheduledRuns,
      limit: config.limits.dailyScheduledRuns,
      format: format.number,
      consequence: texts.schedulesSkipped,
    }),
  ];
}
