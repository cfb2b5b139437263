import { html } from 'hono/html';
import {
  CHART_DAYS,
  COUNTED_DAYS,
  countWithoutCard,
  type Day,
  dailyTotals,
  timeToFirstMessage,
} from '../store/figures.ts';
import { type Card, type DescribedRun, describeRun, openCards, openRuns, workspaceOfCard } from '../store/runs.ts';
import { servicesOf } from '../store/services.ts';
import { chart } from '../view/chart.ts';
import { type Content, hrefTo, hrefToRun, type Page, type Panel } from '../view/page.ts';
import { badge, empty, type Line, lines, link, prose, section } from '../view/parts.ts';
import { linkToCard } from './approvals.ts';

const MAX_LINES = 5;

const tile = (label: string, figure: Content, remark: Content, tone?: string | false) =>
  html`<div class="card tile ${tone}"><h2>${label}</h2><strong>${figure}</strong><small>${remark}</small></div>`;

function charts(page: Page) {
  const { texts, format } = page;
  const days = dailyTotals(page, page.now);
  const sum = (name: Exclude<keyof Day, 'currency'>) => days.reduce((total, day) => total + day[name], 0);
  const money = (amount: number) => format.money(amount, days[0]?.currency);
  return [
    chart(page, days, {
      title: texts.panels.runs,
      figure: format.number(sum('runs')),
      remark: texts.failedOf(format.number(sum('failed'))),
      value: (day) => day.runs,
      part: (day) => day.failed,
      label: format.number,
    }),
    chart(page, days, {
      title: texts.columns.cost,
      figure: money(sum('cost')) || '–',
      remark: texts.asReported,
      value: (day) => day.cost,
      label: money,
    }),
    chart(page, days, {
      title: texts.waitingTime,
      figure: sum('cards') ? format.duration(sum('waited') / sum('cards')) : '–',
      remark: texts.perCard,
      value: (day) => day.cards && day.waited / day.cards,
      label: format.duration,
    }),
  ];
}

function services(page: Page) {
  const { texts, format, now } = page;
  const found = servicesOf(page.home);
  if (!found.length) return empty(texts.empty.services);
  return lines(
    found.map(({ name, state, problem, identity, startedAt }): Line => {
      const uptime = state === 'ready' && [identity && `${identity} · `, texts.upFor(format.duration(now - startedAt))];
      return [name, problem ? prose(problem) : uptime, badge(page, state)];
    }),
  );
}

function cardLine(page: Page, card: Card): Line {
  const { texts, format, now } = page;
  const workspace = workspaceOfCard(page, card);
  const expiry = card.expiresAt > now ? texts.expiresIn(format.duration(card.expiresAt - now)) : texts.states.expired;
  return [linkToCard(page, card), [workspace && `${workspace} · `, expiry]];
}

const runLine = (page: Page, run: DescribedRun): Line => [
  link(hrefToRun(page, run.id), run.title),
  `${run.workspace} · ${page.format.duration(page.now - (run.startedAt ?? run.createdAt))}`,
  badge(page, run.state),
];

export const overview: Panel = (page) => {
  const { texts, format, now } = page;
  const open = openRuns(page);
  const cards = openCards(page);
  const running = open.filter((run) => run.state === 'running').length;
  const counts = countWithoutCard(page, now);
  const undecided = counts.unasked + counts.bypass;
  const firstMessageMs = timeToFirstMessage(page);
  const countLine = (kind: keyof typeof counts): Line => [
    link(hrefTo(page, 'audit', { kind }), texts.kinds[kind]),
    '',
    html`<b>${format.number(counts[kind])}</b>`,
  ];
  const seeAllLink = (all: unknown[], href: string) => all.length > MAX_LINES && link(href, texts.seeAll);
  const period = html`<small>${texts.lastDays(COUNTED_DAYS)}</small>`;

  const cardLines = cards.slice(0, MAX_LINES).map((card) => cardLine(page, card));
  const runLines = open.slice(0, MAX_LINES).map((run) => runLine(page, describeRun(page, run)));

  return {
    panel: 'overview',
    body: html`<div class="tiles">
      ${tile(texts.running, running, texts.waitingBehind(open.length - running))}
      ${tile(texts.openCards, cards.length, texts.decidedInChat, cards.length > 0 && 'warn')}
      ${tile(texts.undecided, format.number(undecided), texts.lastDays(COUNTED_DAYS), undecided > 0 && 'bad')}
      ${tile(texts.firstMessage, firstMessageMs === undefined ? '–' : format.duration(firstMessageMs), firstMessageMs === undefined ? texts.nothingYet : texts.fromSetUp)}
    </div>
    <div class="thirds">
      ${section(texts.openCards, cards.length ? lines(cardLines) : empty(texts.empty.cards), seeAllLink(cards, hrefTo(page, 'approvals', { outcome: 'open' })))}
      ${section(texts.queue, open.length ? lines(runLines) : empty(texts.empty.queue), seeAllLink(open, hrefTo(page, 'runs')))}
      ${section(texts.services, services(page))}
    </div>
    <h2 class="band">${texts.lastDays(CHART_DAYS)}</h2>
    <div class="thirds">${charts(page)}</div>
    <div class="halves">
      ${section(texts.undecided, lines([countLine('unasked'), countLine('bypass')]), period)}
      ${section(texts.allowedAhead, lines([countLine('window'), countLine('grant')]), period)}
    </div>`,
  };
};
