// In the terminal, the user presses a card's button by typing its number. This file keeps one card active at a time and
// queues the others, so that a number is never ambiguous.
import type { Button } from '../../shared/wire/channel.ts';

export interface Choice<Content> {
  messageId: string;
  buttons: Button[];
  content: Content;
}

/** Finds a card's reject button. Only a request that the agent waits on has one; an offer such as Retry does not. */
export const rejectButtonOf = ({ buttons }: { buttons: Button[] }) => buttons.find(({ style }) => style === 'danger');

export function createChoiceQueue<Content>(show: (choice: Choice<Content>) => void) {
  let activeChoice: Choice<Content> | undefined;
  let isActiveChoiceAnswered = false;
  const queuedChoices: Choice<Content>[] = [];

  /**
   * Shows the next queued choice, unless the agent is waiting on the active one. An optional card, such as Retry, does
   * not block the queue.
   */
  function showNextChoice() {
    while (queuedChoices.length && !(activeChoice && rejectButtonOf(activeChoice))) {
      activeChoice = queuedChoices.shift();
      isActiveChoiceAnswered = false;
      if (activeChoice) show(activeChoice);
    }
  }

  function removeFromQueue(messageId: string) {
    const index = queuedChoices.findIndex((choice) => choice.messageId === messageId);
    if (index >= 0) queuedChoices.splice(index, 1);
  }

  return {
    /** The active choice, which the user answers by typing a button's number. Undefined once it has been answered. */
    get current() {
      return isActiveChoiceAnswered ? undefined : activeChoice;
    },
    /** Lists the unanswered choices: the active one and those in the queue. */
    open: () => [...(activeChoice && !isActiveChoiceAnswered ? [activeChoice] : []), ...queuedChoices],
    /** Marks a choice as answered, so that it takes no second answer. The next choice is shown only after `close`. */
    markAnswered(messageId: string) {
      if (activeChoice?.messageId === messageId) isActiveChoiceAnswered = true;
      else removeFromQueue(messageId);
    },
    /** Queues a choice. If its message already has a choice, as after an edit, the new choice replaces the old. */
    offer(choice: Choice<Content>) {
      const index = queuedChoices.findIndex(({ messageId }) => messageId === choice.messageId);
      if (index >= 0) queuedChoices[index] = choice;
      else if (activeChoice?.messageId !== choice.messageId) queuedChoices.push(choice);
      else {
        activeChoice = choice;
        isActiveChoiceAnswered = false;
        show(choice);
      }
      showNextChoice();
    },
    close(messageId: string) {
      removeFromQueue(messageId);
      if (activeChoice?.messageId === messageId) activeChoice = undefined;
      showNextChoice();
    },
  };
}
