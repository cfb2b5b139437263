// Tracks which message's buttons a typed number selects. Only one is active at a time, so a number is never ambiguous.
import type { Button } from '../../shared/wire/channel.ts';

export interface Choice<Content> {
  message: string;
  buttons: Button[];
  content: Content;
}

/** The button that rejects a request. A choice with one blocks the agent; a choice without one is an optional offer. */
export const rejectButtonOf = ({ buttons }: { buttons: Button[] }) => buttons.find(({ style }) => style === 'danger');

export function createChoices<Content>(show: (choice: Choice<Content>) => void) {
  let current: Choice<Content> | undefined;
  let answered = false;
  const waiting: Choice<Content>[] = [];

  /** Shows the next choice. An optional offer is replaced at once, but a request stays active until it is closed. */
  function advance() {
    while (waiting.length && !(current && rejectButtonOf(current))) {
      current = waiting.shift();
      answered = false;
      if (current) show(current);
    }
  }

  function forget(message: string) {
    const index = waiting.findIndex((choice) => choice.message === message);
    if (index >= 0) waiting.splice(index, 1);
  }

  return {
    /** The choice that a number would answer now. */
    get current() {
      return answered ? undefined : current;
    },
    /** Every choice that is still to be answered, shown or not. */
    open: () => [...(current && !answered ? [current] : []), ...waiting],
    /** Stops a choice from taking answers. The active choice stays in place until its outcome has been shown. */
    markAnswered(message: string) {
      if (current?.message === message) answered = true;
      else forget(message);
    },
    /** Adds a choice, or replaces the one of the same message. */
    offer(choice: Choice<Content>) {
      const index = waiting.findIndex(({ message }) => message === choice.message);
      if (index >= 0) waiting[index] = choice;
      else if (current?.message !== choice.message) waiting.push(choice);
      else {
        current = choice;
        answered = false;
        show(choice);
      }
      advance();
    },
    close(message: string) {
      forget(message);
      if (current?.message === message) current = undefined;
      advance();
    },
  };
}
