// /diff: the uncommitted changes, those since a revision, or those of the last turn.

import { paragraphs } from '../../../../shared/markdown/write.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import type { Command } from '../../core/conversations/command.ts';
import { notify, showResult } from '../../core/conversations/messages.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import type { Place } from '../../kernel/outbox/place.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { undoTexts } from './texts.ts';
import { runOnceTurnsAreReported, turnsAt } from './turns.ts';

const LAST_TURN_WORD = /^(?:last|turn|last turn|terakhir)$/i;

export const diffCommand: Command = {
  name: 'diff',
  everyday: true,
  argument: '[last|branch]',
  about: {
    en: "Get the uncommitted changes, the last task's, or all since a branch or commit",
    id: 'Ambil perubahan yang belum di-commit, dari tugas terakhir, atau sejak suatu branch atau commit',
  },
  run: inWorkspace((gw, message, against, workspace) => {
    if (LAST_TURN_WORD.test(against)) return runOnceTurnsAreReported(gw, message, workspace, { name: 'diff' });
    orderAnyRunner(gw, { type: 'diff', workspace, against: against || undefined }, { place: message });
    return undefined;
  }),
};

/** Shows the result of `/diff`. If nothing is uncommitted, shows the last turn's changes instead. */
export function onDiff(gw: Gateway, result: ResultOf<'diff'>, { order, place }: OutboxEntry<'diff'>) {
  if (result.type !== 'nothing' || !place) showResult(gw, result, { place });
  else if (order.against) notify(gw, place, result.text);
  else runOnceTurnsAreReported(gw, place, order.workspace, { name: 'diff', whyNoDiff: result.text });
}

export function diffLastTurn(gw: Gateway, place: Place, workspace: string, whyNoDiff?: string) {
  const texts = undoTexts[gw.language];
  const turn = turnsAt(gw, place, workspace).find(({ undo }) => !undo);
  if (!turn) return notify(gw, place, whyNoDiff ?? texts.noChangedTurn);
  if (!turn.hasCheckpoint) return notify(gw, place, paragraphs(whyNoDiff, texts.lastTurnUnknown));
  const preface = whyNoDiff ? texts.lastTurnInstead : texts.lastTurn;
  orderAnyRunner(gw, { type: 'diff.turn', workspace, run: turn.run }, { place, memo: preface });
}

/** Shows a turn's changes, after the preface in `memo` if there is one. */
export function onTurnDiff(gw: Gateway, result: ResultOf<'diff.turn'>, { place, memo }: OutboxEntry<'diff.turn'>) {
  const preface = result.type === 'text' && typeof memo === 'string' && memo;
  showResult(gw, { ...result, text: paragraphs(preface, result.text) }, { place });
}
