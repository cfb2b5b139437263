// Escalation: a card or a result that does not reach its person follows them to their other channels, and a card then
// goes to the people in the workspace's `escalateTo`. It only adds deliveries. Who may decide stays as it was.
import type { Module } from '../../kernel/context.ts';
import {
  escalateIfUnanswered,
  escalateIfUndelivered,
  escalateToOthers,
  onCardRefused,
  stopWatchingChoice,
  watchCard,
} from './cards.ts';
import { followIfUndelivered, watchResult } from './results.ts';

export const escalation: Module = {
  onCardSent: watchCard,
  onCardUndelivered: onCardRefused,
  onChoiceClosed: stopWatchingChoice,
  onRunEnded: watchResult,
  timers: {
    'escalation.undelivered': escalateIfUndelivered,
    'escalation.unanswered': escalateIfUnanswered,
    'escalation.others': escalateToOthers,
    'escalation.result': followIfUndelivered,
  },
};
