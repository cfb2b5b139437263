// The page's first screen: what waits for the viewer, what runs, and the latest turns.

import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { shorten } from '../../../../shared/markdown/write.ts';
import type { Overview } from '../../../../shared/wire/review.ts';
import { type ChoiceRow, openChoices } from '../../core/choices/store.ts';
import { sessionById } from '../../core/conversations/store.ts';
import { changedTurns, runsOfUndoCard } from '../../core/runs/changed-turns.ts';
import { progressOf } from '../../core/runs/progress.ts';
import { allOpenRuns, shownStateOf } from '../../core/runs/store.ts';
import type { Gateway } from '../../kernel/context.ts';
import { waitsForViewer } from './cards.ts';
import {
  changeOfCard,
  changeOfTurn,
  findSubject,
  subjectOfCard,
  subjectOfTurn,
  titleOf,
  whereaboutsOf,
} from './subject.ts';
import { maySee, type Viewer } from './viewer.ts';

const MAX_LISTED = 30;
/** How many of everybody's latest turns are searched for the viewer's. */
const MAX_TURNS_SEARCHED = 300;
const MAX_ACTIVITY_CHARS = 120;

const RUN_STATES: Partial<Record<string, Overview['running'][number]['state']>> = {
  running: 'running',
  awaiting: 'awaiting',
  parked: 'paused',
  held: 'paused',
};

/** Describes the first rows for which `describe` gives something, and does no work for the rest. */
function listFirst<Row, Entry>(rows: Row[], describe: (row: Row) => Entry | undefined) {
  const entries: Entry[] = [];
  for (const row of rows) {
    const entry = describe(row);
    if (entry && entries.push(entry) === MAX_LISTED) break;
  }
  return entries;
}

/** An undo's plan is opened with its turn, whose screen goes on to show how the undo ends. */
function changeShowing(gw: Gateway, viewer: Viewer, card: ChoiceRow) {
  const turns = runsOfUndoCard(gw, card).map(changeOfTurn);
  return turns.find((turn) => findSubject(gw, viewer, turn)) ?? changeOfCard(card.id);
}

function listWaiting(gw: Gateway, viewer: Viewer) {
  const cards = openChoices(gw, {}).sort(
    (a, b) => Number(!a.request) - Number(!b.request) || a.expiresAt - b.expiresAt,
  );
  return listFirst(cards, (card) => {
    const subject = subjectOfCard(gw, viewer, card);
    if (!subject || !waitsForViewer(gw, viewer, card, subject.workspace)) return undefined;
    return {
      change: changeShowing(gw, viewer, card),
      ...whereaboutsOf(gw, subject.workspace, titleOf(gw, subject)),
      summary: withoutCardMark(card.summary || card.shown)
        .trim()
        .replace(/\n.*/s, ''),
      at: card.createdAt,
      expiresAt: card.expiresAt,
    };
  });
}

const listRunning = (gw: Gateway, viewer: Viewer) =>
  listFirst(allOpenRuns(gw), (run) => {
    const session = sessionById(gw, run.session);
    if (!maySee(gw, viewer, session, run.sender)) return undefined;
    const activity = progressOf(gw, run)?.activity;
    return {
      id: run.id,
      ...whereaboutsOf(gw, run.workspace, run.title || session.title),
      state: RUN_STATES[shownStateOf(gw, run.id) ?? ''] ?? 'queued',
      activity: activity && shorten(gw.scrub(activity), MAX_ACTIVITY_CHARS),
      at: run.startedAt ?? run.createdAt,
    };
  });

const listTurns = (gw: Gateway, viewer: Viewer) =>
  listFirst(changedTurns(gw, { limit: MAX_TURNS_SEARCHED }), (turn) => {
    const subject = turn.hasCheckpoint ? subjectOfTurn(gw, viewer, turn) : undefined;
    if (!subject) return undefined;
    return {
      change: changeOfTurn(turn.run),
      ...whereaboutsOf(gw, turn.workspace, titleOf(gw, subject)),
      at: turn.endedAt,
      counts: turn.counts,
      isUndone: Boolean(turn.undone),
    };
  });

export const describeOverview = (gw: Gateway, viewer: Viewer): Overview => ({
  waiting: listWaiting(gw, viewer),
  running: listRunning(gw, viewer),
  turns: listTurns(gw, viewer),
});
