import { html } from 'hono/html';
import { dailyCosts } from '../store/budget.ts';
import {
  CHART_DAYS,
  COUNT_PERIOD_DAYS,
  countActionsWithoutCard,
  type DayTotals,
  dailyTotals,
  timeToFirstMessage,
} from '../store/figures.ts';
import { readDeliveriesAndVotes } from '../store/people.ts';
import {
  type Card,
  type DescribedRun,
  describeRun,
  openCards,
  openRuns,
  whereRunIs,
  workspaceOfCard,
} from '../store/runs.ts';
import { isGatewayUp, readServiceStatuses } from '../store/services.ts';
import { drawChart } from '../view/chart.ts';
import { hrefTo, hrefToRun, type Page, type Panel } from '../view/page.ts';
import {
  drawBadge,
  drawEmptyState,
  drawItemList,
  drawSection,
  drawTextWithCode,
  type ListItem,
  link,
} from '../view/parts.ts';
import { drawTile } from '../view/tile.ts';
import { describeAwaited } from '../view/votes.ts';
import { linkToCard } from './approvals.ts';
import { drawBudgetTiles } from './budget/tiles.ts';
import { titleOf } from './runs.ts';

const MAX_ITEMS_PER_SECTION = 5;

function drawCharts(page: Page) {
  const { texts, format } = page;
  const days = dailyTotals(page, page.now);
  const costs = dailyCosts(page, page.config, page.now);
  const sumOverDays = (name: keyof DayTotals) => days.reduce((total, day) => total + day[name], 0);
  const formatMoney = (amount: number) => format.money(amount, costs[0]?.currency);
  return [
    drawChart(page, days, {
      title: texts.panels.runs,
      figure: format.number(sumOverDays('runs')),
      remark: texts.failedOf(format.number(sumOverDays('failed'))),
      value: (day) => day.runs,
      highlightedValue: (day) => day.failed,
      formatValue: format.number,
    }),
    drawChart(page, costs, {
      title: texts.columns.cost,
      figure: formatMoney(costs.reduce((total, day) => total + day.cost, 0)) || '–',
      remark: texts.asReported,
      value: (day) => day.cost,
      formatValue: formatMoney,
    }),
    drawChart(page, days, {
      title: texts.waitingTime,
      figure: sumOverDays('cards') ? format.duration(sumOverDays('waited') / sumOverDays('cards')) : '–',
      remark: texts.perCard,
      value: (day) => day.cards && day.waited / day.cards,
      formatValue: format.duration,
    }),
  ];
}

function drawServices(page: Page) {
  const { texts, format, now } = page;
  const statuses = readServiceStatuses(page.home);
  if (!statuses.length) return drawEmptyState(texts.empty.services);
  const machineItems = page.db.from('machines').all`ORDER BY name`.map(({ name, offlineSince }): ListItem => {
    const isOnline = offlineSince === null && isGatewayUp(page.home);
    const detail = offlineSince ? texts.machineOfflineFor(format.duration(now - offlineSince)) : texts.joinedMachine;
    return [name, detail, drawBadge(page, isOnline ? 'ready' : 'offline')];
  });
  return drawItemList([
    ...statuses.map(({ name, state, problem, identity, startedAt }): ListItem => {
      const uptimeText = state === 'ready' && [
        identity && `${identity} · `,
        texts.upFor(format.duration(now - startedAt)),
      ];
      return [name, problem ? drawTextWithCode(problem) : uptimeText, drawBadge(page, state)];
    }),
    ...machineItems,
  ]);
}

function cardListItem(page: Page, card: Card): ListItem {
  const { texts, format, now } = page;
  const workspace = workspaceOfCard(page, card);
  const expiryText =
    card.expiresAt > now ? texts.expiresIn(format.duration(card.expiresAt - now)) : texts.states.expired;
  const awaitedText = describeAwaited(page, card, readDeliveriesAndVotes(page, card.id));
  return [linkToCard(page, card), [workspace, expiryText, awaitedText].filter(Boolean).join(' · '), undefined, card.id];
}

const runListItem = (page: Page, run: DescribedRun): ListItem => [
  link(hrefToRun(page, run.id), titleOf(page, run)),
  `${whereRunIs(run)} · ${page.format.duration(page.now - (run.startedAt ?? run.createdAt))}`,
  drawBadge(page, run.state),
  run.id,
];

export const overviewPanel: Panel = (page) => {
  const { texts, format, now } = page;
  const unfinishedRuns = openRuns(page);
  const cards = openCards(page);
  const runningCount = unfinishedRuns.filter((run) => run.state === 'running').length;
  const countsByKind = countActionsWithoutCard(page, now);
  const unapprovedCount = countsByKind.unasked + countsByKind.bypass;
  const msToFirstMessage = timeToFirstMessage(page);
  const countListItem = (kind: keyof typeof countsByKind): ListItem => [
    link(hrefTo(page, 'audit', { kind }), texts.kinds[kind]),
    '',
    html`<b>${format.number(countsByKind[kind])}</b>`,
  ];
  const seeAllLink = (items: unknown[], href: string) =>
    items.length > MAX_ITEMS_PER_SECTION && link(href, texts.seeAll);
  const periodLabel = html`<small>${texts.lastDays(COUNT_PERIOD_DAYS)}</small>`;

  const cardItems = cards.slice(0, MAX_ITEMS_PER_SECTION).map((card) => cardListItem(page, card));
  const runItems = unfinishedRuns
    .slice(0, MAX_ITEMS_PER_SECTION)
    .map((run) => runListItem(page, describeRun(page, run)));

  return {
    panel: 'overview',
    body: html`<div class="tiles">
      ${drawTile(texts.running, runningCount, texts.waitingBehind(unfinishedRuns.length - runningCount))}
      ${drawTile(texts.openCards, cards.length, texts.decidedInChat, cards.length > 0 && 'warn')}
      ${drawTile(texts.undecided, format.number(unapprovedCount), texts.lastDays(COUNT_PERIOD_DAYS), unapprovedCount > 0 && 'bad')}
      ${drawTile(texts.firstMessage, msToFirstMessage === undefined ? '–' : format.duration(msToFirstMessage), msToFirstMessage === undefined ? texts.nothingYet : texts.fromSetUp)}
    </div>
    <div class="halves">${drawBudgetTiles(page)}</div>
    <div class="thirds">
      ${drawSection(texts.openCards, cards.length ? drawItemList(cardItems) : drawEmptyState(texts.empty.cards), seeAllLink(cards, hrefTo(page, 'approvals', { outcome: 'open' })))}
      ${drawSection(texts.queue, unfinishedRuns.length ? drawItemList(runItems) : drawEmptyState(texts.empty.queue), seeAllLink(unfinishedRuns, hrefTo(page, 'runs')))}
      ${drawSection(texts.services, drawServices(page))}
    </div>
    <h2 class="band">${texts.lastDays(CHART_DAYS)}</h2>
    <div class="thirds">${drawCharts(page)}</div>
    <div class="halves">
      ${drawSection(texts.undecided, drawItemList([countListItem('unasked'), countListItem('bypass')]), periodLabel)}
      ${drawSection(texts.allowedAhead, drawItemList([countListItem('sandbox'), countListItem('window'), countListItem('grant')]), periodLabel)}
    </div>`,
  };
};
