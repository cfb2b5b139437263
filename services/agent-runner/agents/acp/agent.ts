// An agent that speaks the Agent Client Protocol: its handshake, and how its sessions open.
import { client, type NewSessionRequest, PROTOCOL_VERSION } from '@agentclientprotocol/sdk';
import { version } from '../../../../package.json';
import { Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import { type Agent, type OnHistory, UNKNOWN_SESSION } from '../agent.ts';
import { ImportGuard } from '../imports.ts';
import type { AcpSite } from '../spec.ts';
import { connect, Refusal } from './connection.ts';
import { sessionParams } from './recipe.ts';
import { askQuestions, requestPermission } from './requests.ts';
import { AcpSession } from './session.ts';
import { acpTexts } from './texts.ts';

const NOT_FOUND = -32002;
const NO_SUCH_METHOD = -32601;

const isForgotten = (error: unknown) =>
  error instanceof Refusal && ([NOT_FOUND, NO_SUCH_METHOD].includes(error.code) || UNKNOWN_SESSION.test(error.detail));

export function startAgent(service: RunnerService, site: AcpSite): Agent {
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
  const connection = connect(service, site, app, ({ sessionId, text, messageId }) => {
    const listener = listenerOf(sessionId);
    sessions.get(sessionId)?.onHistory?.('agent', text);
    (listener?.current() ?? (text.trim() ? listener?.adopt() : undefined))?.text(text, messageId);
  });
  const { agent, promptly } = connection;

  const handshake = promptly(
    agent.request('initialize', {
      protocolVersion: PROTOCOL_VERSION,
      clientCapabilities: { elicitation: { form: {} } },
      clientInfo: { name: 'caraka', version },
    }),
  ).then((offer) => {
    if (offer.protocolVersion === PROTOCOL_VERSION) return offer;
    throw new Problem(texts.otherProtocol(site.preset.name, offer.protocolVersion));
  });
  handshake.catch((problem) => connection.end(problem));

  /** The session has no listener yet, so a history that the agent replays goes nowhere. */
  function register(id: string, offer: Awaited<typeof handshake>) {
    const session: AcpSession = new AcpSession(id, {
      site,
      texts,
      imports: new ImportGuard(site, service.config.language),
      connection,
      offer,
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
    const offer = await handshake;
    const opened = await promptly(agent.request('session/new', params));
    const session = register(opened.sessionId, offer);
    session.isUnbriefed = true;
    return session.begin(opened);
  }

  async function reopen(sessionId: string, onHistory?: OnHistory) {
    const offer = await handshake;
    await closing.get(sessionId);
    const { loadSession, sessionCapabilities } = offer.agentCapabilities ?? {};
    const resumes = sessionCapabilities?.resume && !(onHistory && loadSession);
    const method = resumes ? 'session/resume' : loadSession ? 'session/load' : undefined;
    if (!method) return undefined;
    const session = register(sessionId, offer);
    session.onHistory = onHistory;
    const opened = await promptly(agent.request(method, { ...sessionParams(site), sessionId })).catch((error) => {
      sessions.delete(sessionId);
      if (!isForgotten(error)) throw error;
      return false as const;
    });
    session.onHistory = undefined;
    return opened === false ? undefined : session.begin(opened ?? {});
  }

  let spare: { params: string; session: Promise<AcpSession> } | undefined;

  /** The spare session, made anew if the instruction files have changed since. */
  function prepare() {
    const params = sessionParams(site);
    const key = JSON.stringify(params);
    if (spare?.params === key) return spare.session;
    if (spare) connection.forget(spare.session.then((stale) => stale.close()));
    const session = create(params);
    spare = { params: key, session };
    session.catch(() => {
      if (spare?.session === session) spare = undefined;
    });
    return session;
  }

  function takeSpare() {
    const session = prepare();
    spare = undefined;
    return session;
  }

  async function list() {
    if (!(await handshake).agentCapabilities?.sessionCapabilities?.list) return undefined;
    const listed = await promptly(agent.request('session/list', { cwd: site.workspace.path }));
    return listed.sessions.map(({ sessionId, cwd, title, updatedAt }) => ({
      id: sessionId,
      folder: cwd,
      title: title ?? '',
      usedAt: Date.parse(updatedAt ?? '') || undefined,
    }));
  }

  return {
    ready: handshake,
    open: async (id, onHistory) =>
      (id === undefined ? undefined : (!onHistory && sessions.get(id)) || (await reopen(id, onHistory))) ?? takeSpare(),
    list,
    prepare,
    gone: connection.gone,
    end: () => connection.end(),
  };
}
