// A receipt says what a card showed, to whom, and what they decided. All but the card's text comes from signed audit rows.
import type { Database } from 'better-sqlite3';
import type { Language } from '../../shared/base/catalogue.ts';
import { columns, escapeControls, paint } from '../../shared/cli-kit/output.ts';
import { type AuditRow, cardHash, detailOf } from '../../shared/schema/chain.ts';
import { createSql } from '../../shared/schema/sql.ts';
import { rowAt, signerOf } from './chain.ts';
import { localTime, oneLine } from './list.ts';
import { auditTexts } from './texts.ts';

/** `typed` is a card's id, or the number of any audit row about the card. */
export function readReceipt(database: Database, keys: Buffer[], typed: string) {
  const db = createSql(database);
  const typedRow = /^\d+$/.test(typed) && rowAt(db, Number(typed));
  const choice = typedRow ? detailOf(typedRow).choice : typed;
  if (typeof choice !== 'string') return undefined;
  const choiceField = `"choice":${JSON.stringify(choice)}`;
  const rows = db.from('audit').all`WHERE instr(detail, ${choiceField}) ORDER BY id`;
  const find = (...events: string[]): (Record<string, unknown> & AuditRow) | undefined => {
    const row = rows.find(({ event }) => events.includes(event));
    return row && { ...detailOf(row), ...row };
  };
  const offered = find('choice.offered');
  if (!offered) return undefined;
  const asked = find('request.asked');
  const closed = find('choice.decided', 'choice.closed');
  const card = db.from('choices').get`WHERE id = ${choice}`;
  const isTextIntact = card && cardHash(card.shown, card.options) === offered.shown;

  const unsigned = rows.filter((row) => !signerOf(keys, rowAt(db, row.id - 1)?.hash ?? '', row));
  const decisionMatches = !card?.decidedBy || (card.decidedBy === closed?.actor && card.outcome === closed.outcome);
  const faults = { row: unsigned.length > 0, text: Boolean(card && !isTextIntact), decision: !decisionMatches };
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
    shown: isTextIntact ? card.shown : undefined,
    options: isTextIntact ? (JSON.parse(card.options) as { value: string; label: string }[]) : undefined,
    // A restore or a change of key closes cards without writing an audit row for each.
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
  const text = shown === undefined ? !faults.includes('text') && t.pruned : escapeControls(shown).replace(/^/gm, '│ ');
  const verdict = faults.length
    ? faults.map((fault) => `${paint('red', '✖')} ${t.faults[fault]}`).join('\n')
    : `${paint('green', '✔')} ${t.verified(receipt.rows.join(', '))}`;
  const table = columns(facts, (cell, _, column) => (column ? cell : paint('dim', cell)));
  return [table.join('\n'), text, verdict].filter(Boolean).join('\n\n');
}
