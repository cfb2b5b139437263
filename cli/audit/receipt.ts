// What a card showed, to whom, and what they decided. Only the card's text comes from outside the chain.
import type { Database } from 'better-sqlite3';
import { type AuditRow, cardHash, detailOf } from '../../shared/schema/chain.ts';
import { createSql } from '../../shared/schema/sql.ts';
import { auditTexts } from './texts.ts';
import type { Language } from '../../shared/base/catalogue.ts';
import { columns, inert, paint } from '../../shared/cli-kit/output.ts';
import { rowAt, signerOf } from './chain.ts';
import { localTime, oneLine } from './list.ts';

interface Card {
  shown: string;
  options: string;
  outcome: string | null;
  decidedBy: string | null;
}

/** `typed` is a card's id, or the number of any row that names one. */
export function readReceipt(database: Database, keys: Buffer[], typed: string) {
  const db = createSql(database);
  const named = /^\d+$/.test(typed) && rowAt(database, Number(typed));
  const choice = named ? detailOf(named).choice : typed;
  if (typeof choice !== 'string') return undefined;
  const rows = db.all<AuditRow>`SELECT * FROM audit WHERE instr(detail, ${`"choice":${JSON.stringify(choice)}`}) ORDER BY id`;
  const find = (...events: string[]): (Record<string, unknown> & AuditRow) | undefined => {
    const row = rows.find(({ event }) => events.includes(event));
    return row && { ...detailOf(row), ...row };
  };
  const offered = find('choice.offered');
  if (!offered) return undefined;
  const asked = find('request.asked');
  const closed = find('choice.decided', 'choice.closed');
  const card = db.get<Card>`SELECT shown, options, outcome, decidedBy FROM choices WHERE id = ${choice}`;
  const genuine = card && cardHash(card.shown, card.options) === offered.shown;

  const unsigned = rows.filter((row) => !signerOf(keys, rowAt(database, row.id - 1)?.hash ?? '', row));
  const agrees = !card?.decidedBy || (card.decidedBy === closed?.actor && card.outcome === closed.outcome);
  const faults = { row: unsigned.length > 0, text: Boolean(card && !genuine), decision: !agrees };
  return {
    choice,
    kind: offered.kind,
    run: offered.run,
    to: offered.to,
    chat: offered.chat,
    offeredAt: new Date(offered.at),
    request: asked?.name,
    risk: asked?.risk,
    digest: asked?.digest,
    shown: genuine ? card.shown : undefined,
    options: genuine ? (JSON.parse(card.options) as { value: string; label: string }[]) : undefined,
    // A restore or a change of key closes cards without a row for each.
    outcome: closed?.outcome ?? (card?.outcome === null ? 'open' : 'withdrawn'),
    decidedBy: closed?.event === 'choice.decided' ? closed.actor : undefined,
    closedAt: closed && new Date(closed.at),
    rows: rows.map(({ id }) => id),
    faults: (['row', 'text', 'decision'] as const).filter((fault) => faults[fault]),
  };
}

export function drawReceipt(language: Language, receipt: NonNullable<ReturnType<typeof readReceipt>>) {
  const t = auditTexts[language].receipt;
  const { options, outcome, decidedBy, closedAt, shown, faults } = receipt;
  const decision = options?.find(({ value }) => value === outcome)?.label ?? outcome;
  const facts = [
    [t.card, `${receipt.choice} (${receipt.kind})`],
    [t.run, receipt.run],
    [t.request, receipt.request && `${receipt.request} (${receipt.risk})`],
    ['SHA-256', receipt.digest],
    [t.shownTo, t.inChat(`${receipt.to}`, `${receipt.chat}`, localTime(receipt.offeredAt.getTime()))],
    [t.options, options?.map(({ label }) => label).join(' | ')],
    [t.outcome, [decision, decidedBy, closedAt && localTime(closedAt.getTime())].filter(Boolean).join(', ')],
  ].flatMap(([label, value]) => (value ? [[`${label}`, oneLine(`${value}`)]] : []));
  const text = shown === undefined ? !faults.includes('text') && t.pruned : inert(shown).replace(/^/gm, '│ ');
  const verdict = faults.length
    ? faults.map((fault) => `${paint('red', '✖')} ${t.faults[fault]}`).join('\n')
    : `${paint('green', '✔')} ${t.holds(receipt.rows.join(', '))}`;
  const table = columns(facts, (cell, _, column) => (column ? cell : paint('dim', cell)));
  return [table.join('\n'), text, verdict].filter(Boolean).join('\n\n');
}
