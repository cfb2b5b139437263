// Shows a choice as the Cloud API allows: up to three reply buttons, or else lists of up to ten rows.
import { shorten } from '../../../shared/markdown/write.ts';
import type { Button } from '../../../shared/wire/channel.ts';

export const MAX_BODY_CHARS = 1024;
const MAX_BUTTONS = 3;
const BUTTON_CHARS = 20;
const MAX_ROWS = 10;
const ROW_CHARS = 24;
const DESCRIPTION_CHARS = 72;

interface Texts {
  choose: string;
  moreOptions(from: number, to: number, of: number): string;
}

const areDistinct = (titles: string[]) => new Set(titles).size === titles.length;

/** A truncated title gets the label as its description. Rows are numbered if their titles would look the same. */
function rowsOf(buttons: Button[]) {
  const numbered = !areDistinct(buttons.map(({ label }) => shorten(label, ROW_CHARS)));
  return buttons.map(({ label, data }, index) => {
    const whole = numbered || !label.trim() ? `${index + 1}. ${label}` : label;
    const description = whole.length > ROW_CHARS ? shorten(label, DESCRIPTION_CHARS) : undefined;
    return { id: data, title: shorten(whole, ROW_CHARS), description };
  });
}

/** Builds the `interactive` field of each message to send. If a label is too long for a button, a list is used. */
export function interactiveMessages(text: string, buttons: Button[], texts: Texts): object[] {
  const labels = buttons.map(({ label }) => label.trim());
  if (labels.length <= MAX_BUTTONS && areDistinct(labels) && labels.every((it) => it && it.length <= BUTTON_CHARS)) {
    const replies = buttons.map(({ data }, index) => ({ type: 'reply', reply: { id: data, title: labels[index] } }));
    return [{ type: 'button', body: { text }, action: { buttons: replies } }];
  }
  const all = rowsOf(buttons);
  return Array.from({ length: Math.ceil(all.length / MAX_ROWS) }, (_, page) => {
    const from = page * MAX_ROWS;
    const rows = all.slice(from, from + MAX_ROWS);
    const body = { text: page ? texts.moreOptions(from + 1, from + rows.length, all.length) : text };
    return { type: 'list', body, action: { button: texts.choose, sections: [{ rows }] } };
  });
}
