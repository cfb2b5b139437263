// The /resume command takes a session that was started in the agent's own terminal, and continues it in the chat.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { ResultOf } from '../../../../shared/wire/messages.ts';
import { inWorkspace } from '../../core/addressing/which-workspace.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import { agentOf } from '../../core/conversations/agent.ts';
import { pickWorkspace } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import { refuseToEndBackgroundWork } from '../../core/conversations/command.ts';
import { Incoming } from '../../core/conversations/incoming.ts';
import { failureTextOf, notify } from '../../core/conversations/messages.ts';
import { openSession, sessionToContinue, usesSessionThreads } from '../../core/conversations/routing.ts';
import { placeOf, titleFrom } from '../../core/conversations/sessions.ts';
import type { Session } from '../../core/conversations/store.ts';
import { findSessionByAgentSession, touchSession, updateSession } from '../../core/conversations/store.ts';
import { hasOpenRun } from '../../core/runs/lookup.ts';
import { hasTripped } from '../../core/workspaces/store.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { machineOf } from '../../kernel/machines/routing.ts';
import { orderAnyRunner, orderRunner } from '../../kernel/outbox/orders.ts';
import type { OutboxEntry } from '../../kernel/outbox/store.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { deskTexts } from './texts.ts';

const ResumeCardPayload = z.object({
  message: Incoming,
  workspace: z.string(),
  agent: z.string(),
  /** The sessions' titles, keyed by the agent's id for each session. */
  titles: z.record(z.string(), z.string()),
});

const requestTerminalSessions = inWorkspace((gw, message, _argument, currentWorkspace) => {
  // A fork has exactly one session, so sessions are always resumed in the main workspace.
  const workspace = mainWorkspaceOf(currentWorkspace);
  const agent = agentOf(gw, sessionToContinue(gw, message, workspace) ?? { workspace });
  if (hasTripped(gw, workspace, agent)) return deskTexts[gw.language].mayNotAsk(agent);
  orderAnyRunner(gw, { type: 'desk.list', workspace, agent }, { place: message, memo: message });
  return undefined;
});

export const resumeCommand: Command = {
  name: 'resume',
  about: {
    en: 'Continue here a session that you began on the computer',
    id: 'Lanjutkan di sini sesi yang Anda mulai di komputer',
  },
  needs: 'operate',
  run: (gw, message, argument) =>
    message.chat.room ? deskTexts[gw.language].onlyDirect : requestTerminalSessions(gw, message, argument),
};

export function offerSessions(gw: Gateway, result: ResultOf<'desk.list'>, { order, memo }: OutboxEntry<'desk.list'>) {
  const texts = deskTexts[gw.language];
  const message = Incoming.parse(memo);
  const { workspace, agent } = order;
  if (result.type === 'failed') return notify(gw, message, failureTextOf(gw, result));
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

/** Whether this chat can continue an existing session. In a chat with threads, the session must have a thread. */
const canContinueInChat = (gw: Gateway, session: Session, message: Incoming) =>
  session.channel === message.channel &&
  session.chat === message.chat.id &&
  !session.closedAt &&
  !session.isSide &&
  (Boolean(session.thread) || !usesSessionThreads(gw, message));

/**
 * Detaches the agent's session from the Caraka session that used it before. Otherwise people in the earlier chat could
 * ask the agent about the conversation in the new chat.
 */
function unlinkAgentSession(gw: Gateway, linkedSession: Session, message: Incoming) {
  updateSession(gw, linkedSession.id, { agentSession: null, agentSessionOf: null });
  orderRunner(
    gw,
    { type: 'session.close', session: linkedSession.id },
    { machine: machineOf(gw, linkedSession.workspace) },
  );
  if (!linkedSession.closedAt && linkedSession.chat !== message.chat.id)
    notify(gw, placeOf(linkedSession), deskTexts[gw.language].moved);
}

export const resumeChoice = choiceKind({
  name: 'resume',
  payload: sealedAs(ResumeCardPayload),
  needs: 'operate',
  workspaceOf: ({ workspace }) => workspace,
  decide(gw, { payload: { message, workspace, agent, titles } }, { actor, value: agentSession }) {
    const texts = deskTexts[gw.language];
    if (hasTripped(gw, workspace, agent)) return texts.mayNotAsk(agent);
    const linkedSession = findSessionByAgentSession(gw, workspace, agent, agentSession);
    if (linkedSession && hasOpenRun(gw, linkedSession)) return texts.busy;
    const refusal = linkedSession && refuseToEndBackgroundWork(gw, linkedSession);
    if (refusal) return refusal;
    const title = titles[agentSession] ?? '';
    const reusableSession = linkedSession && canContinueInChat(gw, linkedSession, message) ? linkedSession : undefined;
    if (linkedSession && !reusableSession) unlinkAgentSession(gw, linkedSession, message);

    const session = reusableSession ?? openSession(gw, message, { workspace, title, hasTask: false });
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
