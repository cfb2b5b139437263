import { html } from 'hono/html';
import { CHART_DAYS, COUNTED_DAYS, countUndecided, type Day, daysUpTo, timeToFirstMessage } from '../store/figures.ts';
import { servicesOf } from '../store/services.ts';
import { chart } from '../view/chart.ts';
import { type Content, hrefTo, hrefToRun, type Page, type Panel } from '../view/page.ts';
import { badge, empty, type Line, lines, link, prose, section } from '../view/parts.ts';
import { CARDS, type Card, linkToCard } from './approvals.ts';
import { RUNS, type Run } from './runs.ts';

const MOST_LINES = 5;

const tile = (label: string, figure: Content, remark: Content, tone?: string | false) =>
  html`<div class="card tile ${tone}"><h2>${label}</h2><strong>${figure}</strong><small>${remark}</small></div>`;

function charts(page: Page) {
  const { texts, format } = page;
  const days = daysUpTo(page, page.now);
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
      figure: sum('cards') ? format.span(sum('waited') / sum('cards')) : '–',
      remark: texts.perCard,
      value: (day) => day.cards && day.waited / day.cards,
      label: format.span,
    }),
  ];
}

function services(page: Page) {
  const { texts, format, now } = page;
  const found = servicesOf(page.home);
  if (!found.length) return empty(texts.empty.services);
  return lines(
    found.map(({ name, state, problem, identity, startedAt }) => [
      name,
      problem
        ? prose(problem)
        : state === 'ready' && [identity && `${identity} · `, texts.upFor(format.span(now - startedAt))],
      badge(page, state),
    ]),
  );
}

export const overview: Panel = (page) => {
  const { texts, format, database, now } = page;
  const open = database
    .prepare<[], Run>(
      `SELECT ${RUNS.columns} FROM runs INDEXED BY runs_open ${RUNS.join} WHERE endedAt IS NULL ORDER BY startedAt IS NULL, held, urgent DESC, seq`,
    )
    .all();
  const cards = database
    .prepare<[], Card>(
      `SELECT ${CARDS.columns} FROM choices INDEXED BY choices_open WHERE closedAt IS NULL AND request IS NOT NULL ORDER BY createdAt`,
    )
    .all();
  const running = open.filter((run) => run.startedAt).length;
  const undecided = countUndecided(page, now);
  const unchecked = undecided.unasked + undecided.bypass;
  const first = timeToFirstMessage(page);
  const counted = (kind: keyof typeof undecided): Line => [
    link(hrefTo(page, 'audit', { kind }), texts.kinds[kind]),
    '',
    html`<b>${format.number(undecided[kind])}</b>`,
  ];
  const more = (all: unknown[], href: string) => all.length > MOST_LINES && link(href, texts.seeAll);
  const period = html`<small>${texts.lastDays(COUNTED_DAYS)}</small>`;

  const cardLines = cards
    .slice(0, MOST_LINES)
    .map(
      (card): Line => [
        linkToCard(page, card),
        [
          card.workspace && `${card.workspace} · `,
          card.expiresAt > now ? texts.expiresIn(format.span(card.expiresAt - now)) : texts.states.expired,
        ],
      ],
    );
  const runLines = open
    .slice(0, MOST_LINES)
    .map(
      (run): Line => [
        link(hrefToRun(page, run.id), run.title || run.id),
        `${run.workspace} · ${format.span(now - (run.startedAt ?? run.createdAt))}`,
        badge(page, run.state),
      ],
    );

  return {
    panel: 'overview',
    body: html`<div class="tiles">
      ${tile(texts.running, running, texts.waitingBehind(open.length - running))}
      ${tile(texts.openCards, cards.length, texts.decidedInChat, cards.length > 0 && 'warn')}
      ${tile(texts.undecided, format.number(unchecked), texts.lastDays(COUNTED_DAYS), unchecked > 0 && 'bad')}
      ${tile(texts.firstMessage, first === undefined ? '–' : format.span(first), first === undefined ? texts.nothingYet : texts.fromSetUp)}
    </div>
    <div class="thirds">
      ${section(texts.openCards, cards.length ? lines(cardLines) : empty(texts.empty.cards), more(cards, hrefTo(page, 'approvals', { outcome: 'open' })))}
      ${section(texts.queue, open.length ? lines(runLines) : empty(texts.empty.queue), more(open, hrefTo(page, 'runs')))}
      ${section(texts.services, services(page))}
    </div>
    <h2 class="band">${texts.lastDays(CHART_DAYS)}</h2>
    <div class="thirds">${charts(page)}</div>
    <div class="halves">
      ${section(texts.undecided, lines([counted('unasked'), counted('bypass')]), period)}
      ${section(texts.allowedAhead, lines([counted('window'), counted('grant')]), period)}
    </div>`,
  };
};
