// Sessions: the commands that go back to an earlier session, and that close one.

import * as z from 'zod/v4';
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import { choiceKind } from '../../core/choices/kind.ts';
import { offerInReply } from '../../core/choices/offer.ts';
import { mayRedirectChat, pickWorkspace } from '../../core/conversations/chats.ts';
import type { Command } from '../../core/conversations/command.ts';
import { refuseToEndBackgroundWork } from '../../core/conversations/command.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { notify } from '../../core/conversations/messages.ts';
import { sessionToContinue } from '../../core/conversations/routing.ts';
import { labelOf, openSessionsOf, placeOf } from '../../core/conversations/sessions.ts';
import { findSession, sessionStateOf, touchSession, updateSession } from '../../core/conversations/store.ts';
import { conversationTexts } from '../../core/conversations/texts.ts';
import { closeThread, openThread, STATE_MARKS, showSessionState } from '../../core/conversations/threads.ts';
import { askerAt } from '../../core/people/access.ts';
import { refuseToControlSession } from '../../core/runs/control.ts';
import { hasOpenRun } from '../../core/runs/lookup.ts';
import { mayUse } from '../../core/workspaces/workspaces.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Module } from '../../kernel/context.ts';
import { machineOf } from '../../kernel/machines/routing.ts';
import { orderRunner } from '../../kernel/outbox/orders.ts';
import { sealedAs } from '../../kernel/store/sealed.ts';
import { sessionTexts } from './texts.ts';

const MAX_LISTED_SESSIONS = 10;

/** The /sessions card. Each option's value is a session's id, and the payload says whether the chat has threads. */
const sessionChoice = choiceKind({
  name: 'session',
  payload: sealedAs(z.object({ threads: z.boolean() })),
  decide(gw, { place, principal, payload: { threads } }, { value }) {
    const texts = sessionTexts[gw.language];
    const session = findSession(gw, value);
    const asker = askerAt(place, principal);
    if (!session || !mayUse(gw, asker, session.workspace)) return texts.noSession;
    if (!mayRedirectChat(gw, asker)) return conversationTexts[gw.language].viewerCannotRedirect;
    const continuesInThread = threads || Boolean(session.thread);
    touchSession(gw, session.id);
    // If the session continues in a thread, point the chat at the original workspace and not at its fork. Messages in
    // a fork's thread reach the fork anyway.
    pickWorkspace(gw, place, continuesInThread ? mainWorkspaceOf(session.workspace) : session.workspace);
    if (threads && !session.thread && !session.ownThread) {
      updateSession(gw, session.id, { ownThread: true });
      openThread(gw, session, { hasTask: false });
    }
    if (continuesInThread) notify(gw, placeOf(session), texts.continueHere);
    return texts.sessionPicked(labelOf(session));
  },
});

const sessionsCommand: Command = {
  name: 'sessions',
  about: { en: "List this chat's sessions, and pick one", id: 'Lihat sesi di chat ini, dan pilih satu' },
  run(gw, message) {
    const texts = sessionTexts[gw.language];
    const options = openSessionsOf(gw, message, MAX_LISTED_SESSIONS).map(({ id, workspace, title }) => ({
      value: id,
      label: `${STATE_MARKS[sessionStateOf(gw, id)]} ${workspace} · ${title || '…'}`,
    }));
    if (!options.length) return texts.noSession;
    const payload = { threads: message.threads };
    return offerInReply(gw, sessionChoice, message, { text: texts.whichSession, options, payload, quiet: true });
  },
};

const closeCommand: Command = {
  name: 'close',
  about: { en: 'Close this session', id: 'Tutup sesi ini' },
  run(gw, message) {
    const texts = sessionTexts[gw.language];
    const session = sessionToContinue(gw, message);
    if (!session) return texts.noSessionHere;
    if (hasOpenRun(gw, session)) return texts.stillBusy;
    const refusal = refuseToControlSession(gw, message, session) ?? refuseToEndBackgroundWork(gw, session);
    if (refusal) return refusal;
    const replacementHandler = gw.modules.map((module) => module.closeInstead?.(gw, session)).find(Boolean);
    if (replacementHandler) return replacementHandler(gw, message, '');
    updateSession(gw, session.id, { closedAt: Date.now() });
    audit(gw, 'session.closed', { actor: authorOf(message), session: session.id });
    orderRunner(gw, { type: 'session.close', session: session.id }, { machine: machineOf(gw, session.workspace) });
    notify(gw, placeOf(session), texts.sessionClosed);
    showSessionState(gw, session.id);
    closeThread(gw, session.id);
    return undefined;
  },
};

export const sessions: Module = { commands: [sessionsCommand, closeCommand], choices: [sessionChoice] };
