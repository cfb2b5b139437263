// An agent that speaks the Agent Client Protocol: its handshake, and how its sessions open.
import { client, type NewSessionRequest, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { version } from '../../../../package.json';
import { Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { type Agent, type HistoryListener, UNKNOWN_SESSION } from '../agent.ts';
import { ImportGuard } from '../imports.ts';
import type { AcpSpec } from '../spec.ts';
import { AgentError, connect } from './connection.ts';
import { sessionParams } from './recipe.ts';
import { askQuestions, requestPermission } from './requests.ts';
import { AcpSession } from './session.ts';
import { acpTexts } from './texts.ts';

const NOT_FOUND = -32002;
const NO_SUCH_METHOD = -32601;

const isUnknownSession = (error: unknown) =>
  error instanceof AgentError &&
  ([NOT_FOUND, NO_SUCH_METHOD].includes(error.code) || UNKNOWN_SESSION.test(error.detail));

export function startAgent(service: RunnerService, spec: AcpSpec): Agent {
  const texts = acpTexts[service.config.language];
  const sessions = new Map<string, AcpSession>();
  /** A session is not opened again while the agent is still closing it. */
  const closing = new Map<string, Promise<unknown>>();
  const listenerOf = (id: unknown) => sessions.get(String(id))?.listener;
  const app = client({ name: 'caraka' })
    .onNotification('session/update', ({ params }) => sessions.get(params.sessionId)?.receive(params.update))
    .onRequest('session/request_permission', ({ params, signal }) =>
      requestPermission(service, sessions.get(params.sessionId), params, signal),
    )
    .onRequest('elicitation/create', ({ params, signal }) =>
      askQuestions('sessionId' in params ? listenerOf(params.sessionId) : undefined, params, signal),
    );
  const connection = connect(service, spec, app, ({ sessionId, text, messageId }) => {
    const listener = listenerOf(sessionId);
    sessions.get(sessionId)?.onHistory?.('agent', text);
    // Whitespace alone does not start a run of the agent's own.
    const turn = text.trim() ? listener?.currentOrNew() : listener?.current();
    turn?.text(text, messageId);
  });
  const { agent, awaitWithTimeout } = connection;

  const handshake = awaitWithTimeout(
    agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: { elicitation: { form: {} } },
      clientInfo: { name: 'caraka', version },
    }),
  ).then((agentInfo) => {
    if (agentInfo.protocolVersion === PROTOCOL_VERSION) return agentInfo;
    throw new Problem(texts.otherProtocol(spec.preset.name, agentInfo.protocolVersion));
  });
  handshake.catch((problem) => connection.end(problem));

  /** A new session has no listener yet, so history that the agent replays does not reach a run. */
  function register(id: string, agentInfo: Awaited<typeof handshake>) {
    const session: AcpSession = new AcpSession(id, {
      spec,
      texts,
      imports: new ImportGuard(spec, service.config.language),
      connection,
      agentInfo,
      onClose(closed) {
        sessions.delete(id);
        closing.set(id, closed);
        void closed.then(() => closing.delete(id));
      },
    });
    sessions.set(id, session);
    return session;
  }

  async function create(params: NewSessionRequest) {
    const agentInfo = await handshake;
    const opened = await awaitWithTimeout(agent.request('session/new', params));
    const session = register(opened.sessionId, agentInfo);
    session.needsInstructions = true;
    return session.begin(opened);
  }

  async function reopen(sessionId: string, onHistory?: HistoryListener) {
    const agentInfo = await handshake;
    await closing.get(sessionId);
    const { loadSession, sessionCapabilities } = agentInfo.agentCapabilities ?? {};
    const useResume = sessionCapabilities?.resume && !(onHistory && loadSession);
    if (!useResume && !loadSession) return undefined;
    const method = useResume ? 'session/resume' : 'session/load';
    const session = register(sessionId, agentInfo);
    session.onHistory = onHistory;
    const opened = await awaitWithTimeout(agent.request(method, { ...sessionParams(spec), sessionId })).catch(
      (error) => {
        sessions.delete(sessionId);
        if (!isUnknownSession(error)) throw error;
        return false as const;
      },
    );
    session.onHistory = undefined;
    return opened === false ? undefined : session.begin(opened ?? {});
  }

  let spare: { params: string; session: Promise<AcpSession> } | undefined;

  /** Returns the spare session. The spare is replaced if the instruction files have changed since it was opened. */
  function prepare() {
    const params = sessionParams(spec);
    const key = JSON.stringify(params);
    if (spare?.params === key) return spare.session;
    if (spare) connection.logIfRejected(spare.session.then((stale) => stale.close()));
    const session = create(params);
    spare = { params: key, session };
    session.catch(() => {
      if (spare?.session === session) spare = undefined;
    });
    return session;
  }

  async function open(id?: string, onHistory?: HistoryListener) {
    if (id === undefined) return takeSpare();
    // The agent replays a session's history only when it loads the session.
    const alreadyOpen = onHistory ? undefined : sessions.get(id);
    return alreadyOpen ?? (await reopen(id, onHistory)) ?? takeSpare();
  }

  function takeSpare() {
    const session = prepare();
    spare = undefined;
    return session;
  }

  async function list() {
    if (!(await handshake).agentCapabilities?.sessionCapabilities?.list) return undefined;
    const listed = await awaitWithTimeout(agent.request('session/list', { cwd: spec.workspace.path }));
    return listed.sessions.map(({ sessionId, cwd, title, updatedAt }) => ({
      id: sessionId,
      folder: cwd,
      title: title ?? '',
      usedAt: Date.parse(updatedAt ?? '') || undefined,
    }));
  }

  return {
    ready: handshake,
    open,
    list,
    prepare,
    gone: connection.gone,
    end: () => connection.end(),
  };
}
