// Lets an agent outside Caraka send the operator a notice or a multiple-choice question. An answer never grants a
// permission.

import { actorOf } from '../../../../shared/base/actor.ts';
import { TERMINAL_ACCOUNT } from '../../../../shared/config/people.ts';
import { withoutCardMark } from '../../../../shared/markdown/mark.ts';
import { lines, literal, md, paragraphs, shorten } from '../../../../shared/markdown/write.ts';
import type { Refusal, RequestOf } from '../../../../shared/wire/messages.ts';
import { withdraw } from '../../core/choices/close.ts';
import type { Choice } from '../../core/choices/kind.ts';
import { choiceKind, NoPayload, optionsOf } from '../../core/choices/kind.ts';
import { offer } from '../../core/choices/offer.ts';
import { deliveriesOf, findChoice, openChoices } from '../../core/choices/store.ts';
import { choiceTexts } from '../../core/choices/texts.ts';
import { removeInvisibleCharacters } from '../../core/conversations/invisible.ts';
import { notify, send } from '../../core/conversations/messages.ts';
import { directChatOf, operatorChatsNear } from '../../core/people/access.ts';
import { audit, auditRateLimited, lengthAndHash } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { inMemory } from '../../kernel/context.ts';
import { type Place, placeOfRow } from '../../kernel/outbox/place.ts';
import { sendSignal } from '../../kernel/peers/presence.ts';
import { MINUTE } from '../../kernel/time.ts';
import { clearTimer } from '../../kernel/timers/store.ts';
import { setTimer } from '../../kernel/timers/timers.ts';
import { afterCommit } from '../../kernel/transactions/transactions.ts';
import { questionOfToolCall } from './store.ts';
import { mcpTexts } from './texts.ts';

const MAX_MESSAGES_PER_MINUTE = 10;
const MAX_OPEN_QUESTIONS = 5;
/**
 * How long an MCP tool call has to collect the operator's answer. After that, the operator is told that it was not
 * collected.
 */
const COLLECT_ANSWER_TIMEOUT_MS = 10_000;

/**
 * The send times of recent messages, for the rate limit. All MCP clients share one limit, since a client could evade a
 * per-client limit by changing its name.
 */
const recentMessages = inMemory(() => ({ sentAt: [] as number[] }));

const asPlainText = (gw: Gateway, text: string) => withoutCardMark(gw.scrub(removeInvisibleCharacters(text)));

const nameOfClient = (gw: Gateway, clientDescription: string) => shorten(asPlainText(gw, clientDescription), 60);

export const auditSubjectOfClient = (gw: Gateway, clientDescription: string) => ({
  actor: `mcp:${nameOfClient(gw, clientDescription)}`,
});

/** Quotes the text with every line escaped, so that none can break out of the quote. */
function asQuote(gw: Gateway, text: string) {
  const quotedLines = asPlainText(gw, text)
    .split('\n')
    .map((line) => `> ${literal(line)}`);
  return lines(...quotedLines);
}

/** Each operator's direct chat on their first chat app, or else the terminal. */
function operatorsMainChats(gw: Gateway): [Place, ...Place[]] {
  const [first = directChatOf(TERMINAL_ACCOUNT), ...others] = operatorChatsNear(gw, 'administer');
  return [first, ...others];
}

function refuse(gw: Gateway, clientDescription: string, why: string, text: string): Refusal {
  auditRateLimited(gw, 'mcp.refused', auditSubjectOfClient(gw, clientDescription), { why });
  return { refused: true, text };
}

/** Returns a refusal if the rate limit is reached. Otherwise counts this message against the limit. */
function refuseIfRateLimited(gw: Gateway, clientDescription: string) {
  const rateLimitState = recentMessages(gw);
  rateLimitState.sentAt = rateLimitState.sentAt.filter((sentAt) => sentAt > Date.now() - MINUTE);
  if (rateLimitState.sentAt.length >= MAX_MESSAGES_PER_MINUTE)
    return refuse(gw, clientDescription, 'rate', mcpTexts[gw.language].tooFast(MAX_MESSAGES_PER_MINUTE));
  afterCommit(gw, () => rateLimitState.sentAt.push(Date.now()));
  return undefined;
}

export function receiveNotice(gw: Gateway, { origin: clientDescription, text }: RequestOf<'mcp.notify'>) {
  const refusal = refuseIfRateLimited(gw, clientDescription);
  if (refusal) return refusal;
  audit(gw, 'mcp.notified', auditSubjectOfClient(gw, clientDescription), lengthAndHash(text));
  const heading = mcpTexts[gw.language].says(nameOfClient(gw, clientDescription));
  for (const place of operatorsMainChats(gw))
    send(gw, place, { kind: 'answer', text: paragraphs(heading, asQuote(gw, text)) });
}

/** Tells the waiting tool call that its question has closed. The choice's `request` is that call's peer name. */
function signalToolCall(gw: Gateway, { request }: Choice) {
  if (request) afterCommit(gw, () => sendSignal(gw, request, { type: 'mcp.closed' }));
}

export const mcpChoice = choiceKind({
  name: 'mcp',
  payload: NoPayload,
  needs: 'administer',
  decide(gw, choice, { value }) {
    signalToolCall(gw, choice);
    setTimer(gw, 'unheard', choice.id, Date.now() + COLLECT_ANSWER_TIMEOUT_MS);
    return md`→ ${optionsOf(choice).find((option) => option.value === value)?.label ?? ''}`;
  },
  expire(gw, choice) {
    signalToolCall(gw, choice);
    return choiceTexts[gw.language].expired;
  },
  refuse(gw, choice) {
    signalToolCall(gw, choice);
    return choiceTexts[gw.language].void;
  },
});

export function receiveQuestion(
  gw: Gateway,
  { origin: clientDescription, text, options, minutes }: RequestOf<'mcp.ask'>,
  peer: string,
) {
  const texts = mcpTexts[gw.language];
  if (openChoices(gw, { kind: mcpChoice.name }).length >= MAX_OPEN_QUESTIONS)
    return refuse(gw, clientDescription, 'too many open', texts.tooManyOpen(MAX_OPEN_QUESTIONS));
  const refusal = refuseIfRateLimited(gw, clientDescription);
  if (refusal) return refusal;
  const [place, ...alsoTo] = operatorsMainChats(gw);
  const heading = texts.asks(nameOfClient(gw, clientDescription));
  const choiceId = offer(gw, mcpChoice, {
    place,
    principal: place.chat.id,
    alsoTo,
    request: peer,
    text: paragraphs(heading, asQuote(gw, text), texts.notAnApproval),
    summary: paragraphs(heading, asQuote(gw, shorten(asPlainText(gw, text), 200))),
    // The buttons are numbered and have no colour, so that an outside agent cannot imitate a permission card's Allow
    // button.
    options: [
      ...options.map((label, index) => ({ value: `${index}`, label: `${index + 1}. ${asPlainText(gw, label)}` })),
      { value: 'skip', label: texts.skipButton },
    ],
    payload: null,
    openFor: minutes * MINUTE,
  });
  audit(gw, 'mcp.asked', auditSubjectOfClient(gw, clientDescription), { choice: choiceId, ...lengthAndHash(text) });
}

export function questionOutcomeForCall(gw: Gateway, peer: string) {
  const question = questionOfToolCall(gw, peer);
  return { outcome: question ? (question.outcome ?? undefined) : 'withdrawn' };
}

export function endQuestion(gw: Gateway, { heard: wasReceived }: RequestOf<'mcp.done'>, peer: string) {
  const question = questionOfToolCall(gw, peer);
  if (!question) return;
  if (wasReceived) clearTimer(gw, 'unheard', question.id);
  else withdraw(gw, question, mcpTexts[gw.language].withdrawn);
}

/** Tells the operator that the agent did not collect their answer. */
export function reportUncollectedAnswer(gw: Gateway, id: string) {
  const choice = findChoice(gw, id);
  const delivery = deliveriesOf(gw, id).find(
    ({ channel, recipient }) => actorOf(channel, recipient) === choice?.decidedBy,
  );
  if (choice && delivery) notify(gw, placeOfRow(delivery), paragraphs(choice.summary, mcpTexts[gw.language].unheard));
}
