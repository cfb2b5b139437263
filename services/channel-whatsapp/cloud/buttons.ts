// Shows a choice as the Cloud API allows: up to three reply buttons, or else lists of up to ten rows.
import { shorten } from '../../../shared/markdown/write.ts';
import type { Button } from '../../../shared/wire/channel.ts';

export const MAX_BODY_CHARS = 1024;
const MAX_BUTTONS = 3;
const MAX_BUTTON_CHARS = 20;
const MAX_LIST_ROWS = 10;
const MAX_ROW_TITLE_CHARS = 24;
const MAX_DESCRIPTION_CHARS = 72;

interface ListTexts {
  choose: string;
  moreOptions(from: number, to: number, of: number): string;
}

const areDistinct = (titles: string[]) => new Set(titles).size === titles.length;

/**
 * Turns buttons into list rows. A label that is too long for the row's title is repeated in its description. Rows are
 * numbered if their titles would look the same.
 */
function rowsOf(buttons: Button[]) {
  const shouldNumberRows = !areDistinct(buttons.map(({ label }) => shorten(label, MAX_ROW_TITLE_CHARS)));
  return buttons.map(({ label, data }, index) => {
    const fullTitle = shouldNumberRows || !label.trim() ? `${index + 1}. ${label}` : label;
    const description = fullTitle.length > MAX_ROW_TITLE_CHARS ? shorten(label, MAX_DESCRIPTION_CHARS) : undefined;
    return { id: data, title: shorten(fullTitle, MAX_ROW_TITLE_CHARS), description };
  });
}

/** Builds the `interactive` field of each message to send. If a label is too long for a button, a list is used. */
export function interactiveMessages(text: string, buttons: Button[], texts: ListTexts): object[] {
  const labels = buttons.map(({ label }) => label.trim());
  if (
    labels.length <= MAX_BUTTONS &&
    areDistinct(labels) &&
    labels.every((title) => title && title.length <= MAX_BUTTON_CHARS)
  ) {
    const replies = buttons.map(({ data }, index) => ({ type: 'reply', reply: { id: data, title: labels[index] } }));
    return [{ type: 'button', body: { text }, action: { buttons: replies } }];
  }
  const allRows = rowsOf(buttons);
  return Array.from({ length: Math.ceil(allRows.length / MAX_LIST_ROWS) }, (_, page) => {
    const firstIndex = page * MAX_LIST_ROWS;
    const rows = allRows.slice(firstIndex, firstIndex + MAX_LIST_ROWS);
    const body = { text: page ? texts.moreOptions(firstIndex + 1, firstIndex + rows.length, allRows.length) : text };
    return { type: 'list', body, action: { button: texts.choose, sections: [{ rows }] } };
  });
}
