// Which agent a session uses, and what that agent has reported about it.
import { mainWorkspaceOf } from '../../../../shared/base/forks.ts';
import type { SessionInfo } from '../../../../shared/wire/runner.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { findWorkspace } from '../workspaces/workspaces.ts';
import type { Session } from './store.ts';
import { latestSessionWithAgentInfo, updateSession } from './store.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /**
     * Called when the session's agent no longer has the context that it was sent, such as recalled memories, or never
     * received it.
     */
    onAgentContextLost?(gw: Gateway, session: string): void;
    /** Called when a session has been given another agent. */
    onAgentSwitched?(gw: Gateway): void;
  }
}

/** A session, or just `{ workspace }` when no session exists yet. */
type SessionOrWorkspace = Pick<Session, 'workspace'> & Partial<Session>;

/** Returns the preset id of the session's agent: the agent picked with `/switch`, or else the workspace's default. */
export const agentOf = (gw: Gateway, { agent, workspace }: SessionOrWorkspace) =>
  agent ?? findWorkspace(gw, mainWorkspaceOf(workspace))?.agent ?? 'unknown';

/** Returns the id that `agent` itself uses for the session. Returns undefined if the stored id is another agent's. */
export const agentSessionFor = (session: Session | undefined, agent: string) =>
  session?.agentSessionOf === agent ? (session.agentSession ?? undefined) : undefined;

/** Switches the sessions to another agent. Tasks that are already queued in them will run on the new agent too. */
export function switchAgent(gw: Gateway, sessions: Iterable<string>, agent: string, actor: string) {
  for (const session of sessions) {
    updateSession(gw, session, { agent, model: null, mode: null });
    audit(gw, 'session.changed', { actor, session }, { agent });
  }
  for (const module of gw.modules) module.onAgentSwitched?.(gw);
}

export const sessionInfoOf = (session: Pick<Session, 'info'>): SessionInfo => JSON.parse(session.info);

/** Stores what the agent reported about the session. Fields that it left out keep their values. */
export function mergeSessionInfo(gw: Gateway, session: Session, info: SessionInfo) {
  const reportedFields = Object.entries(info).filter(([, value]) => value !== undefined);
  updateSession(gw, session.id, {
    info: JSON.stringify({ ...sessionInfoOf(session), ...Object.fromEntries(reportedFields) }),
  });
}

/**
 * The commands, models and modes of the session's agent. Before the session's first turn, they come from the agent's
 * latest session in this workspace.
 */
export function agentOptionsOf(gw: Gateway, session: SessionOrWorkspace): SessionInfo {
  const agent = agentOf(gw, session);
  const ownInfoJson = session.agentSessionOf === agent && session.info !== '{}' ? session.info : undefined;
  const infoJson = ownInfoJson ?? latestSessionWithAgentInfo(gw, session.workspace, agent)?.info ?? '{}';
  const { commands, model, mode } = sessionInfoOf({ info: infoJson });
  return { commands, model, mode };
}

export function announceAgentContextLost(gw: Gateway, session: string) {
  for (const module of gw.modules) module.onAgentContextLost?.(gw, session);
}
