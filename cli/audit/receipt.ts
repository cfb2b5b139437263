// Builds receipts. A receipt reports what a card showed, who saw it and what they decided. The card's text comes from
// the `choices` table, and everything else from signed audit rows.
import type { Database } from 'better-sqlite3';
import type { Language } from '../../shared/base/catalogue.ts';
import { columns, escapeControls, paint } from '../../shared/cli-kit/output.ts';
import { type AuditRow, cardHash, detailOf } from '../../shared/schema/chain.ts';
import { createSql } from '../../shared/schema/sql.ts';
import { auditRowById, findSigningKey } from './chain.ts';
import { escapeToOneLine, formatLocalTime } from './list.ts';
import { auditTexts } from './texts.ts';

/** Builds a card's receipt from the audit log. Takes the card's id, or the number of any audit row about the card. */
export function readReceipt(database: Database, keys: Buffer[], cardOrRowId: string) {
  const db = createSql(database);
  const requestedRow = /^\d+$/.test(cardOrRowId) && auditRowById(db, Number(cardOrRowId));
  const choiceId = requestedRow ? detailOf(requestedRow).choice : cardOrRowId;
  if (typeof choiceId !== 'string') return undefined;
  const choiceJsonFragment = `"choice":${JSON.stringify(choiceId)}`;
  const rows = db.from('audit').all`WHERE instr(detail, ${choiceJsonFragment}) ORDER BY id`;
  const findEvent = (...events: string[]): (Record<string, unknown> & AuditRow) | undefined => {
    const row = rows.find(({ event }) => events.includes(event));
    return row && { ...detailOf(row), ...row };
  };
  const offerEvent = findEvent('choice.offered');
  if (!offerEvent) return undefined;
  const requestEvent = findEvent('request.asked');
  const closeEvent = findEvent('choice.decided', 'choice.closed');
  const card = db.from('choices').get`WHERE id = ${choiceId}`;
  const isCardTextIntact = card && cardHash(card.shown, card.options) === offerEvent.shown;

  const rowsWithBadSignature = rows.filter(
    (row) => !findSigningKey(keys, auditRowById(db, row.id - 1)?.hash ?? '', row),
  );
  const doesDecisionMatchLog =
    !card?.decidedBy || (card.decidedBy === closeEvent?.actor && card.outcome === closeEvent.outcome);
  const faults = {
    row: rowsWithBadSignature.length > 0,
    text: Boolean(card && !isCardTextIntact),
    decision: !doesDecisionMatchLog,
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
    // A card with no closing audit row is either still open, or was withdrawn by a restore or a change of key.
    outcome: closeEvent?.outcome ?? (card?.outcome === null ? 'open' : 'withdrawn'),
    decidedBy: closeEvent?.event === 'choice.decided' ? closeEvent.actor : undefined,
    closedAt: closeEvent && new Date(closeEvent.at),
    rows: rows.map(({ id }) => id),
    faults: (['row', 'text', 'decision'] as const).filter((fault) => faults[fault]),
  };
}

export function drawReceipt(language: Language, receipt: NonNullable<ReturnType<typeof readReceipt>>) {
  const texts = auditTexts[language].receipt;
  const { options, outcome, decidedBy, closedAt, shown: cardText, faults } = receipt;
  const decisionLabel = options?.find(({ value }) => value === outcome)?.label ?? outcome;
  const tableRows = [
    [texts.card, `${receipt.choice} (${receipt.kind})`],
    [texts.run, receipt.run],
    [texts.request, receipt.request && `${receipt.request} (${receipt.risk})`],
    ['SHA-256', receipt.digest],
    [texts.shownTo, texts.inChat(`${receipt.to}`, `${receipt.chat}`, formatLocalTime(receipt.offeredAt.getTime()))],
    [texts.options, options?.map(({ label }) => label).join(' | ')],
    [
      texts.outcome,
      [decisionLabel, decidedBy, closedAt && formatLocalTime(closedAt.getTime())].filter(Boolean).join(', '),
    ],
  ].flatMap(([label, value]) => (value ? [[`${label}`, escapeToOneLine(`${value}`)]] : []));
  const quotedCardText =
    cardText === undefined ? !faults.includes('text') && texts.pruned : escapeControls(cardText).replace(/^/gm, '│ ');
  const verificationText = faults.length
    ? faults.map((fault) => `${paint('red', '✖')} ${texts.faults[fault]}`).join('\n')
    : `${paint('green', '✔')} ${texts.verified(receipt.rows.join(', '))}`;
  const table = columns(tableRows, (cell, _, column) => (column ? cell : paint('dim', cell)));
  return [table.join('\n'), quotedCardText, verificationText].filter(Boolean).join('\n\n');
}
