// An agent that speaks the Agent Client Protocol: its handshake, and how its sessions open.

import { client, type NewSessionRequest, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { version } from '../../../../package.json';
import { fieldsOf } from '../../assess/call.ts';
import { Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { type Agent, type HistoryListener, UNKNOWN_SESSION_MESSAGE } from '../agent.ts';
import { ImportGuard } from '../imports.ts';
import type { AcpSpec } from '../spec.ts';
import { AgentError, connect } from './connection.ts';
import { listNestedFiles } from './first-prompt.ts';
import { sessionParams } from './recipe.ts';
import { createReportReader } from './reports.ts';
import { askQuestions, requestPermission } from './requests.ts';
import { AcpSession } from './session.ts';
import type { TextChunk } from './stream.ts';
import { acpTexts } from './texts.ts';

const RPC_RESOURCE_NOT_FOUND = -32002;
const RPC_METHOD_NOT_FOUND = -32601;

const isUnknownSession = (error: unknown) =>
  error instanceof AgentError &&
  ([RPC_RESOURCE_NOT_FOUND, RPC_METHOD_NOT_FOUND].includes(error.code) || UNKNOWN_SESSION_MESSAGE.test(error.detail));

export function startAgent(service: RunnerService, spec: AcpSpec): Agent {
  const texts = acpTexts[service.config.language];
  const sessions = new Map<string, AcpSession>();
  /** The unfinished `session/close` requests, by session id. Reopening a session waits for its close first. */
  const pendingCloses = new Map<string, Promise<unknown>>();
  const listenerOf = (id: unknown) => sessions.get(String(id))?.listener;
  const clientApp = client({ name: 'caraka' })
    .onNotification('session/update', ({ params }) => sessions.get(params.sessionId)?.receive(params.update))
    .onRequest('session/request_permission', ({ params, signal }) =>
      requestPermission(service, sessions.get(params.sessionId), params, signal),
    )
    .onRequest('elicitation/create', ({ params, signal }) =>
      askQuestions('sessionId' in params ? listenerOf(params.sessionId) : undefined, params, signal),
    );
  const reports = createReportReader(service, spec);
  if (spec.preset.acp.reports)
    clientApp.onNotification(spec.preset.acp.reports.method, fieldsOf, ({ params }) =>
      reports.read(params, listenerOf(params.sessionId)),
    );
  function onText({ sessionId, text, messageId }: TextChunk) {
    const listener = listenerOf(sessionId);
    sessions.get(sessionId)?.onHistory?.('agent', text);
    // Text that arrives between turns starts a new run, unless the text is only whitespace.
    const turn = text.trim() ? listener?.currentOrNew() : listener?.current();
    turn?.text(text, messageId);
  }
  const connection = connect(service, spec, clientApp, { onText, limitResetsAt: reports.limitResetsAt });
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

  /**
   * Creates a session and stores it by id. It has no listener yet, so any history that the agent replays while loading
   * it is not mistaken for a run's output.
   */
  function registerSession(id: string, agentInfo: Awaited<typeof handshake>) {
    const session: AcpSession = new AcpSession(id, {
      service,
      spec,
      texts,
      imports: new ImportGuard(spec, service.config.language),
      connection,
      agentInfo,
      onClose(closeRequest) {
        sessions.delete(id);
        pendingCloses.set(id, closeRequest);
        void closeRequest.then(() => pendingCloses.delete(id));
      },
    });
    sessions.set(id, session);
    return session;
  }

  async function createSession(params: NewSessionRequest) {
    const agentInfo = await handshake;
    const nestedFiles = listNestedFiles(spec);
    const response = await awaitWithTimeout(agent.request('session/new', params));
    const session = registerSession(response.sessionId, agentInfo);
    session.unsentInstructions = { nestedFiles };
    return session.begin(response);
  }

  async function reopenSession(sessionId: string, onHistory?: HistoryListener) {
    const agentInfo = await handshake;
    await pendingCloses.get(sessionId);
    const { loadSession, sessionCapabilities } = agentInfo.agentCapabilities ?? {};
    const shouldUseResume = sessionCapabilities?.resume && !(onHistory && loadSession);
    if (!shouldUseResume && !loadSession) return undefined;
    const method = shouldUseResume ? 'session/resume' : 'session/load';
    const session = registerSession(sessionId, agentInfo);
    session.onHistory = onHistory;
    const response = await awaitWithTimeout(
      agent.request(method, { ...sessionParams(service.home, spec), sessionId }),
    ).catch((error) => {
      sessions.delete(sessionId);
      if (!isUnknownSession(error)) throw error;
      return false as const;
    });
    session.onHistory = undefined;
    return response === false ? undefined : session.begin(response ?? {});
  }

  let spareSession: { params: string; session: Promise<AcpSession> } | undefined;

  /**
   * Returns the spare session, which is opened in advance so that the next new session starts at once. The spare is
   * replaced if the instruction files have changed since it was opened.
   */
  function prepareSpareSession() {
    const params = sessionParams(service.home, spec);
    const paramsJson = JSON.stringify(params);
    if (spareSession?.params === paramsJson) return spareSession.session;
    if (spareSession) connection.logIfRejected(spareSession.session.then((staleSession) => staleSession.close()));
    const session = createSession(params);
    spareSession = { params: paramsJson, session };
    session.catch(() => {
      if (spareSession?.session === session) spareSession = undefined;
    });
    return session;
  }

  async function openOrResumeSession(id?: string, onHistory?: HistoryListener) {
    if (id === undefined) return takeSpareSession();
    // If the caller wants the history, load the session again even if it is open. Only loading replays the history.
    const openSession = onHistory ? undefined : sessions.get(id);
    return openSession ?? (await reopenSession(id, onHistory)) ?? takeSpareSession();
  }

  function takeSpareSession() {
    const session = prepareSpareSession();
    spareSession = undefined;
    return session;
  }

  async function listSessions() {
    if (!(await handshake).agentCapabilities?.sessionCapabilities?.list) return undefined;
    const response = await awaitWithTimeout(agent.request('session/list', { cwd: spec.workspace.path }));
    return response.sessions.map(({ sessionId, cwd, title, updatedAt }) => ({
      id: sessionId,
      folder: cwd,
      title: title ?? '',
      usedAt: Date.parse(updatedAt ?? '') || undefined,
    }));
  }

  return {
    ready: handshake,
    open: openOrResumeSession,
    list: listSessions,
    prepare: prepareSpareSession,
    gone: connection.gone,
    end: () => connection.end(),
  };
}
