// What an agent outside Caraka may do: tell the operator something, or ask them to choose. Neither allows anything.
import { TERMINAL_USER } from '../../../shared/config/schema.ts';
import { withoutCardMark } from '../../../shared/markdown/mark.ts';
import { lines, literal, md, paragraphs, shorten } from '../../../shared/markdown/write.ts';
import { choiceTexts } from '../../../shared/texts/choices.ts';
import { mcpTexts } from '../../../shared/texts/mcp.ts';
import type { FactOf, Reply } from '../../../shared/wire/frames.ts';
import { audit, auditSparingly, measure } from '../audit/audit.ts';
import {
  type Choice,
  type ChoiceKind,
  type ChoiceRow,
  findChoice,
  offer,
  toChoice,
  withdraw,
} from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { operatorChat } from '../intake/access.ts';
import { visible } from '../memory/items.ts';
import { notify, send } from '../outbox/outbox.ts';
import { clearTimer, MINUTE, setTimer } from '../store/timers.ts';

const MOST_A_MINUTE = 10;
const MOST_OPEN = 5;
const COLLECT_MS = 10_000;

/** When the latest messages went out. All agents share the limit, since each names itself. */
let sentAt: number[] = [];

const plain = (gw: Gateway, text: string) => withoutCardMark(gw.scrub(visible(text)));
const nameOf = (gw: Gateway, origin: string) => shorten(plain(gw, origin), 60);
export const subjectFor = (gw: Gateway, origin: string) => ({ actor: `mcp:${nameOf(gw, origin)}` });

/** Every line stays inside the quote, as text. */
const quote = (gw: Gateway, text: string) =>
  lines(
    ...plain(gw, text)
      .split('\n')
      .map((line) => `> ${literal(line)}`),
  );

/** On the first chat app that is set up, or else in the terminal. */
function operatorPlace(gw: Gateway) {
  const places = [...gw.access.keys()].map((channel) => operatorChat(gw, channel));
  return places.find(({ chat }) => chat.id !== TERMINAL_USER) ?? operatorChat(gw, 'channel-terminal');
}

function refuse(gw: Gateway, origin: string, why: string, text: string): Reply {
  auditSparingly(gw, 'mcp.refused', subjectFor(gw, origin), { why });
  return { refused: true, text };
}

function refuseIfTooFast(gw: Gateway, origin: string) {
  sentAt = sentAt.filter((at) => at > Date.now() - MINUTE);
  if (sentAt.length >= MOST_A_MINUTE) return refuse(gw, origin, 'rate', mcpTexts[gw.language].tooFast(MOST_A_MINUTE));
  gw.afterCommit(() => sentAt.push(Date.now()));
}

export function receiveNotice(gw: Gateway, { origin, text }: FactOf<'mcp.notify'>): Reply {
  const refusal = refuseIfTooFast(gw, origin);
  if (refusal) return refusal;
  audit(gw, 'mcp.notified', subjectFor(gw, origin), measure(text));
  const heading = mcpTexts[gw.language].says(nameOf(gw, origin));
  send(gw, operatorPlace(gw), { kind: 'answer', text: paragraphs(heading, quote(gw, text)) });
  return {};
}

function nudge(gw: Gateway, { request }: Choice) {
  gw.afterCommit(() => void gw.socket.send(request ?? '', { type: 'nudge' }));
}

export const mcpChoice: ChoiceKind<null> = {
  name: 'mcp',
  operatorOnly: true,
  decide(gw, choice, { value }) {
    nudge(gw, choice);
    setTimer(gw, 'unheard', choice.id, Date.now() + COLLECT_MS);
    return md`→ ${choice.options.find((option) => option.value === value)?.label ?? ''}`;
  },
  expire(gw, choice) {
    nudge(gw, choice);
    return choiceTexts[gw.language].expired;
  },
};

export function receiveQuestion(
  gw: Gateway,
  { origin, text, options, minutes }: FactOf<'mcp.ask'>,
  peer: string,
): Reply {
  const texts = mcpTexts[gw.language];
  const open = gw.db
    .count`SELECT count(*) FROM choices INDEXED BY choices_open WHERE closedAt IS NULL AND kind = 'mcp'`;
  const refusal =
    open >= MOST_OPEN ? refuse(gw, origin, 'too many open', texts.tooManyOpen(MOST_OPEN)) : refuseIfTooFast(gw, origin);
  if (refusal) return refusal;
  const place = operatorPlace(gw);
  const heading = texts.asks(nameOf(gw, origin));
  const choice = offer(gw, mcpChoice, {
    place,
    principal: place.chat.id,
    request: peer,
    text: paragraphs(heading, quote(gw, text), texts.notAnApproval),
    summary: paragraphs(heading, quote(gw, shorten(plain(gw, text), 200))),
    // Numbered and uncoloured, so that no button can pass for a card's Allow.
    options: [
      ...options.map((label, index) => ({ value: `${index}`, label: `${index + 1}. ${plain(gw, label)}` })),
      { value: 'skip', label: texts.skipButton },
    ],
    payload: null,
    openFor: minutes * MINUTE,
  });
  audit(gw, 'mcp.asked', subjectFor(gw, origin), { choice, ...measure(text) });
  return {};
}

const questionOf = (gw: Gateway, peer: string) =>
  gw.db.get<ChoiceRow>`SELECT * FROM choices WHERE kind = 'mcp' AND request = ${peer}`;

/** Changes nothing, so it is answered however often it is asked. */
export function outcomeOf(gw: Gateway, _fact: unknown, peer: string): Reply {
  const question = questionOf(gw, peer);
  return { text: question ? (question.outcome ?? undefined) : 'withdrawn' };
}

export function endQuestion(gw: Gateway, { heard }: FactOf<'mcp.done'>, peer: string) {
  const question = questionOf(gw, peer);
  if (!question) return;
  if (heard) clearTimer(gw, 'unheard', question.id);
  else withdraw(gw, toChoice(gw, question), mcpTexts[gw.language].withdrawn);
}

/** The agent was gone by the time its question was answered. */
export function reportUnheard(gw: Gateway, id: string) {
  const choice = findChoice(gw, id);
  if (choice) notify(gw, choice.place, paragraphs(choice.summary, mcpTexts[gw.language].unheard));
}
