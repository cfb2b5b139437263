// Turns typed words into SQL. A search must find what the page shows, which is often not the text that is stored.
import type { Roster } from '../../../shared/config/people.ts';
import type { Condition } from './list.ts';

const MAX_SEARCH_WORDS = 6;

/** Gives the ways in which a word may match one part of a row. A way that the word rules out costs nothing. */
export type SearchField = (word: string) => Condition[];

export const textField =
  (sql: string): SearchField =>
  (word) => [[`${sql} LIKE ? ESCAPE '\\'`, `%${word.replace(/[\\%_]/g, '\\$&')}%`]];

/** A column of JSON, whose strings are shown without their escapes, and whose lists are shown as they are stored. */
export const jsonField =
  (column: string): SearchField =>
  (word) =>
    [...new Set([word, JSON.stringify(word).slice(1, -1)])].flatMap(textField(column));

/** A column of markdown. Its escapes and marks stand only beside punctuation, so a plain word needs no clean-up. */
export const markdownField =
  (column: string): SearchField =>
  (word) => {
    const bareWord = word.replace(/[\\`*]/g, '');
    if (!bareWord || /^[\p{L}\p{N}]+$/u.test(word)) return textField(column)(word);
    return textField(`replace(replace(replace(${column}, '\\', ''), '\`', ''), '*', '')`)(bareWord);
  };

export const rowNumberField: SearchField = (word) => (/^\d+$/.test(word) ? [['id = ?', Number(word)]] : []);

/** SQL for an id as it is shown, such as `terminal:local`. */
export const actorSql = (idColumn: string) => `replace(channel, 'channel-', '') || ':' || ${idColumn}`;

/** A sender's id with its channel, and the name of whoever has that id today. */
export const senderField =
  (people: Roster, idColumn: string): SearchField =>
  (word) => [
    ...textField(actorSql(idColumn))(word),
    ...people.all
      .filter(({ name, hasEntry }) => hasEntry && name.toLowerCase().includes(word.toLowerCase()))
      .flatMap((person) => person.accounts)
      .map(({ channel, id }): Condition => [`channel = ? AND ${idColumn} = ?`, channel, id]),
  ];

/** Pages put brackets and commas around ids, and end a shortened text with `…`. A copied word brings them along. */
const withoutSurroundingMarks = (word: string) => word.replace(/^[(“]+|[),”…]+$/g, '') || word;

/** One condition for each typed word: the word must be in one of the fields. A string names a column of plain text. */
export const searchConditions = (searchText: string | undefined, ...fields: (string | SearchField)[]) =>
  (searchText?.match(/\S{1,200}/g) ?? []).slice(0, MAX_SEARCH_WORDS).map((typed): Condition => {
    const word = withoutSurroundingMarks(typed);
    const ways = fields.flatMap((field) => (typeof field === 'string' ? textField(field) : field)(word));
    return [ways.map(([sql]) => `(${sql})`).join(' OR '), ...ways.flatMap(([, ...values]) => values)];
  });
