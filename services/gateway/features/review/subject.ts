// Finds the turn or the card that the page names. One that the viewer may not see is treated as one that does not exist.

import type { Refusal } from '../../../../shared/wire/messages.ts';
import { NOT_FOUND } from '../../../../shared/wire/review.ts';
import { holdsUpWork, unsealChoice } from '../../core/choices/kind.ts';
import { type ChoiceRow, type Delivery, deliveriesOf, findChoice } from '../../core/choices/store.ts';
import { recipientOf, workspaceOfChoice } from '../../core/choices/voters.ts';
import { isServed } from '../../core/conversations/chats.ts';
import { findSession, type Session, sessionById } from '../../core/conversations/store.ts';
import { changedTurns, type TurnView } from '../../core/runs/changed-turns.ts';
import { findRun } from '../../core/runs/store.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf } from '../../kernel/machines/routing.ts';
import { placeOfRow } from '../../kernel/outbox/place.ts';
import { reviewTexts } from './texts.ts';
import { maySee, type Viewer } from './viewer.ts';

/** `author` is the id of whoever sent the turn's task, or owns the card. */
export type Subject = { workspace: string; author: string } & (
  | { kind: 'turn'; turn: TurnView; session: Session }
  | { kind: 'fork' | 'card'; card: ChoiceRow; session?: Session }
);

export const changeOfTurn = (run: string) => `turn:${run}`;
export const changeOfCard = (choice: string) => `card:${choice}`;

export const notFound = (gw: Gateway): Refusal => ({
  refused: true,
  code: NOT_FOUND,
  text: reviewTexts[gw.language].notFound,
});

/**
 * The page shows the cards about an agent's work. Those that change Caraka's own rules are decided only in the chat, so a
 * sign-in is never enough for them.
 */
export const isAboutWork = (card: ChoiceRow) => holdsUpWork(card) || card.kind === 'undo';

export function subjectOfTurn(gw: Gateway, viewer: Viewer, turn: TurnView): Subject | undefined {
  const session = sessionById(gw, turn.session);
  const { workspace, sender: author } = turn;
  return maySee(gw, viewer, session, author) ? { kind: 'turn', turn, session, workspace, author } : undefined;
}

export function subjectOfCard(gw: Gateway, viewer: Viewer, card: ChoiceRow | undefined) {
  if (!card || !isAboutWork(card)) return undefined;
  const session = findSession(gw, card.session ?? findRun(gw, card.run)?.session);
  const workspace = session?.workspace ?? workspaceOfOpenCard(gw, card);
  if (!workspace || !mayUse(gw, viewer, workspace)) return undefined;
  const wasSentToViewer = deliveriesOf(gw, card.id).some(
    (delivery) =>
      delivery.ending !== 'void' &&
      recipientOf(gw, delivery) === viewer.person &&
      isStillServed(gw, delivery, workspace),
  );
  if (!wasSentToViewer && !(card.session && session && maySee(gw, viewer, session, card.principal))) return undefined;
  return { kind: card.kind === 'fork' ? 'fork' : 'card', card, session, workspace, author: card.principal } as const;
}

/** An undo's plan may be offered outside any session. */
const workspaceOfOpenCard = (gw: Gateway, card: ChoiceRow) =>
  card.closedAt ? undefined : workspaceOfChoice(gw, unsealChoice(gw, card));

/** Whether the card's chat is still one in which its person is served, and may use the workspace. */
export function isStillServed(gw: Gateway, delivery: Delivery, workspace: string) {
  const place = placeOfRow(delivery);
  return isServed(gw, place, delivery.recipient) && mayUse(gw, place, workspace);
}

export function findSubject(gw: Gateway, viewer: Viewer, change: string): Subject | undefined {
  const [, kind, id] = /^(turn|card):(.+)$/.exec(change) ?? [];
  if (!id) return undefined;
  if (kind === 'card') return subjectOfCard(gw, viewer, findChoice(gw, id));
  const [turn] = changedTurns(gw, { run: id });
  return turn && subjectOfTurn(gw, viewer, turn);
}

export const whereaboutsOf = (gw: Gateway, workspace: string, title: string | null | undefined) => ({
  title: title ?? '',
  workspace,
  machine: machineOf(gw, workspace) ?? undefined,
});

export function titleOf(gw: Gateway, subject: Subject) {
  const run = findRun(gw, subject.kind === 'turn' ? subject.turn.run : subject.card.run);
  return run?.title || subject.session?.title;
}
