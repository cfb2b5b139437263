// Reads and writes memory's tables. An item is a note or a finished task, and is stored under one id in one chat.
// `memories` holds the items, and `memoryTerms` is their search index. `sessionMemories` records which items each
// session's agent has seen. `observing` holds finished turns until they are indexed as items.

import * as z from 'zod/v4';
import { newId, sha256 } from '../../../../shared/base/ids.ts';
import type { Row } from '../../../../shared/schema/rows.ts';
import type { Order } from '../../../../shared/wire/messages.ts';
import type { Gateway } from '../../kernel/context.ts';
import { SealedText, seal, sealedAs, unseal } from '../../kernel/store/sealed.ts';
import { sqlOf } from '../../kernel/store/sql.ts';
import { termsOf } from './words.ts';

export type MemoryItem = Row<'memories'>;
export type MemoryOwner = Pick<MemoryItem, 'channel' | 'chat' | 'sender'>;

/**
 * Returns the owner's scope: the id shared by all of one sender's memory items in one chat. Undefined if they have no
 * items. The scope stays the same when a room gets a new chat id.
 */
export const scopeOf = (gw: Gateway, { channel, chat, sender }: MemoryOwner) =>
  sqlOf(gw)
    .texts`SELECT scope FROM memories WHERE channel = ${channel} AND chat = ${chat} AND sender = ${sender} LIMIT 1`[0];

/**
 * Returns the prefix that is added to each term in the search index. It limits a search to one owner's notes, or to
 * that owner's observations in one workspace.
 */
export const termPrefixOf = (scope: string, workspace?: string) => sha256(`${scope} ${workspace ?? ''}`).slice(0, 10);

interface NewItem extends MemoryOwner {
  text: string;
  /** The text from which the item's search terms are taken. Defaults to `text`. */
  about?: string;
  /**
   * The workspace of the finished task that this item records. Absent for a person's note, which applies in every
   * workspace.
   */
  workspace?: string;
}

/** Stores a memory item and indexes it for search. Returns the item's id. */
export function addItem(gw: Gateway, item: NewItem) {
  const { channel, chat, sender, workspace, text, about: searchableText = text } = item;
  const scope = scopeOf(gw, item) ?? newId();
  const indexColumns = { scope, termPrefix: termPrefixOf(scope, workspace), terms: termsOf(searchableText).join(' ') };
  const kind = workspace ? 'observation' : 'note';
  return sqlOf(gw).insert('memories', {
    kind,
    channel,
    chat,
    sender,
    workspace,
    text,
    ...indexColumns,
    createdAt: Date.now(),
  });
}

export const findItem = (gw: Gateway, id: number) => sqlOf(gw).from('memories').get`WHERE id = ${id}`;

/** Returns the items in the order of `ids`. */
export const itemsByIds = (gw: Gateway, ids: number[]) =>
  sqlOf(gw).from('memories')
    .all`JOIN json_each(${JSON.stringify(ids)}) AS wanted ON memories.id = wanted.value ORDER BY wanted.key`;

/** Selects the items of one kind that any of the owners has, but for the observations of `hiddenWorkspaces`. */
interface ItemFilter {
  owners: MemoryOwner[];
  kind: MemoryItem['kind'];
  hiddenWorkspaces?: string[];
}

export function countItems(gw: Gateway, { owners, kind, hiddenWorkspaces = [] }: ItemFilter) {
  const countOf = ({ channel, chat, sender }: MemoryOwner) =>
    sqlOf(gw).count`SELECT count(*) FROM memories
      WHERE channel = ${channel} AND chat = ${chat} AND sender = ${sender} AND kind = ${kind}
      AND coalesce(workspace, '') NOT IN (SELECT value FROM json_each(${JSON.stringify(hiddenWorkspaces)}))`;
  return owners.reduce((total, owner) => total + countOf(owner), 0);
}

export function newestItems(gw: Gateway, { owners, kind, hiddenWorkspaces = [] }: ItemFilter, limit: number) {
  const newestOf = ({ channel, chat, sender }: MemoryOwner) =>
    sqlOf(gw).from('memories')
      .all`WHERE channel = ${channel} AND chat = ${chat} AND sender = ${sender} AND kind = ${kind}
      AND coalesce(workspace, '') NOT IN (SELECT value FROM json_each(${JSON.stringify(hiddenWorkspaces)}))
      ORDER BY id DESC LIMIT ${limit}`;
  return owners
    .flatMap(newestOf)
    .sort((a, b) => b.id - a.id)
    .slice(0, limit);
}

export function oldestObservations(gw: Gateway, owners: MemoryOwner[], limit: number) {
  const oldestOf = ({ channel, chat, sender }: MemoryOwner) =>
    sqlOf(gw).from('memories').all`WHERE channel = ${channel} AND chat = ${chat} AND sender = ${sender}
      AND kind = 'observation' ORDER BY id LIMIT ${limit}`;
  return owners
    .flatMap(oldestOf)
    .sort((a, b) => a.id - b.id)
    .slice(0, limit);
}

/** The slugs of the workspaces in which the owner has observations. */
export const observedWorkspaces = (gw: Gateway, { channel, chat, sender }: MemoryOwner) =>
  sqlOf(gw).texts`SELECT DISTINCT workspace FROM memories
    WHERE channel = ${channel} AND chat = ${chat} AND sender = ${sender} AND kind = 'observation'`;

/** Parses ids that a query returned as one JSON array, which is far faster than a row for each id. */
const parseIds = ([json = '[]']: string[]): number[] => JSON.parse(json);

/** The ids of the newest items that hold a term. */
export function idsOfItemsWithTerm(gw: Gateway, prefixedTerm: string, limit: number) {
  const quotedTerm = `"${prefixedTerm}"`;
  return parseIds(sqlOf(gw).texts`SELECT json_group_array(rowid) FROM
    (SELECT rowid FROM memoryTerms WHERE memoryTerms MATCH ${quotedTerm} ORDER BY rowid DESC LIMIT ${limit})`);
}

const OwnerWithCount = z.object({ channel: z.string(), chat: z.string(), sender: z.string(), count: z.number() });

export const observationCountsByOwner = (gw: Gateway) =>
  sqlOf(gw).select(OwnerWithCount).all`SELECT channel, chat, sender, count(*) AS count FROM memories
    WHERE kind = 'observation' GROUP BY channel, chat, sender`;

export const observationsBefore = (gw: Gateway, time: number, limit: number) =>
  sqlOf(gw).from('memories').all`WHERE kind = 'observation' AND createdAt < ${time} LIMIT ${limit}`;

export function deleteItem(gw: Gateway, id: number) {
  sqlOf(gw).run`DELETE FROM memories WHERE id = ${id}`;
}

export function moveItems(gw: Gateway, channel: string, from: string, to: string) {
  sqlOf(gw).update('memories', { channel, chat: from }, { chat: to });
}

/** The next item to copy to the memory server. Notes go first. */
export const nextUncopiedItem = (gw: Gateway) =>
  sqlOf(gw).from('memories').get`WHERE remote IS NULL ORDER BY kind, id LIMIT 1`;

export const itemByRemoteId = (gw: Gateway, remote: string) =>
  sqlOf(gw).from('memories').get`WHERE remote = ${remote} AND remote != ''`;

/**
 * Stores the memory server's id for an item, or an empty string if the server refused it. Returns false if the item has
 * been erased meanwhile.
 */
export const saveRemoteId = (gw: Gateway, id: number, remote: string) =>
  sqlOf(gw).update('memories', { id }, { remote }) > 0;

export const itemIdsSeenInSession = (gw: Gateway, session: string) =>
  new Set(parseIds(sqlOf(gw).texts`SELECT json_group_array(item) FROM sessionMemories WHERE session = ${session}`));

export function markItemSeen(gw: Gateway, session: string, item: number) {
  sqlOf(gw).insert('sessionMemories', { session, item }, 'IGNORE');
}

export function clearSeenItems(gw: Gateway, session: string) {
  sqlOf(gw).run`DELETE FROM sessionMemories WHERE session = ${session}`;
}

const FinishedTurn = z.object({ task: z.string(), answer: z.string(), tools: z.string() });
export type FinishedTurn = z.infer<typeof FinishedTurn>;
const SealedTurn = sealedAs(FinishedTurn);

export function saveUnindexedTurn(gw: Gateway, run: string, turn: FinishedTurn) {
  sqlOf(gw).insert('observing', { run, turn: seal(gw, SealedTurn, turn) });
}

export function takeUnindexedTurn(gw: Gateway, run: string) {
  const row = sqlOf(gw).from('observing').get`WHERE run = ${run}`;
  sqlOf(gw).run`DELETE FROM observing WHERE run = ${run}`;
  return row && unseal(gw, SealedTurn, row.turn);
}

/**
 * The format in which release 1.0.0 stored a job to copy an item to the memory server. Its `shelf` is now called
 * `scope`.
 */
const SealedLegacyStoreJob = sealedAs(
  z.object({ id: z.number(), shelf: z.string(), kind: z.enum(['note', 'observation']), text: z.string() }),
);

const SealedLegacyReportJob = sealedAs(z.object({ context: z.string(), claim: z.string() }));

/**
 * Release 1.0.0 kept unfinished calls to the Titen memory server in `titenJobs`. This function empties that table and
 * returns the calls as orders.
 */
export function takeLegacyJobs(gw: Gateway) {
  const rows = sqlOf(gw).from('titenJobs').all`ORDER BY id`;
  sqlOf(gw).run`DELETE FROM titenJobs`;
  return rows.map(({ kind, content }): Order<'memory'> => {
    if (kind === 'purge') return { type: 'memory.erase', remote: unseal(gw, SealedText, content) };
    if (kind === 'report') {
      const { context: serverSearchId, claim: serverPickId } = unseal(gw, SealedLegacyReportJob, content);
      return { type: 'memory.used', recall: serverSearchId, claim: serverPickId };
    }
    const { id, shelf: scope, ...item } = unseal(gw, SealedLegacyStoreJob, content);
    return { type: 'memory.store', item: id, scope, ...item };
  });
}
