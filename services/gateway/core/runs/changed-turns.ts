// The turns that changed a workspace, as the review page needs them. The undo feature keeps them and takes them back,
// and the review feature shows them. Features do not import one another, so they meet here.
import type { Sender } from '../../../../shared/wire/channel.ts';
import type { Gateway } from '../../kernel/context.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { ChoiceRow } from '../choices/store.ts';

/** Who undid something, as an actor of the audit log, and when. */
interface Undone {
  by: string;
  at: number;
}

export interface TurnView {
  run: string;
  session: string;
  workspace: string;
  title: string;
  channel: string;
  chat: string;
  sender: string;
  endedAt: number;
  hasCheckpoint: boolean;
  /** Absent if the changes could not be counted. */
  counts?: { files: number; added: number; removed: number };
  undone?: Undone;
  /** The files that were undone one at a time, by their paths in `change.read`. */
  undoneFiles: (Undone & { path: string })[];
}

/** One run's turn, a session's latest turn, or the latest turns of all. */
export type TurnQuery = { run: string } | { session: string } | { limit: number };

/** A wish to undo a turn or one of its files, or to redo that. */
export interface UndoWish {
  /** Where the card is offered. It must be a chat that may see the turn. */
  place: Place;
  by: Sender;
  run: string;
  path?: string;
  isRedo?: boolean;
}

/** How an undo goes on: with its card, with why it was not done, or with its result, as markdown. */
export type UndoAnswer = { choice: string } | { refusal: string } | { done: string };

export interface TurnKeeper {
  /** Lists turns, newest first, whoever may see them. */
  list(gw: Gateway, query: TurnQuery): TurnView[];
  /** Whether the person's rights and the turn's state allow this. It does not ask whether the workspace is busy. */
  mayUndo(gw: Gateway, wish: UndoWish): boolean;
  /** Returns a refusal as markdown, or has the plan made. `onUndoAnswered` is then called. */
  askUndo(gw: Gateway, wish: UndoWish): string | undefined;
  /** The runs that an open card would undo or redo. Empty for any other card. */
  runsOfCard(gw: Gateway, choice: ChoiceRow): string[];
}

declare module '../../kernel/context.ts' {
  interface Module {
    turnKeeper?: TurnKeeper;
    /** Called for each run of an undo or a redo, wherever it was asked for: with its card, and again after the vote. */
    onUndoAnswered?(gw: Gateway, run: string, answer: UndoAnswer): void;
    /** Called when a turn has been recorded, undone or redone. */
    onTurnsChanged?(gw: Gateway): void;
  }
}

const keeperOf = (gw: Gateway) => gw.modules.find((module) => module.turnKeeper)?.turnKeeper;

export const changedTurns: TurnKeeper['list'] = (gw, query) => keeperOf(gw)?.list(gw, query) ?? [];
export const mayUndo: TurnKeeper['mayUndo'] = (gw, wish) => keeperOf(gw)?.mayUndo(gw, wish) ?? false;
export const askUndo: TurnKeeper['askUndo'] = (gw, wish) => keeperOf(gw)?.askUndo(gw, wish);
export const runsOfUndoCard: TurnKeeper['runsOfCard'] = (gw, choice) => keeperOf(gw)?.runsOfCard(gw, choice) ?? [];

export function announceUndoAnswer(gw: Gateway, runs: string[], answer: UndoAnswer) {
  for (const run of runs) for (const module of gw.modules) module.onUndoAnswered?.(gw, run, answer);
}

export function announceTurnsChanged(gw: Gateway) {
  for (const module of gw.modules) module.onTurnsChanged?.(gw);
}
