// /resume brings one of the agent's own sessions into the chat, and /handoff gives one back to the desk.

import { mainOf } from '../../../shared/forks.ts';
import { actorOf } from '../../../shared/store/actor.ts';
import { deskTexts } from '../../../shared/texts/desk.ts';
import type { Result } from '../../../shared/wire/frames.ts';
import { wasCaught } from '../approvals/standing.ts';
import { audit, authorOf } from '../audit/audit.ts';
import { type ChoiceKind, offerInReply } from '../choices/choices.ts';
import type { Gateway } from '../gateway.ts';
import { stickTo } from '../intake/chats.ts';
import type { Incoming } from '../intake/message.ts';
import { type Content, notify, orderJob, orderRunner } from '../outbox/outbox.ts';
import { isBusy } from '../runs/runs.ts';
import { agentOf } from '../sessions/agent.ts';
import { continuedBy, makesThreads, openSession, sessionAt } from '../sessions/find.ts';
import { placeOf, type Session, titleFrom, touchSession } from '../sessions/sessions.ts';
import { type Handler, inWorkspace } from './command.ts';

interface Listing {
  message: Incoming;
  workspace: string;
  agent: string;
  titles: Record<string, string>;
}

const askForSessions = inWorkspace((gw, message, _argument, here) => {
  // A fork has one session, and takes no other.
  const workspace = mainOf(here);
  const agent = agentOf(gw, continuedBy(gw, message, workspace) ?? { agent: null, workspace });
  if (wasCaught(gw, workspace, agent)) return deskTexts[gw.language].mayNotAsk(agent);
  return void orderJob(gw, { type: 'desk.list', workspace, agent }, { place: message, message });
});

export const resume: Handler = (gw, message, argument) =>
  message.chat.room ? deskTexts[gw.language].onlyDirect : askForSessions(gw, message, argument);

export function offerSessions(gw: Gateway, result: Result, content: Content<'desk.list'>) {
  const texts = deskTexts[gw.language];
  const { message, order } = content;
  if (!message) return;
  if (result.type === 'failed') return notify(gw, message, result.text);
  if (result.type !== 'sessions' || !result.sessions.length) return notify(gw, message, texts.none(order.workspace));
  const titles = Object.fromEntries(result.sessions.map(({ id, title }) => [id, titleFrom(gw, title) || '…']));
  offerInReply(gw, resumeChoice, message, {
    text: texts.which(order.workspace),
    options: result.sessions.map(({ id, usedAt }) => ({
      value: id,
      label: [titles[id], usedAt && texts.age(Date.now() - usedAt)].filter(Boolean).join(' · '),
    })),
    payload: { message, workspace: order.workspace, agent: order.agent, titles },
    quiet: true,
  });
}

/** Whether the chat can go on in a session that it already has. Beside threads, that takes one of its own. */
const isUsable = (gw: Gateway, session: Session, message: Incoming) =>
  session.channel === message.channel &&
  session.chat === message.chat.id &&
  !session.closedAt &&
  Boolean(session.thread || !makesThreads(gw, message));

export const resumeChoice: ChoiceKind<Listing> = {
  name: 'resume',
  operatorOnly: true,
  decide(gw, { payload: { message, workspace, agent, titles } }, { by, value: agentSession }) {
    const texts = deskTexts[gw.language];
    if (wasCaught(gw, workspace, agent)) return texts.mayNotAsk(agent);
    const holder = gw.db.get<Session>`SELECT * FROM sessions
      WHERE agentSession = ${agentSession} AND agentSessionOf = ${agent} AND workspace = ${workspace}`;
    if (holder && isBusy(gw, holder)) return texts.busy;
    const title = titles[agentSession] ?? '';
    const kept = holder && isUsable(gw, holder, message) ? holder : undefined;
    if (holder && !kept) {
      // A room must not go on to hear what is said here.
      gw.db.run`UPDATE sessions SET agentSession = NULL, agentSessionOf = NULL WHERE id = ${holder.id}`;
      orderRunner(gw, { type: 'session.close', session: holder.id });
      if (!holder.closedAt && holder.chat !== message.chat.id) notify(gw, placeOf(holder), texts.moved);
    }
    const session = kept ?? openSession(gw, message, { workspace, title, busy: false });
    if (agentOf(gw, session) !== agent)
      gw.db.run`UPDATE sessions SET agent = ${agent}, model = NULL, mode = NULL WHERE id = ${session.id}`;
    gw.db.run`UPDATE sessions SET agentSession = ${agentSession}, agentSessionOf = ${agent} WHERE id = ${session.id}`;
    touchSession(gw, session.id);
    stickTo(gw, message, workspace);
    audit(
      gw,
      'session.resumed',
      { actor: actorOf(message.channel, by.id), session: session.id },
      { agent, agentSession },
    );
    const order = { type: 'desk.resume' as const, workspace, agent, session: session.id, agentSession };
    orderRunner(gw, order, { place: placeOf(session) });
    return texts.picked(title);
  },
};

export const handOff: Handler = (gw, message) => {
  const texts = deskTexts[gw.language];
  const session = sessionAt(gw, message);
  if (!session?.agentSession || !session.agentSessionOf) return texts.nothingToHand;
  if (isBusy(gw, session)) return texts.busy;
  const { id, workspace, agentSession, agentSessionOf: agent } = session;
  gw.db.run`UPDATE sessions SET atDesk = 1 WHERE id = ${id}`;
  audit(gw, 'session.released', { actor: authorOf(message), session: id });
  return void orderJob(
    gw,
    { type: 'desk.handoff', workspace, agent, session: id, agentSession },
    { place: placeOf(session) },
  );
};
