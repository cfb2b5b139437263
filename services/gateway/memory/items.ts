// What is remembered. An item belongs to one person in one chat, and is recalled for nobody else.
import { newId, sha256 } from '../../../shared/ids.ts';
import type { Sql } from '../../../shared/store/sql.ts';
import { termsOf } from './words.ts';

export interface Owner {
  channel: string;
  chat: string;
  sender: string;
}

export interface Item extends Owner {
  id: number;
  kind: 'note' | 'observation';
  shelf: string;
  workspace: string | null;
  text: string;
  terms: string;
  remote: string | null;
  createdAt: number;
}

/** Names all that an owner has, if anything. It stays the same when a room gets a new id. */
export const shelfOf = (db: Sql, { channel, chat, sender }: Owner) =>
  db.get<Item>`SELECT shelf FROM memories WHERE channel = ${channel} AND chat = ${chat} AND sender = ${sender}`?.shelf;

/** Goes before each term in the index, so that a search reads only the notes, or one workspace, of one shelf. */
export const drawerOf = (shelf: string, workspace?: string) => sha256(`${shelf} ${workspace ?? ''}`).slice(0, 10);

export const findItem = (db: Sql, id: number) => db.get<Item>`SELECT * FROM memories WHERE id = ${id}`;

interface NewItem extends Owner {
  text: string;
  /** The part of the text by which it is found, if not all. */
  about?: string;
  /** An observation's. A note holds in every workspace. */
  workspace?: string;
}

export function addItem(db: Sql, item: NewItem) {
  const { channel, chat, sender, workspace, text, about = text } = item;
  const shelf = shelfOf(db, item) ?? newId();
  return db.count`INSERT INTO memories (kind, channel, chat, sender, workspace, text, shelf, drawer, terms, createdAt)
    VALUES (${workspace ? 'observation' : 'note'}, ${channel}, ${chat}, ${sender}, ${workspace}, ${text},
      ${shelf}, ${drawerOf(shelf, workspace)}, ${termsOf(about).join(' ')}, ${Date.now()}) RETURNING id`;
}

/** Leaves out what a screen would not show, which Titen also refuses. */
export const visible = (text: string) =>
  text
    .replace(/\r\n?|[\u2028\u2029]/g, '\n')
    .replace(/\p{Cc}\[[\d;]*m|(?![\t\n])[\p{Cc}\p{Cs}\p{Bidi_Control}\u{e0000}-\u{e007f}]/gu, '')
    .trim();
