// Describes a turn or a card for the page, and passes on its requests to undo a turn.

import type { Refusal, RequestOf } from '../../../../shared/wire/messages.ts';
import type { Change } from '../../../../shared/wire/review.ts';
import { optionsOf } from '../../core/choices/kind.ts';
import { type ChoiceRow, openChoices, votesOf } from '../../core/choices/store.ts';
import { choiceTexts } from '../../core/choices/texts.ts';
import { askUndo, mayUndo, runsOfUndoCard } from '../../core/runs/changed-turns.ts';
import type { Gateway } from '../../kernel/context.ts';
import { describeCard } from './cards.ts';
import { useOfComments } from './comments.ts';
import { newsOf, recordNews } from './live.ts';
import { changeOfCard, findSubject, notFound, type Subject, subjectOfCard, titleOf, whereaboutsOf } from './subject.ts';
import { seatIn, type Viewer } from './viewer.ts';

type TurnSubject = Extract<Subject, { kind: 'turn' }>;

/** The plan's card goes to the turn's own chat if the viewer is there, and otherwise to their direct chat. */
function undoRequestOf(gw: Gateway, viewer: Viewer, { turn, session, author }: TurnSubject) {
  const seat = session.channel === viewer.channel ? seatIn(gw, viewer, session, author) : undefined;
  const { channel, chat, thread, session: sessionId } = seat ?? viewer;
  return { place: { channel, chat, thread, session: sessionId }, by: viewer.sender, run: turn.run };
}

function describeTurn(gw: Gateway, viewer: Viewer, subject: TurnSubject) {
  const { turn, workspace } = subject;
  const plans = openChoices(gw, { kind: 'undo' }).filter(
    (plan) => runsOfUndoCard(gw, plan).includes(turn.run) && subjectOfCard(gw, viewer, plan),
  );
  return {
    at: turn.endedAt,
    counts: turn.counts,
    isUndone: Boolean(turn.undone),
    undonePaths: turn.undoneFiles.map(({ path }) => path),
    cards: plans.map((plan) => describeCard(gw, viewer, plan, workspace)),
    progress: newsOf(gw, turn.run),
    mayUndo: mayUndo(gw, { ...undoRequestOf(gw, viewer, subject), isRedo: Boolean(turn.undone) }),
  };
}

/** The words with which the chat's card was closed, or once those are forgotten, who chose what. */
function describeOutcome(gw: Gateway, card: ChoiceRow) {
  const texts = choiceTexts[gw.language];
  const label = optionsOf(card).find(({ value }) => value === card.outcome)?.label;
  const names = new Set(votesOf(gw, card.id).flatMap(({ value, name }) => (value === card.outcome ? name : [])));
  const decision = label && names.size > 0 && texts.chose(texts.together([...names]), label);
  return newsOf(gw, card.id)?.text || decision || (card.outcome === 'expired' ? texts.expired : texts.closed);
}

/** One request can take several cards, as an agent's questions do. A fork has one open card at most. */
function findSuccessor(gw: Gateway, viewer: Viewer, { request, kind, session }: ChoiceRow) {
  const filter = request ? { request } : kind === 'fork' && session && { kind, session };
  return filter ? openChoices(gw, filter).find((open) => subjectOfCard(gw, viewer, open)) : undefined;
}

function describeOwnCard(gw: Gateway, viewer: Viewer, { kind, card, workspace }: Exclude<Subject, TurnSubject>) {
  const successor = card.closedAt ? findSuccessor(gw, viewer, card) : undefined;
  return {
    at: card.createdAt,
    isUndone: false,
    undonePaths: [],
    cards: card.closedAt ? [] : [describeCard(gw, viewer, card, workspace)],
    closed: card.closedAt ? { text: card.shown, outcome: describeOutcome(gw, card) } : undefined,
    replacedBy: successor && changeOfCard(successor.id),
    progress: kind === 'fork' && card.session ? newsOf(gw, card.session) : undefined,
    mayUndo: false,
  };
}

export function describeChange(gw: Gateway, viewer: Viewer, request: RequestOf<'review.change'>): Change | Refusal {
  const subject = findSubject(gw, viewer, request.change);
  if (!subject) return notFound(gw);
  const change: Change = {
    kind: subject.kind,
    ...whereaboutsOf(gw, subject.workspace, titleOf(gw, subject)),
    ...(subject.kind === 'turn' ? describeTurn(gw, viewer, subject) : describeOwnCard(gw, viewer, subject)),
    comments: useOfComments(gw, viewer, subject),
  };
  if (request.brief) for (const shown of [...change.cards, change.closed]) if (shown) shown.text = '';
  return change;
}

export function requestUndo(gw: Gateway, viewer: Viewer, { change, path, redo }: RequestOf<'review.undo'>) {
  const subject = findSubject(gw, viewer, change);
  if (subject?.kind !== 'turn') return notFound(gw);
  const { run } = subject.turn;
  const refusal = askUndo(gw, { ...undoRequestOf(gw, viewer, subject), path, isRedo: redo });
  if (refusal) return { refused: true, text: refusal } as const;
  recordNews(gw, run, { state: 'working' });
  return undefined;
}
