// Where each fact goes.

import { intakeTexts } from '../../../shared/texts/intake.ts';
import type { Fact, FactOf, Reply } from '../../../shared/wire/frames.ts';
import { askConsent, noteFall, noteUnasked } from '../approvals/consent.ts';
import { receiveRequest } from '../approvals/permission.ts';
import { receiveQuestions } from '../approvals/questions.ts';
import { lockFromTerminal, trustFromTerminal } from '../approvals/trust.ts';
import { withdrawRequest } from '../approvals/waiting.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { isServed } from '../intake/access.ts';
import { backlogOf, moveChat } from '../intake/chats.ts';
import { receiveMessage, receiveTap } from '../intake/receive.ts';
import { lendInbox, settleInbox } from '../mcp/inbox.ts';
import { endQuestion, outcomeOf, receiveNotice, receiveQuestion } from '../mcp/messages.ts';
import { notify } from '../outbox/outbox.ts';
import { bounce, notePartsSent, settle } from '../outbox/settle.ts';
import { abandonRun } from '../runs/end.ts';
import { finishRun, showEvidence } from '../runs/finish.ts';
import { notePreviewMessage } from '../runs/progress.ts';
import { adoptRun } from '../runs/queue.ts';
import { noteAgentSession } from '../sessions/agent.ts';
import { rememberGoodbye } from './peers.ts';
import { receiveReport } from './report.ts';

type Handler<Type extends string> = (gw: Gateway, fact: FactOf<Type>, peer: string) => unknown;

/** These acknowledge with a reply. */
const asking = {
  tap: receiveTap,
  backlog: backlogOf,
  trust: trustFromTerminal,
  lock: lockFromTerminal,
  'mcp.notify': receiveNotice,
  'mcp.ask': receiveQuestion,
  'mcp.outcome': outcomeOf,
  'mcp.inbox': lendInbox,
} satisfies { [Type in Fact['type']]?: (...given: Parameters<Handler<Type>>) => Reply };

const handlers: { [Type in Fact['type']]: Handler<Type> } = {
  ...asking,
  message: (gw, message, channel) => receiveMessage(gw, { ...message, channel }),
  'parts.sent': notePartsSent,
  'preview.opened': notePreviewMessage,
  bounced: bounce,
  'chat.moved': moveChat,
  report: receiveReport,

  'session.opened': noteAgentSession,
  'run.adopted': adoptRun,
  permission: receiveRequest,
  questions: receiveQuestions,
  withdrawn: withdrawRequest,
  consent: askConsent,
  'run.fell': noteFall,
  'run.unasked': noteUnasked,
  'run.ended': finishRun,
  'run.evidence': showEvidence,

  'dashboard.exposed': (gw, { type, host, port }) => audit(gw, type, { actor: 'terminal' }, { host, port }),

  'mcp.done': (...given) => [endQuestion(...given), settleInbox(...given)],

  settled: settle,
  goodbye: (gw, _fact, peer) => rememberGoodbye(gw, peer),
};

export function handleFact(gw: Gateway, peer: string, fact: Fact): Reply {
  const reply = (handlers[fact.type] as (gw: Gateway, fact: Fact, peer: string) => unknown)(gw, fact, peer);
  return fact.type in asking ? (reply as Reply) : {};
}

/** What is left to do when a handler failed: the sender is told, and no lane or workspace stays blocked. */
export function apologise(gw: Gateway, peer: string, fact: Fact): Reply {
  const text = intakeTexts[gw.language].bug;
  if (fact.type === 'message' && isServed(gw, peer, fact)) notify(gw, { ...fact, channel: peer }, text);
  if (fact.type === 'permission' || fact.type === 'questions' || fact.type === 'run.ended') abandonRun(gw, fact.run);
  if (fact.type === 'settled') gw.db.run`DELETE FROM outbox WHERE id = ${fact.order} AND peer = ${peer}`;
  return { text, refused: true };
}
