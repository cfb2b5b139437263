// Which message a typed number answers. Only one is on offer at a time, so a number never means two things.
import type { Button } from '../../shared/wire/channel.ts';

export interface Choice<Content> {
  message: string;
  buttons: Button[];
  content: Content;
}

/** The button that turns a request down. A choice that has one holds up the agent; any other is only an offer. */
export const refusalOf = ({ buttons }: { buttons: Button[] }) => buttons.find(({ style }) => style === 'danger');

export function createChoices<Content>(show: (choice: Choice<Content>) => void) {
  let current: Choice<Content> | undefined;
  let answered = false;
  const waiting: Choice<Content>[] = [];

  /** An offer gives way to whatever comes next. A request keeps its place until it is settled. */
  function advance() {
    while (waiting.length && !(current && refusalOf(current))) {
      current = waiting.shift();
      answered = false;
      if (current) show(current);
    }
  }

  function forget(message: string) {
    const place = waiting.findIndex((choice) => choice.message === message);
    if (place >= 0) waiting.splice(place, 1);
  }

  return {
    /** The choice that a number would answer now. */
    get current() {
      return answered ? undefined : current;
    },
    /** Every choice that is still to be answered, shown or not. */
    open: () => [...(current && !answered ? [current] : []), ...waiting],
    /** It takes no more answers. The current one keeps its place until its outcome has been shown. */
    markAnswered(message: string) {
      if (current?.message === message) answered = true;
      else forget(message);
    },
    /** Adds a choice, or replaces the one of the same message. */
    offer(choice: Choice<Content>) {
      const place = waiting.findIndex(({ message }) => message === choice.message);
      if (place >= 0) waiting[place] = choice;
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
