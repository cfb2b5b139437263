import { isFork, mainOf } from '../../../shared/forks.ts';
import { code, lines, md, paragraphs } from '../../../shared/markdown/write.ts';
import { commandTexts } from '../../../shared/texts/commands.ts';
import { audit, authorOf } from '../audit/audit.ts';
import { type ChoiceKind, offerInReply } from '../choices/choices.ts';
import { showForkCard } from '../forks/card.ts';
import type { Gateway } from '../gateway.ts';
import { splitWorkspace } from '../intake/addressing.ts';
import { findWorkspaceIn, mayUse, workspacesOf } from '../intake/bindings.ts';
import { setLinear, stickTo } from '../intake/chats.ts';
import { askForWorkspace, describePick } from '../intake/confirm.ts';
import type { Incoming } from '../intake/message.ts';
import { notify, orderRunner } from '../outbox/outbox.ts';
import { warmUp } from '../runs/queue.ts';
import { isBusy, openRunsIn } from '../runs/runs.ts';
import { continuedBy, openSession, workspaceAt } from '../sessions/find.ts';
import {
  findSession,
  labelOf,
  openSessionsOf,
  placeOf,
  sessionById,
  titleFrom,
  touchSession,
} from '../sessions/sessions.ts';
import { GLYPHS, stateOf } from '../sessions/state.ts';
import { closeThread, openThread, showState } from '../sessions/threads.ts';
import type { Handler } from './command.ts';

const LISTED = 10;

export const newSession: Handler = (gw, message, argument) => {
  const texts = commandTexts[gw.language];
  const { named, rest } = splitWorkspace(gw, message, argument);
  if (!named && rest.startsWith('@')) return texts.noSuchWorkspace(rest.split(/\s/)[0] ?? '');
  const workspace = named ?? mainOf(workspaceAt(gw, message) ?? '');
  if (!workspace) return void askForWorkspace(gw, message);
  stickTo(gw, message, workspace);
  // Threads may have been switched on since one was last refused.
  setLinear(gw, message, false);
  const session = openSession(gw, message, { workspace, title: titleFrom(gw, rest), busy: false });
  warmUp(gw, workspace);
  return void notify(gw, placeOf(session), texts.sessionOpened);
};

export const sessionChoice: ChoiceKind<{ threads: boolean }> = {
  name: 'session',
  decide(gw, { place, payload }, { value }) {
    const texts = commandTexts[gw.language];
    const session = findSession(gw, value);
    if (!session || !mayUse(gw, place, session.workspace)) return texts.noSession;
    touchSession(gw, session.id);
    stickTo(gw, place, payload.threads || session.thread ? mainOf(session.workspace) : session.workspace);
    // Beside threads, a session can be continued only in one of its own.
    if (payload.threads && !session.thread && !session.ownThread) {
      gw.db.run`UPDATE sessions SET ownThread = 1 WHERE id = ${session.id}`;
      openThread(gw, session, { busy: false });
    }
    if (payload.threads || session.thread) notify(gw, placeOf(session), texts.continueHere);
    return texts.sessionPicked(labelOf(session));
  },
};

export const listSessions: Handler = (gw, message) => {
  const texts = commandTexts[gw.language];
  const options = openSessionsOf(gw, message, LISTED).map((session) => ({
    value: session.id,
    label: `${GLYPHS[stateOf(gw, session)]} ${session.workspace} · ${session.title || '…'}`,
  }));
  if (!options.length) return texts.noSession;
  const payload = { threads: message.threads };
  return offerInReply(gw, sessionChoice, message, { text: texts.whichSession, options, payload, quiet: true });
};

export const closeSession: Handler = (gw, message) => {
  const texts = commandTexts[gw.language];
  const session = continuedBy(gw, message);
  if (!session) return texts.noSessionHere;
  if (isBusy(gw, session)) return texts.stillBusy;
  // A fork ends by Merge or Discard.
  if (isFork(session.workspace)) return showForkCard(gw, message, '');
  gw.db.run`UPDATE sessions SET closedAt = ${Date.now()} WHERE id = ${session.id}`;
  audit(gw, 'session.closed', { actor: authorOf(message), session: session.id });
  orderRunner(gw, { type: 'session.close', session: session.id });
  notify(gw, placeOf(session), texts.sessionClosed);
  showState(gw, session.id);
  return void closeThread(gw, sessionById(gw, session.id));
};

function pickWorkspace(gw: Gateway, message: Incoming, name: string) {
  const slug = findWorkspaceIn(gw, message, name);
  if (!slug) return commandTexts[gw.language].noSuchWorkspace(name);
  stickTo(gw, message, slug);
  warmUp(gw, slug);
  return describePick(gw, message, slug);
}

export const listWorkspaces: Handler = (gw, message, name) => {
  if (name) return pickWorkspace(gw, message, name);
  const workspaces = workspacesOf(gw, message);
  const current = workspaceAt(gw, message);
  const list = lines(
    ...workspaces.map(({ slug, path, agent }) => {
      const marks = `${slug === current ? ' ←' : ''}${openRunsIn(gw, slug).length ? ` ${GLYPHS.running}` : ''}`;
      return md`- **${slug}** · ${agent} · ${code(path)}` + marks;
    }),
  );
  if (workspaces.length === 1) return list;
  return void askForWorkspace(gw, message, {
    text: paragraphs(list, commandTexts[gw.language].pickWorkspace),
    hold: false,
  });
};
