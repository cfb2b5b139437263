// Builds receipts. A receipt reports what a card showed, who got it and how they voted. It comes from signed audit
// rows, but for the card's text, which must match a signed hash, and for how each delivery ended.
import type { Database } from 'better-sqlite3';
import { actorOf } from '../../shared/base/actor.ts';
import { type AuditRow, cardHash, detailOf } from '../../shared/schema/chain.ts';
import type { AuditEvent } from '../../shared/schema/events.ts';
import { createSql, type Sql } from '../../shared/schema/sql.ts';
import { auditRowById, findSigningKey } from './chain.ts';

/** An audit row with the fields of its detail. */
type Entry = Record<string, unknown> & AuditRow;

const toEntry = (row: AuditRow): Entry => ({ ...detailOf(row), ...row });

const entriesOf = (entries: Entry[], ...events: AuditEvent[]) =>
  entries.filter((entry) => events.some((event) => event === entry.event));

const isSigned = (db: Sql, keys: Buffer[], row: AuditRow) =>
  Boolean(findSigningKey(keys, auditRowById(db, row.id - 1)?.hash ?? '', row));

const isRefusedForLackOfApprovers = ({ event, by }: Entry) => event === 'request.rejected' && by === 'no-approver';

/** The row that names the person who sent a run's task. Someone without an entry in `people` has none. */
const findNamedSender = (db: Sql, run: string | null) =>
  db.from('audit').all`WHERE run = ${run} AND event = 'run.queued'`.map(toEntry).find(({ person }) => person);

function readDeliveries(db: Sql, choiceId: string, entries: Entry[]) {
  // A delivery and its audit row are written together, so both lists are in the same order.
  const storedDeliveries = db.from('deliveries').all`WHERE choice = ${choiceId} ORDER BY rowid`;
  // A lone card is replaced only by its own next step, such as the card that asks for a note. That is not worth showing.
  const endings = storedDeliveries.map(({ ending }) =>
    ending === 'replaced' && storedDeliveries.length === 1 ? null : ending,
  );
  return entriesOf(entries, 'choice.offered', 'choice.delivered').map(({ to, recipient, chat, why, at }, index) => ({
    to: `${to}`,
    person: recipient ?? entries.find(({ actor }) => actor === to)?.person,
    chat: `${chat}`,
    why: `${why ?? 'own'}`,
    at: new Date(at),
    ending: endings[index] ?? undefined,
  }));
}

/** If an edit of the config lets earlier votes suffice, `choice.decided` repeats the last of them. It counts once. */
const readVotes = (entries: Entry[]) =>
  entriesOf(entries, 'choice.voted', 'choice.decided')
    .filter(
      (vote, index, votes) =>
        votes.findIndex(({ actor, outcome }) => actor === vote.actor && outcome === vote.outcome) === index,
    )
    .map(({ actor, person, outcome, at }) => ({ by: actor, person, value: `${outcome}`, at: new Date(at) }));

function readCardReceipt(db: Sql, keys: Buffer[], choiceId: string) {
  const choiceJsonFragment = `"choice":${JSON.stringify(choiceId)}`;
  const cardEntries = db.from('audit').all`WHERE instr(detail, ${choiceJsonFragment}) ORDER BY id`.map(toEntry);
  const [offerEvent] = entriesOf(cardEntries, 'choice.offered');
  if (!offerEvent) return undefined;
  const senderEvent = findNamedSender(db, offerEvent.run);
  const entries = senderEvent ? [senderEvent, ...cardEntries] : cardEntries;
  const [requestEvent] = entriesOf(entries, 'request.asked');
  const [closeEvent] = entriesOf(entries, 'choice.decided', 'choice.closed');
  const card = db.from('choices').get`WHERE id = ${choiceId}`;
  const isCardTextIntact = card && cardHash(card.shown, card.options) === offerEvent.shown;
  const votes = readVotes(entries);

  const doesDecisionMatchLog =
    !card?.decidedBy || (card.decidedBy === closeEvent?.actor && card.outcome === closeEvent.outcome);
  const areStoredVotesInLog = db.from('votes').all`WHERE choice = ${choiceId}`.every((stored) =>
    votes.some(({ by, value }) => by === actorOf(stored.channel, stored.voter) && value === stored.value),
  );
  const faults = {
    row: !entries.every((entry) => isSigned(db, keys, entry)),
    text: Boolean(card && !isCardTextIntact),
    decision: !doesDecisionMatchLog || !areStoredVotesInLog,
  };
  return {
    choice: choiceId,
    kind: offerEvent.kind,
    run: offerEvent.run,
    to: offerEvent.to,
    chat: offerEvent.chat,
    offeredAt: new Date(offerEvent.at),
    request: requestEvent?.name,
    risk: requestEvent?.risk,
    digest: requestEvent?.digest,
    shown: isCardTextIntact ? card.shown : undefined,
    options: isCardTextIntact ? (JSON.parse(card.options) as { value: string; label: string }[]) : undefined,
    deliveries: readDeliveries(db, choiceId, entries),
    votes,
    // A card with no closing audit row is either still open, or was withdrawn by a restore or a change of key.
    outcome: closeEvent?.outcome ?? (card?.outcome === null ? 'open' : 'withdrawn'),
    refused: entries.find(isRefusedForLackOfApprovers)?.by,
    decidedBy: closeEvent?.event === 'choice.decided' ? closeEvent.actor : undefined,
    decidedByPerson: closeEvent?.person,
    closedAt: closeEvent && new Date(closeEvent.at),
    rows: entries.map(({ id }) => id),
    faults: (['row', 'text', 'decision'] as const).filter((fault) => faults[fault]),
  };
}

type CardReceipt = NonNullable<ReturnType<typeof readCardReceipt>>;
export type Receipt = Partial<CardReceipt> & Pick<CardReceipt, 'deliveries' | 'votes' | 'rows' | 'faults'>;

/** The receipt of a request that got no card, because too few people could have decided it. */
const readRefusalReceipt = (db: Sql, keys: Buffer[], refusal: Entry): Receipt => ({
  run: refusal.run,
  request: refusal.name,
  digest: refusal.digest,
  deliveries: [],
  votes: [],
  outcome: 'refused',
  refused: refusal.by,
  closedAt: new Date(refusal.at),
  rows: [refusal.id],
  faults: isSigned(db, keys, refusal) ? [] : ['row'],
});

/** Takes a card's id, or the number of any audit row about the card. */
export function readReceipt(database: Database, keys: Buffer[], cardOrRowId: string): Receipt | undefined {
  const db = createSql(database);
  const requestedRow = /^\d+$/.test(cardOrRowId) && auditRowById(db, Number(cardOrRowId));
  if (!requestedRow) return readCardReceipt(db, keys, cardOrRowId);
  const entry = toEntry(requestedRow);
  if (typeof entry.choice === 'string') return readCardReceipt(db, keys, entry.choice);
  return isRefusedForLackOfApprovers(entry) ? readRefusalReceipt(db, keys, entry) : undefined;
}
