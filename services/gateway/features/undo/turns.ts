// Finds the turns that `/diff last`, `/undo` and `/redo` are about.

import * as z from 'zod/v4';
import { Sender } from '../../../../shared/wire/channel.ts';
import { latestSessionIn } from '../../core/conversations/store.ts';
import { isDirectChatOfOperator, isOwnChat } from '../../core/people/access.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { ChangedTurn } from './store.ts';
import { changedTurnsIn } from './store.ts';

/** Whether the turn may be shown in this chat. A chat sees its own turns, and an operator's direct chat sees all. */
export const isVisibleAt = (gw: Gateway, place: Place, workspace: string, turn: ChangedTurn) =>
  isDirectChatOfOperator(gw, place, workspace) || isOwnChat(gw, place, turn);

/**
 * Lists the changed turns that a command at `place` can act on, newest first. In a session's thread, lists only that
 * session's turns, if it has any.
 */
export function turnsAt(gw: Gateway, place: Place, workspace: string) {
  const visibleTurns = changedTurnsIn(gw, workspace).filter((turn) => isVisibleAt(gw, place, workspace, turn));
  const threadSession = place.thread ? latestSessionIn(gw, place, workspace) : undefined;
  const sessionTurns = visibleTurns.filter(({ session }) => session === threadSession?.id);
  return sessionTurns.length ? sessionTurns : visibleTurns;
}

/** `path` is set if only that file of the last turn is to be undone. */
const UndoCommand = z.object({ name: z.literal('undo'), by: Sender, count: z.number(), path: z.string().optional() });
export type UndoCommand = z.infer<typeof UndoCommand>;

/** A /diff, /undo or /redo command that waits until the runner has reported all finished turns. */
export const TurnCommand = z.discriminatedUnion('name', [
  /** `whyNoDiff` is set if `/diff` found no uncommitted changes and falls back to the last turn. It says why. */
  z.object({ name: z.literal('diff'), whyNoDiff: z.string().optional() }),
  UndoCommand,
  z.object({ name: z.literal('redo'), by: Sender }),
]);

/**
 * Runs the command once the runner has reported every finished turn. A turn's changes are reported after its answer, so
 * a quick `/undo` would otherwise undo the turn before it.
 */
export function runOnceTurnsAreReported(
  gw: Gateway,
  place: Place,
  workspace: string,
  command: z.infer<typeof TurnCommand>,
): undefined {
  orderAnyRunner(gw, { type: 'evidence.flush', workspace }, { place, memo: command });
}
