// In the terminal, the user presses a card's button by typing its number. This file keeps one card active at a time and
// queues the others, so that a number is never ambiguous.
import type { Button } from '../../shared/wire/channel.ts';

export interface Choice<Content> {
  message: string;
  buttons: Button[];
  content: Content;
}

/** Finds a card's reject button. Only a request that the agent waits on has one; an offer such as Retry does not. */
export const rejectButtonOf = ({ buttons }: { buttons: Button[] }) => buttons.find(({ style }) => style === 'danger');

export function createChoices<Content>(show: (choice: Choice<Content>) => void) {
  let current: Choice<Content> | undefined;
  let isCurrentAnswered = false;
  const queuedChoices: Choice<Content>[] = [];

  /** Shows the next choice. An optional offer is replaced at once, but a request stays active until it is closed. */
  function showNextChoice() {
    while (queuedChoices.length && !(current && rejectButtonOf(current))) {
      current = queuedChoices.shift();
      isCurrentAnswered = false;
      if (current) show(current);
    }
  }

  function removeFromQueue(message: string) {
    const index = queuedChoices.findIndex((choice) => choice.message === message);
    if (index >= 0) queuedChoices.splice(index, 1);
  }

  return {
    /** The choice that a number would answer now. */
    get current() {
      return isCurrentAnswered ? undefined : current;
    },
    /** Every choice that is still to be answered, shown or not. */
    open: () => [...(current && !isCurrentAnswered ? [current] : []), ...queuedChoices],
    /** Marks a choice as answered, so that it takes no second answer. The next choice is shown only after `close`. */
    markAnswered(message: string) {
      if (current?.message === message) isCurrentAnswered = true;
      else removeFromQueue(message);
    },
    /** Queues a choice. If its message already has a choice, as after an edit, the new choice replaces the old. */
    offer(choice: Choice<Content>) {
      const index = queuedChoices.findIndex(({ message }) => message === choice.message);
      if (index >= 0) queuedChoices[index] = choice;
      else if (current?.message !== choice.message) queuedChoices.push(choice);
      else {
        current = choice;
        isCurrentAnswered = false;
        show(choice);
      }
      showNextChoice();
    },
    close(message: string) {
      removeFromQueue(message);
      if (current?.message === message) current = undefined;
      showNextChoice();
    },
  };
}
