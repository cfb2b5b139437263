// Tells the page when to look again, and keeps the passing news of a change that no table holds. Nothing here costs a
// query or a timer unless somebody is signed in.

import { REVIEW } from '../../../../shared/wire/frames.ts';
import type { Progress } from '../../../../shared/wire/review.ts';
import type { Progress as RunProgress } from '../../../../shared/wire/runner.ts';
import { type Gateway, inMemory } from '../../kernel/context.ts';
import { sendSignal } from '../../kernel/peers/presence.ts';
import { MINUTE } from '../../kernel/time.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { lastAuditId } from './store.ts';

/** The commits within this time share one signal. */
const COALESCE_MS = 30;
const NEWS_MS = 10 * MINUTE;

const watch = inMemory(() => ({
  until: 0,
  /** Nearly every change writes an audit row, and the page's own reading writes none. So this tells the two apart. */
  signalledAuditId: 0,
  hasUnauditedChange: false,
  timeout: undefined as NodeJS.Timeout | undefined,
}));

/** The latest news by what it is about, oldest first: a card's id for its outcome, or a run's or a fork's session's id. */
const latestNews = inMemory(() => new Map<string, { progress: Progress; at: number }>());

const isWatched = (gw: Gateway) => watch(gw).until > 0 && watch(gw).until > Date.now();

export function watchUntil(gw: Gateway, time: number) {
  const state = watch(gw);
  if (!isWatched(gw)) state.signalledAuditId = lastAuditId(gw);
  state.until = Math.max(state.until, time);
}

function signalIfChanged(gw: Gateway) {
  const state = watch(gw);
  const auditId = lastAuditId(gw);
  if (state.hasUnauditedChange || auditId !== state.signalledAuditId)
    sendSignal(gw, REVIEW, { type: 'review.changed' });
  Object.assign(state, { signalledAuditId: auditId, hasUnauditedChange: false, timeout: undefined });
}

export function checkForChangeSoon(gw: Gateway) {
  if (isWatched(gw)) watch(gw).timeout ??= setTimeout(() => signalIfChanged(gw), COALESCE_MS);
}

export function announceChange(gw: Gateway) {
  watch(gw).hasUnauditedChange = isWatched(gw);
  checkForChangeSoon(gw);
}

export function stopWatching(gw: Gateway) {
  clearTimeout(watch(gw).timeout);
}

/** Without `progress`, forgets the news. */
export function recordNews(gw: Gateway, about: string, progress?: Progress) {
  if (!isWatched(gw)) return;
  afterCommit(gw, () => {
    const news = latestNews(gw);
    for (const [key, { at }] of news) if (key === about || at < Date.now() - NEWS_MS) news.delete(key);
    if (progress)
      news.set(about, { progress: { ...progress, text: progress.text && gw.scrub(progress.text) }, at: Date.now() });
    announceChange(gw);
  });
}

export function newsOf(gw: Gateway, about: string) {
  const news = latestNews(gw).get(about);
  return news && news.at > Date.now() - NEWS_MS ? news.progress : undefined;
}

const activityByRun = inMemory(() => new Map<string, string | undefined>());

/** A run reports every few words of its answer, and the overview shows only what it is doing. */
export function announceNewActivity(gw: Gateway, { run, activity }: RunProgress) {
  if (!isWatched(gw) || activityByRun(gw).get(run) === activity) return;
  activityByRun(gw).set(run, activity);
  announceChange(gw);
}

export function forgetActivity(gw: Gateway, run: string) {
  activityByRun(gw).delete(run);
}
