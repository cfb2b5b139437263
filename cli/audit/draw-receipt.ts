// Draws a receipt for the terminal.
import type { Language } from '../../shared/base/catalogue.ts';
import { columns, escapeControls, paint } from '../../shared/cli-kit/output.ts';
import { deliveryTexts, nameAndId } from '../../shared/schema/delivery-texts.ts';
import { escapeToOneLine, formatLocalTime } from './list.ts';
import type { Receipt } from './receipt.ts';
import { auditTexts } from './texts.ts';

const joinParts = (...parts: unknown[]) => parts.filter(Boolean).join(', ');

function describeDelivery(language: Language, { to, person, chat, why, at, ending }: Receipt['deliveries'][number]) {
  const { reasons, endings } = deliveryTexts[language];
  return joinParts(
    auditTexts[language].receipt.inChat(nameAndId(person, to), chat, formatLocalTime(at.getTime())),
    why !== 'own' && (reasons[why as keyof typeof reasons] ?? why),
    ending && `${endings[ending]}*`,
  );
}

function drawTable(language: Language, receipt: Receipt) {
  const texts = auditTexts[language].receipt;
  const { choice, request, risk, options, deliveries, votes, outcome, refused, decidedBy, closedAt } = receipt;
  const labelOf = (chosen: unknown) => options?.find(({ value }) => value === chosen)?.label ?? chosen;
  // A single vote that closed the card is the outcome, so it needs no line of its own.
  const listedVotes = votes.length === 1 && decidedBy ? [] : votes;
  const tableRows = [
    [texts.card, choice && `${choice} (${receipt.kind})`],
    [texts.run, receipt.run],
    [texts.request, risk ? `${request} (${risk})` : request],
    ['SHA-256', receipt.digest],
    ...deliveries.map((delivery) => [texts.shownTo, describeDelivery(language, delivery)]),
    [texts.options, options?.map(({ label }) => label).join(' | ')],
    ...listedVotes.map(({ value, person, by, at }) => [
      texts.vote,
      joinParts(labelOf(value), nameAndId(person, by), formatLocalTime(at.getTime())),
    ]),
    [
      texts.outcome,
      joinParts(
        refused ? texts.noApprover : labelOf(outcome),
        decidedBy && !listedVotes.length && nameAndId(receipt.decidedByPerson, decidedBy),
        closedAt && formatLocalTime(closedAt.getTime()),
      ),
    ],
  ].flatMap(([label, value]) => (value ? [[`${label}`, escapeToOneLine(`${value}`)]] : []));
  return columns(tableRows, (cell, _, column) => (column ? cell : paint('dim', cell))).join('\n');
}

export function drawReceipt(language: Language, receipt: Receipt) {
  const texts = auditTexts[language].receipt;
  const { choice, shown: cardText, deliveries, faults } = receipt;
  const quotedCardText =
    cardText === undefined
      ? choice && !faults.includes('text') && texts.pruned
      : escapeControls(cardText).replace(/^/gm, '│ ');
  const verificationText = faults.length
    ? faults.map((fault) => `${paint('red', '✖')} ${texts.faults[fault]}`).join('\n')
    : `${paint('green', '✔')} ${texts.verified(receipt.rows.join(', '))}`;
  const footnote = deliveries.some(({ ending }) => ending) && `* ${texts.unsigned}`;
  return [drawTable(language, receipt), quotedCardText, verificationText, footnote].filter(Boolean).join('\n\n');
}
