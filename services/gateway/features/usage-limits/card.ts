// The card that says when an agent's usage limit resets, and offers the ways to go on.

import { formatMoment } from '../../../../shared/base/days.ts';
import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { UsageLimit } from '../../../../shared/wire/runner.ts';
import type { Option } from '../../core/choices/kind.ts';
import { choiceKind, NoPayload } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { placeFor } from '../../core/conversations/sessions.ts';
import { updateSession } from '../../core/conversations/store.ts';
import { isOperator } from '../../core/people/access.ts';
import type { Run } from '../../core/runs/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import { DAY, MINUTE } from '../../kernel/time.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { LIMIT_CARD_KIND, liftLimit, release, waitingRunsOf } from './hold.ts';
import type { Limit } from './store.ts';
import { findLimit, setContinuesAt } from './store.ts';
import { limitTexts } from './texts.ts';

/** How long to wait if the agent did not say when its limit resets. */
const UNKNOWN_RESET_WAIT_MS = 30 * MINUTE;
const SWITCH_PREFIX = 'switch ';

const formatTime = (gw: Gateway, time: number) => formatMoment(time, gw.language, gw.config.timeZone);

export const hasReset = ({ resetsAt }: Limit) => resetsAt !== null && resetsAt <= Date.now();

export const isInChat = (gw: Gateway, run: Run, { channel, chat }: Place) => {
  const place = placeFor(gw, run);
  return place.channel === channel && place.chat.id === chat.id;
};

export function describeLimit(gw: Gateway, limit: Limit) {
  const texts = limitTexts[gw.language];
  const { name, resetsAt, continuesAt } = limit;
  if (continuesAt) return texts.continuesAt(name, formatTime(gw, continuesAt));
  if (hasReset(limit)) return texts.hasReset(name);
  return texts.reached(name, resetsAt ? { time: formatTime(gw, resetsAt), inMs: resetsAt - Date.now() } : undefined);
}

/** Gives the chat's waiting tasks to another agent, which has none of their conversations. */
function switchWaitingRuns(gw: Gateway, place: Place, limit: Limit, agent: string, actor: string) {
  const runs = waitingRunsOf(gw, limit.agent).filter((run) => isInChat(gw, run, place));
  for (const session of new Set(runs.map((run) => run.session))) {
    updateSession(gw, session, { agent, model: null, mode: null });
    audit(gw, 'session.changed', { actor, session }, { agent });
  }
  release(gw, runs);
}

const alternativesOf = (limit: Limit): UsageLimit['alternatives'] => JSON.parse(limit.alternatives);

export const limitChoice = choiceKind({
  name: LIMIT_CARD_KIND,
  payload: NoPayload,
  decide(gw, { digest: agent, place }, { by, actor, value }) {
    const texts = limitTexts[gw.language];
    const limit = findLimit(gw, agent);
    if (!limit) return texts.continuing;
    const alternative = alternativesOf(limit).find(({ id }) => SWITCH_PREFIX + id === value);
    if (alternative && isOperator(gw, place.channel, by.id)) {
      switchWaitingRuns(gw, place, limit, alternative.id, actor);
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
});

export function offerWaysOn(gw: Gateway, limit: Limit, run: Run) {
  const texts = limitTexts[gw.language];
  const place = placeFor(gw, run);
  const { resetsAt } = limit;
  const laterLabel = resetsAt
    ? texts.atResetButton(formatTime(gw, resetsAt))
    : texts.laterButton(UNKNOWN_RESET_WAIT_MS);
  const alternatives = isOperator(gw, place.channel, run.sender) ? alternativesOf(limit) : [];
  const options: Option[] = hasReset(limit)
    ? [{ value: 'now', label: texts.continueButton }]
    : [
        { value: 'later', label: laterLabel },
        ...alternatives.map(({ id, name }) => ({ value: SWITCH_PREFIX + id, label: texts.switchButton(name) })),
        { value: 'now', label: texts.nowButton },
      ];
  const waitingCount = waitingRunsOf(gw, limit.agent).filter((other) => isInChat(gw, other, place)).length;
  offer(gw, limitChoice, {
    place,
    principal: run.sender,
    run: run.id,
    text: paragraphs(describeLimit(gw, limit), texts.waiting(waitingCount)),
    options,
    payload: null,
    digest: limit.agent,
    openFor: Math.max(0, (resetsAt ?? 0) - Date.now()) + DAY,
  });
}
