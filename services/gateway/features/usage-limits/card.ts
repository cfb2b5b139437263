// The card that says when an agent's usage limit resets, and offers to wait, to switch agents or to try now.

import { formatMoment } from '../../../../shared/base/days.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { UsageLimit } from '../../../../shared/wire/runner.ts';
import type { Option } from '../../core/choices/kind.ts';
import { choiceKind, NoPayload } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { switchAgent } from '../../core/conversations/agent.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import type { Asker } from '../../core/people/access.ts';
import { askerAt, isPermitted } from '../../core/people/access.ts';
import { isRunFromChat } from '../../core/runs/lookup.ts';
import type { Run } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { DAY, MINUTE } from '../../kernel/time.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { LIMIT_CARD_KIND, liftLimit, waitingRunsOf } from './hold.ts';
import type { LimitRow } from './store.ts';
import { findLimit, setContinuesAt } from './store.ts';
import { limitTexts } from './texts.ts';

/** How long to wait if the agent did not say when its limit resets. */
const UNKNOWN_RESET_WAIT_MS = 30 * MINUTE;
const SWITCH_PREFIX = 'switch ';

const formatTime = (gw: Gateway, time: number) => formatMoment(time, gw.language, gw.config.timeZone);

export const hasReset = ({ resetsAt }: LimitRow) => resetsAt !== null && resetsAt <= Date.now();

export function describeLimit(gw: Gateway, limit: LimitRow) {
  const texts = limitTexts[gw.language];
  const { name, resetsAt, continuesAt } = limit;
  if (continuesAt) return texts.continuesAt(name, formatTime(gw, continuesAt));
  if (hasReset(limit)) return texts.hasReset(name);
  return texts.reached(name, resetsAt ? { time: formatTime(gw, resetsAt), inMs: resetsAt - Date.now() } : undefined);
}

const alternativesOf = (limit: LimitRow): UsageLimit['alternatives'] => JSON.parse(limit.alternatives);

const waitingRunsSeenBy = (gw: Gateway, asker: Asker, agent: string) =>
  waitingRunsOf(gw, agent).filter(
    (run) => isRunFromChat(gw, run, asker) && isPermitted(gw, asker, 'read', run.workspace),
  );

export const limitChoice = choiceKind({
  name: LIMIT_CARD_KIND,
  payload: NoPayload,
  decide(gw, { digest: agent, place, principal }, { actor, value }) {
    const texts = limitTexts[gw.language];
    const limit = findLimit(gw, agent);
    if (!limit) return texts.continuing;
    const alternative = alternativesOf(limit).find(({ id }) => SWITCH_PREFIX + id === value);
    const asker = askerAt(place, principal);
    if (alternative && isPermitted(gw, asker, 'operate')) {
      const runs = waitingRunsSeenBy(gw, asker, agent);
      switchAgent(gw, new Set(runs.map(({ session }) => session)), alternative.id, actor);
      return texts.switched(alternative.name);
    }
    if (value === 'now') {
      liftLimit(gw, agent, actor);
      return texts.continuing;
    }
    const continuesAt = limit.resetsAt ?? Date.now() + UNKNOWN_RESET_WAIT_MS;
    setContinuesAt(gw, agent, continuesAt);
    setTimer(gw, 'usageLimit', agent, continuesAt);
    return describeLimit(gw, { ...limit, continuesAt });
  },
  expire: (gw) => limitTexts[gw.language].stillWaiting,
});

export function offerLimitCard(gw: Gateway, limit: LimitRow, run: Run) {
  const texts = limitTexts[gw.language];
  const place = placeFor(gw, run);
  const { resetsAt, continuesAt } = limit;
  const laterLabel = resetsAt
    ? texts.atResetButton(formatTime(gw, resetsAt))
    : texts.laterButton(UNKNOWN_RESET_WAIT_MS);
  const asker = askerAt(place, run.sender);
  const alternatives = isPermitted(gw, asker, 'operate', run.workspace) ? alternativesOf(limit) : [];
  const options: Option[] = hasReset(limit)
    ? [{ value: 'now', label: texts.continueButton }]
    : [
        ...(continuesAt ? [] : [{ value: 'later', label: laterLabel }]),
        ...alternatives.map(({ id, name }) => ({ value: SWITCH_PREFIX + id, label: texts.switchButton(name) })),
        { value: 'now', label: texts.nowButton },
      ];
  const waitingCount = waitingRunsSeenBy(gw, asker, limit.agent).length;
  offer(gw, limitChoice, {
    place,
    principal: run.sender,
    run: run.id,
    text: paragraphs(describeLimit(gw, limit), texts.waiting(waitingCount)),
    options,
    payload: null,
    digest: limit.agent,
    quiet: Boolean(continuesAt),
    openFor: Math.max(0, (resetsAt ?? 0) - Date.now()) + DAY,
  });
}
