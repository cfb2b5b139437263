// A receipt says what a card showed, to whom, and what they decided. All but the card's text comes from signed audit rows.
import type { Database } from 'better-sqlite3';
import type { Language } from '../../shared/base/catalogue.ts';
import { columns, escapeControls, paint } from '../../shared/cli-kit/output.ts';
import { type AuditRow, cardHash, detailOf } from '../../shared/schema/chain.ts';
import { createSql } from '../../shared/schema/sql.ts';
import { auditRowById, findSigningKey } from './chain.ts';
import { escapeToOneLine, localTime } from './list.ts';
import { auditTexts } from './texts.ts';

/** Builds a card's receipt from the audit log. Takes the card's id, or the number of any audit row about the card. */
export function readReceipt(database: Database, keys: Buffer[], cardOrRowId: string) {
  const db = createSql(database);
  const requestedRow = /^\d+$/.test(cardOrRowId) && auditRowById(db, Number(cardOrRowId));
  const choiceId = requestedRow ? detailOf(requestedRow).choice : cardOrRowId;
  if (typeof choiceId !== 'string') return undefined;
  const choiceField = `"choice":${JSON.stringify(choiceId)}`;
  const rows = db.from('audit').all`WHERE instr(detail, ${choiceField}) ORDER BY id`;
  const findEvent = (...events: string[]): (Record<string, unknown> & AuditRow) | undefined => {
    const row = rows.find(({ event }) => events.includes(event));
    return row && { ...detailOf(row), ...row };
  };
  const offerEvent = findEvent('choice.offered');
  if (!offerEvent) return undefined;
  const requestEvent = findEvent('request.asked');
  const closeEvent = findEvent('choice.decided', 'choice.closed');
  const card = db.from('choices').get`WHERE id = ${choiceId}`;
  const isTextIntact = card && cardHash(card.shown, card.options) === offerEvent.shown;

  const unsignedRows = rows.filter((row) => !findSigningKey(keys, auditRowById(db, row.id - 1)?.hash ?? '', row));
  const decisionMatches =
    !card?.decidedBy || (card.decidedBy === closeEvent?.actor && card.outcome === closeEvent.outcome);
  const faults = { row: unsignedRows.length > 0, text: Boolean(card && !isTextIntact), decision: !decisionMatches };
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
    shown: isTextIntact ? card.shown : undefined,
    options: isTextIntact ? (JSON.parse(card.options) as { value: string; label: string }[]) : undefined,
    // A restore or a change of key closes cards without writing an audit row for each.
    outcome: closeEvent?.outcome ?? (card?.outcome === null ? 'open' : 'withdrawn'),
    decidedBy: closeEvent?.event === 'choice.decided' ? closeEvent.actor : undefined,
    closedAt: closeEvent && new Date(closeEvent.at),
    rows: rows.map(({ id }) => id),
    faults: (['row', 'text', 'decision'] as const).filter((fault) => faults[fault]),
  };
}

export function drawReceipt(language: Language, receipt: NonNullable<ReturnType<typeof readReceipt>>) {
  const t = auditTexts[language].receipt;
  const { options, outcome, decidedBy, closedAt, shown: cardText, faults } = receipt;
  const decision = options?.find(({ value }) => value === outcome)?.label ?? outcome;
  const tableRows = [
    [t.card, `${receipt.choice} (${receipt.kind})`],
    [t.run, receipt.run],
    [t.request, receipt.request && `${receipt.request} (${receipt.risk})`],
    ['SHA-256', receipt.digest],
    [t.shownTo, t.inChat(`${receipt.to}`, `${receipt.chat}`, localTime(receipt.offeredAt.getTime()))],
    [t.options, options?.map(({ label }) => label).join(' | ')],
    [t.outcome, [decision, decidedBy, closedAt && localTime(closedAt.getTime())].filter(Boolean).join(', ')],
  ].flatMap(([label, value]) => (value ? [[`${label}`, escapeToOneLine(`${value}`)]] : []));
  const text =
    cardText === undefined ? !faults.includes('text') && t.pruned : escapeControls(cardText).replace(/^/gm, '│ ');
  const verdict = faults.length
    ? faults.map((fault) => `${paint('red', '✖')} ${t.faults[fault]}`).join('\n')
    : `${paint('green', '✔')} ${t.verified(receipt.rows.join(', '))}`;
  const table = columns(tableRows, (cell, _, column) => (column ? cell : paint('dim', cell)));
  return [table.join('\n'), text, verdict].filter(Boolean).join('\n\n');
}
