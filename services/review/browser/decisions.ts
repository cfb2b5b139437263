// Votes on cards, and the way from Undo to its plan.
import type { Live } from '../common/api.ts';
import { call } from './api.ts';
import { type Actions, closest, find, texts } from './dom.ts';
import { closeSheet, openSheet, showSheet, showToast } from './sheets.ts';

interface Options {
  change: string;
  refresh(): Promise<void>;
  open(change: string): void;
}

export function startDecisions({ change, refresh, open }: Options) {
  const planSheet = find('#plan-sheet');
  let hasVoted = false;
  let done: string | undefined;
  /** Whether the person has accepted a plan. Its sheet then stays open until the undo is done or has failed. */
  let isUndoing = false;

  function closeEmptyPlan() {
    const isEmpty = !find('#plan > *') && !find('.problem > *', planSheet ?? undefined);
    if (openSheet() !== planSheet || !isEmpty || planSheet?.classList.contains('is-asking')) return;
    if (isUndoing && !done) return;
    closeSheet();
    if (done) showToast(done);
  }

  async function vote(button: HTMLElement, note?: string) {
    const ballot = closest('.ballot', button);
    const { card = '', digest = '' } = ballot?.dataset ?? {};
    if (!ballot || ballot.inert) return;
    ballot.inert = true;
    hasVoted = true;
    const isPlan = openSheet() === planSheet;
    isUndoing = isPlan && button.matches('.good');
    try {
      await call('vote', { card, digest, value: button.dataset.value ?? '', note });
      if (!isPlan) closeSheet();
    } finally {
      await refresh();
      ballot.inert = false;
    }
    if (isPlan) return;
    // The outcome is at the top, and the button that had the focus is gone.
    if (find('#status > *')) scrollTo(0, 0);
    (button.isConnected ? button : find('h1'))?.focus({ preventScroll: true });
  }

  /** Until the gateway has answered, the sheet hides what is left in it from an earlier undo. */
  async function askForPlan(redo: boolean, path?: string) {
    const heading = find('#plan-sheet h2');
    if (heading) heading.textContent = redo ? texts.redo : texts.undo;
    isUndoing = false;
    planSheet?.classList.add('is-asking');
    showSheet('plan-sheet');
    try {
      await call('undo', { change, path, redo });
      await refresh();
    } finally {
      planSheet?.classList.remove('is-asking');
    }
    closeEmptyPlan();
  }

  const actions: Actions = {
    vote,
    async answer(button) {
      const field = find<HTMLTextAreaElement>('textarea', button.parentElement ?? undefined);
      if (field?.reportValidity()) await vote(button, field.value);
    },
    options: () => showSheet('options-sheet'),
    plan: () => showSheet('plan-sheet'),
    undo: () => askForPlan(false),
    redo: () => askForPlan(true),
    undoFile(button) {
      const file = closest('.file', button);
      return askForPlan(Boolean(file?.classList.contains('is-undone')), file?.dataset.path);
    },
  };

  function onLive({ state }: Live) {
    done = state?.done;
    closeEmptyPlan();
    if (openSheet()?.id === 'options-sheet' && !find('#options > *')) closeSheet();
    // A card that someone else replaced is only pointed to, so that no button changes under a reader's finger.
    if (hasVoted && state?.replacedBy) open(state.replacedBy);
  }
  return { actions, onLive };
}
