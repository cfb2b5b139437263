// Lets an agent outside Caraka notify the operator, or ask them to choose. Neither grants any permission.

import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { lines, literal, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { Refusal, RequestOf } from '../../../../shared/wire/messages.ts';
import { withdraw } from '../../core/choices/close.ts';
import type { Choice } from '../../core/choices/kind.ts';
import { choiceKind, NoPayload, optionsOf, placeOfChoice } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { findChoice, openChoices } from '../../core/choices/store.ts';
import { choiceTexts } from '../../core/choices/texts.ts';
import { removeInvisibleCharacters } from '../../core/conversations/invisible.ts';
import { notify, send } from '../../core/conversations/messages.ts';
import { operatorChat, operatorChatsOnApps } from '../../core/people/access.ts';
import { audit, auditRateLimited, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { inMemory } from '../../kernel/context.ts';
import { sendSignal } from '../../kernel/peers/presence.ts';
import { MINUTE } from '../../kernel/time.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { questionOf } from './store.ts';
import { mcpTexts } from './texts.ts';

const MAX_MESSAGES_PER_MINUTE = 10;
const MAX_OPEN_QUESTIONS = 5;
/** If a tool call has not collected its answer after this time, the operator is told. */
const COLLECT_ANSWER_TIMEOUT_MS = 10_000;

/**
 * The send times of recent messages, for the rate limit. All MCP clients share one limit, since a client could evade
 * its own by changing its name.
 */
const recentMessages = inMemory(() => ({ sentAt: [] as number[] }));

const asPlainText = (gw: Gateway, text: string) => withoutCardMark(gw.scrub(removeInvisibleCharacters(text)));

const nameOfClient = (gw: Gateway, origin: string) => shorten(asPlainText(gw, origin), 60);

export const subjectOfClient = (gw: Gateway, origin: string) => ({ actor: `mcp:${nameOfClient(gw, origin)}` });

/** Quotes the text with every line escaped, so that none can break out of the quote. */
function asQuote(gw: Gateway, text: string) {
  const quotedLines = asPlainText(gw, text)
    .split('\n')
    .map((line) => `> ${literal(line)}`);
  return lines(...quotedLines);
}

/** The operator's direct chat on the first chat app that is set up, or else the terminal. */
const operatorsMainChat = (gw: Gateway) => operatorChatsOnApps(gw)[0] ?? operatorChat(gw, 'channel-terminal');

function refuse(gw: Gateway, origin: string, why: string, text: string): Refusal {
  auditRateLimited(gw, 'mcp.refused', subjectOfClient(gw, origin), { why });
  return { refused: true, text };
}

/** Returns a refusal if the rate limit is reached. Otherwise counts this message against the limit. */
function refuseIfTooFast(gw: Gateway, origin: string) {
  const state = recentMessages(gw);
  state.sentAt = state.sentAt.filter((sentAt) => sentAt > Date.now() - MINUTE);
  if (state.sentAt.length >= MAX_MESSAGES_PER_MINUTE)
    return refuse(gw, origin, 'rate', mcpTexts[gw.language].tooFast(MAX_MESSAGES_PER_MINUTE));
  afterCommit(gw, () => state.sentAt.push(Date.now()));
  return undefined;
}

export function receiveNotice(gw: Gateway, { origin, text }: RequestOf<'mcp.notify'>) {
  const refusal = refuseIfTooFast(gw, origin);
  if (refusal) return refusal;
  audit(gw, 'mcp.notified', subjectOfClient(gw, origin), lengthAndHash(text));
  const heading = mcpTexts[gw.language].says(nameOfClient(gw, origin));
  send(gw, operatorsMainChat(gw), { kind: 'answer', text: paragraphs(heading, asQuote(gw, text)) });
}

/** Tells the waiting tool call that its question has closed. The choice's `request` is that call's peer name. */
function signalToolCall(gw: Gateway, { request }: Choice) {
  if (request) afterCommit(gw, () => sendSignal(gw, request, { type: 'mcp.closed' }));
}

export const mcpChoice = choiceKind({
  name: 'mcp',
  payload: NoPayload,
  operatorOnly: true,
  decide(gw, choice, { value }) {
    signalToolCall(gw, choice);
    setTimer(gw, 'unheard', choice.id, Date.now() + COLLECT_ANSWER_TIMEOUT_MS);
    return md`→ ${optionsOf(choice).find((option) => option.value === value)?.label ?? ''}`;
  },
  expire(gw, choice) {
    signalToolCall(gw, choice);
    return choiceTexts[gw.language].expired;
  },
});

export function receiveQuestion(gw: Gateway, { origin, text, options, minutes }: RequestOf<'mcp.ask'>, peer: string) {
  const texts = mcpTexts[gw.language];
  if (openChoices(gw, { kind: mcpChoice.name }).length >= MAX_OPEN_QUESTIONS)
    return refuse(gw, origin, 'too many open', texts.tooManyOpen(MAX_OPEN_QUESTIONS));
  const refusal = refuseIfTooFast(gw, origin);
  if (refusal) return refusal;
  const place = operatorsMainChat(gw);
  const heading = texts.asks(nameOfClient(gw, origin));
  const choice = offer(gw, mcpChoice, {
    place,
    principal: place.chat.id,
    request: peer,
    text: paragraphs(heading, asQuote(gw, text), texts.notAnApproval),
    summary: paragraphs(heading, asQuote(gw, shorten(asPlainText(gw, text), 200))),
    // Numbered and uncoloured, so that no button can pass for a card's Allow.
    options: [
      ...options.map((label, index) => ({ value: `${index}`, label: `${index + 1}. ${asPlainText(gw, label)}` })),
      { value: 'skip', label: texts.skipButton },
    ],
    payload: null,
    openFor: minutes * MINUTE,
  });
  audit(gw, 'mcp.asked', subjectOfClient(gw, origin), { choice, ...lengthAndHash(text) });
}

export function outcomeFor(gw: Gateway, peer: string) {
  const question = questionOf(gw, peer);
  return { outcome: question ? (question.outcome ?? undefined) : 'withdrawn' };
}

export function endQuestion(gw: Gateway, { heard: wasReceived }: RequestOf<'mcp.done'>, peer: string) {
  const question = questionOf(gw, peer);
  if (!question) return;
  if (wasReceived) clearTimer(gw, 'unheard', question.id);
  else withdraw(gw, question, mcpTexts[gw.language].withdrawn);
}

/** Tells the operator that the agent did not collect their answer. */
export function reportUncollectedAnswer(gw: Gateway, id: string) {
  const choice = findChoice(gw, id);
  if (choice) notify(gw, placeOfChoice(choice), paragraphs(choice.summary, mcpTexts[gw.language].unheard));
}
