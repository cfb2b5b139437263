// /resume brings one of the agent's own sessions from the desk into the chat.
import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import { agentOf } from '../../core/conversations/agent.ts';
import { pickWorkspace } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import { Incoming } from '../../core/conversations/incoming.ts';
import { notify, reasonOf } from '../../core/conversations/messages.ts';
import { makesThreads, openSession, sessionToContinue } from '../../core/conversations/routing.ts';
import { placeOf, titleFrom } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { sessionHolding, touchSession, updateSession } from '../../core/conversations/store.ts';
import { hasOpenRun } from '../../core/runs/lookup.ts';
import { hasTripped } from '../../core/workspaces/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { orderAnyRunner, orderRunner } from '../../kernel/outbox/orders.ts';
import type { Job } from '../../kernel/outbox/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { deskTexts } from './texts.ts';

const Listing = z.object({
  message: Incoming,
  workspace: z.string(),
  agent: z.string(),
  /** By the agent's id for each session. */
  titles: z.record(z.string(), z.string()),
});

const askForSessions = inWorkspace((gw, message, _argument, here) => {
  // A fork has one session, and takes no other.
  const workspace = mainWorkspaceOf(here);
  const agent = agentOf(gw, sessionToContinue(gw, message, workspace) ?? { workspace });
  if (hasTripped(gw, workspace, agent)) return deskTexts[gw.language].mayNotAsk(agent);
  orderAnyRunner(gw, { type: 'desk.list', workspace, agent }, { place: message, memo: message });
  return undefined;
});

export const resumeCommand: Command = {
  name: 'resume',
  about: { en: 'Continue a session from the computer', id: 'Lanjutkan sesi dari komputer' },
  operatorOnly: true,
  run: (gw, message, argument) =>
    message.chat.room ? deskTexts[gw.language].onlyDirect : askForSessions(gw, message, argument),
};

export function offerSessions(gw: Gateway, result: ResultOf<'desk.list'>, { order, memo }: Job<'desk.list'>) {
  const texts = deskTexts[gw.language];
  const message = Incoming.parse(memo);
  const { workspace, agent } = order;
  if (result.type === 'failed') return notify(gw, message, reasonOf(gw, result));
  if (!result.sessions.length) return notify(gw, message, texts.none(workspace));
  const titles = Object.fromEntries(result.sessions.map(({ id, title }) => [id, titleFrom(gw, title) || '…']));
  offerInReply(gw, resumeChoice, message, {
    text: texts.which(workspace),
    options: result.sessions.map(({ id, usedAt }) => ({
      value: id,
      label: [titles[id], usedAt && texts.age(Date.now() - usedAt)].filter(Boolean).join(' · '),
    })),
    payload: { message, workspace, agent, titles },
    quiet: true,
  });
}

/** Whether the chat can go on in a session that it already has. Where there are threads, that session needs one. */
const canGoOnIn = (gw: Gateway, session: Session, message: Incoming) =>
  session.channel === message.channel &&
  session.chat === message.chat.id &&
  !session.closedAt &&
  (Boolean(session.thread) || !makesThreads(gw, message));

/** Takes the agent's session away from the one that had it, so that a room does not go on to hear what is said here. */
function takeAwayFrom(gw: Gateway, holder: Session, message: Incoming) {
  updateSession(gw, holder.id, { agentSession: null, agentSessionOf: null });
  orderRunner(gw, { type: 'session.close', session: holder.id });
  if (!holder.closedAt && holder.chat !== message.chat.id) notify(gw, placeOf(holder), deskTexts[gw.language].moved);
}

export const resumeChoice = choiceKind({
  name: 'resume',
  payload: sealedAs(Listing),
  operatorOnly: true,
  decide(gw, { payload: { message, workspace, agent, titles } }, { actor, value: agentSession }) {
    const texts = deskTexts[gw.language];
    if (hasTripped(gw, workspace, agent)) return texts.mayNotAsk(agent);
    const holder = sessionHolding(gw, workspace, agent, agentSession);
    if (holder && hasOpenRun(gw, holder)) return texts.busy;
    const title = titles[agentSession] ?? '';
    const kept = holder && canGoOnIn(gw, holder, message) ? holder : undefined;
    if (holder && !kept) takeAwayFrom(gw, holder, message);

    const session = kept ?? openSession(gw, message, { workspace, title, hasTask: false });
    if (agentOf(gw, session) !== agent) updateSession(gw, session.id, { agent, model: null, mode: null });
    updateSession(gw, session.id, { agentSession, agentSessionOf: agent });
    touchSession(gw, session.id);
    pickWorkspace(gw, message, workspace);
    audit(gw, 'session.resumed', { actor, session: session.id }, { agent, agentSession });
    orderRunner(
      gw,
      { type: 'desk.resume', workspace, agent, session: session.id, agentSession },
      { place: placeOf(session) },
    );
    return texts.picked(title);
  },
});
