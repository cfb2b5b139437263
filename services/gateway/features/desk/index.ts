// The desk feature moves a session between the agent's own terminal program and the chat.

import type { Command } from '../../core/conversations/command.ts';
import { refuseToEndBackgroundWork } from '../../core/conversations/command.ts';
import { authorOf } from '../../core/conversations/incoming.ts';
import { showResult } from '../../core/conversations/messages.ts';
import { placeOf } from '../../core/conversations/sessions.ts';
import { updateSession } from '../../core/conversations/store.ts';
import { refuseToControlSession } from '../../core/runs/control.ts';
import { hasOpenRun, sessionForCommand } from '../../core/runs/lookup.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Module } from '../../kernel/context.ts';
import { orderAnyRunner } from '../../kernel/outbox/orders.ts';
import { offerSessions, resumeChoice, resumeCommand } from './resume.ts';
import { deskTexts } from './texts.ts';

const handOffCommand: Command = {
  name: 'handoff',
  about: {
    en: 'Get the command to continue this session on the computer',
    id: 'Ambil perintah untuk melanjutkan sesi ini di komputer',
  },
  run(gw, message) {
    const texts = deskTexts[gw.language];
    const session = sessionForCommand(gw, message);
    if (!session?.agentSession || !session.agentSessionOf) return texts.nothingToHand;
    if (hasOpenRun(gw, session)) return texts.busy;
    const refusal = refuseToControlSession(gw, message, session) ?? refuseToEndBackgroundWork(gw, session);
    if (refusal) return refusal;
    const { id, workspace, agentSession, agentSessionOf: agent } = session;
    updateSession(gw, id, { atDesk: true });
    audit(gw, 'session.released', { actor: authorOf(message), session: id });
    orderAnyRunner(
      gw,
      { type: 'desk.handoff', workspace, agent, session: id, agentSession },
      { place: placeOf(session) },
    );
    return undefined;
  },
};

export const desk: Module = {
  commands: [resumeCommand, handOffCommand],
  choices: [resumeChoice],
  results: { 'desk.list': offerSessions, 'desk.resume': showResult, 'desk.handoff': showResult },
};
