// Describes sessions for /status: what one session is working on, and the overview, which groups sessions by state.

import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { lines, md, paragraphs, raw } from '../../../../shared/markdown/write.ts';
import type { SessionState } from '../../../../shared/schema/rows.ts';
import { describeAwaited } from '../../core/choices/draw.ts';
import { holdsUpWork, unsealChoice } from '../../core/choices/kind.ts';
import { type ChoiceRow, openChoices } from '../../core/choices/store.ts';
import { isAwaited, needsMoreThanOwner, tallyOf } from '../../core/choices/voters.ts';
import { labelOf, openSessionsOf } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { latestOpenSessions, sessionById, sessionStateOf } from '../../core/conversations/store.ts';
import { STATE_MARKS } from '../../core/conversations/threads.ts';
import type { Asker } from '../../core/people/access.ts';
import { isDirectChatOfOperator, ownChatsOf, personOf } from '../../core/people/access.ts';
import { isRunning } from '../../core/runs/lookup.ts';
import { progressOf } from '../../core/runs/progress.ts';
import { allOpenRuns, openRunsIn, openRunsOfChat } from '../../core/runs/store.ts';
import { mayUse, slugsOf, workspacesOf } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import { DAY } from '../../kernel/time.ts';
import { statusTexts } from './texts.ts';

/** How many of the latest sessions are looked at, besides those that have work or a card open. */
const RECENT_SESSION_COUNT = 20;
const GROUPS: { heading: keyof typeof statusTexts.en.groups; states: SessionState[]; maxListed: number }[] = [
  { heading: 'waiting', states: ['awaiting'], maxListed: 10 },
  { heading: 'waitingForOthers', states: ['awaiting'], maxListed: 10 },
  { heading: 'unfinished', states: ['parked', 'failed'], maxListed: 6 },
  { heading: 'running', states: ['running', 'queued', 'background'], maxListed: 10 },
  { heading: 'done', states: ['done'], maxListed: 3 },
];

/** The lines under a session's name: what its card asks, or else how its running task is going. */
export function describeWork(gw: Gateway, session: Session, cards: ChoiceRow[]) {
  const texts = statusTexts[gw.language];
  const run = openRunsIn(gw, session.workspace).find((other) => other.session === session.id && isRunning(other));
  if (!run) return '';
  const { activity, todos, branch } = progressOf(gw, run) ?? {};
  const request = cards.find((card) => card.run === run.id);
  const step = activity ?? todos?.find(({ state }) => state === 'in_progress')?.text;
  const choice = request && unsealChoice(gw, request);
  const tally = choice && tallyOf(gw, choice);
  return lines(
    texts.elapsed(Date.now() - (run.startedAt ?? run.createdAt), branch),
    run.stopping !== null && texts.stopping,
    request ? request.summary && texts.asks(request.summary.replace(/\n.*/s, '')) : step && texts.step(step),
    choice && tally && needsMoreThanOwner(gw, choice, tally) && describeAwaited(gw, tally),
  );
}

/** An operator's direct chat is shown the sessions of every chat. Any other chat is shown its own. */
function sessionsToList(gw: Gateway, place: Asker, cards: ChoiceRow[]) {
  const seesAll = isDirectChatOfOperator(gw, place);
  const ownChats = ownChatsOf(gw, place);
  const busyIds = [
    ...(seesAll ? allOpenRuns(gw) : ownChats.flatMap((chat) => openRunsOfChat(gw, chat))),
    ...cards,
  ].flatMap(({ session }) => session ?? []);
  const recentSessions = seesAll
    ? latestOpenSessions(gw, RECENT_SESSION_COUNT)
    : ownChats.flatMap((chat) => openSessionsOf(gw, chat, RECENT_SESSION_COUNT)).sort((a, b) => b.usedAt - a.usedAt);
  const recentIds = recentSessions.filter(({ usedAt }) => usedAt > Date.now() - DAY).map(({ id }) => id);
  function stateOf(id: string): SessionState {
    const state = sessionStateOf(gw, id);
    return state === 'done' && cards.some(({ session, kind }) => session === id && kind === 'fork')
      ? 'awaiting'
      : state;
  }
  return [...new Set([...busyIds, ...recentIds])]
    .map((id) => ({ session: sessionById(gw, id), state: stateOf(id) }))
    .filter(({ session }) => mayUse(gw, place, session.workspace));
}

/** Whether the session waits for a card that the asker cannot help to decide, or has voted on already. */
const waitsForOthers = (gw: Gateway, { session, state }: { session: Session; state: SessionState }, asker: Asker) =>
  state === 'awaiting' &&
  !openChoices(gw, { session: session.id }).some(
    (card) => holdsUpWork(card) && isAwaited(gw, card, personOf(gw, asker)),
  );

export function describeOverview(gw: Gateway, place: Asker, cards: ChoiceRow[]) {
  const texts = statusTexts[gw.language];
  const entries = sessionsToList(gw, place, cards);
  function describeEntry({ session, state }: (typeof entries)[number]) {
    const isElsewhere = session.channel !== place.channel || session.chat !== place.chat.id;
    const notes = [
      ['parked', 'failed', 'queued', 'background'].includes(state) && texts.states[state],
      isElsewhere && texts.elsewhere,
    ];
    const note = notes.filter(Boolean).join(', ');
    return lines(
      md`${STATE_MARKS[state]} ${raw(labelOf(session))}${raw(note && ` (${note})`)}`,
      describeWork(gw, session, cards),
    );
  }
  const groupTexts = GROUPS.map(({ heading, states, maxListed }) => {
    const members = entries.filter(
      (entry) => states.includes(entry.state) && waitsForOthers(gw, entry, place) === (heading === 'waitingForOthers'),
    );
    const moreText = members.length > maxListed && texts.more(members.length - maxListed);
    return (
      members.length > 0 && lines(texts.groups[heading], ...members.slice(0, maxListed).map(describeEntry), moreText)
    );
  });
  const activeSlugs = entries
    .filter(({ state }) => ['awaiting', 'running', 'queued', 'parked', 'background'].includes(state))
    .map(({ session }) => mainWorkspaceOf(session.workspace));
  const otherSlugs = slugsOf(workspacesOf(gw, place)).filter((slug) => !activeSlugs.includes(slug));
  const isBusy = (slug: string) => openRunsIn(gw, slug).length > 0;
  const [busySlugs, idleSlugs] = [otherSlugs.filter(isBusy), otherSlugs.filter((slug) => !isBusy(slug))];
  return paragraphs(
    ...groupTexts,
    lines(busySlugs.length > 0 && texts.busyForOthers(busySlugs), idleSlugs.length > 0 && texts.idle(idleSlugs)),
  );
}
