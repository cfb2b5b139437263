// /resume and /handoff: move a session between the agent's own terminal interface and the chat.
import { realpathSync } from 'node:fs';
import { shorten } from '../../../../shared/markdown/write.ts';
import type { OrderOf, ResultOf } from '../../../../shared/wire/messages.ts';
import { isSafeId, type Speaker } from '../../agents/agent.ts';
import { consentReasonFor, findPreset, hasOneSessionPerProcess } from '../../agents/spec.ts';
import { shellQuote } from '../../assess/call.ts';
import { Problem } from '../../base/problem.ts';
import { sanitizeLine } from '../../base/sanitize.ts';
import type { Feature, Runner } from '../../feature.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { deskTexts } from './texts.ts';

const MAX_LISTED_SESSIONS = 10;
const MAX_RECAP_CHARS = { user: 200, agent: 600 };

/**
 * The spec of the agent whose sessions are to be listed or resumed. Throws if starting that agent would end another
 * agent's turn, or would need consent.
 */
function requireUsableSpec({ service, pool }: Runner, request: OrderOf<'desk.list' | 'desk.resume'>) {
  const texts = deskTexts[service.config.language];
  const busySpec = pool.specIfBusy(request.workspace);
  if (busySpec && busySpec.preset.id !== request.agent) throw new Problem(texts.otherAgent(busySpec.preset.name));
  const spec = busySpec ?? pool.specFor(request);
  if (spec.route === 'cli') throw new Problem(spec.fallbackReason ?? texts.cannotList(spec.preset.name));
  if (consentReasonFor(spec)) throw new Problem(texts.mayNotAsk(spec.preset.name));
  return spec;
}

async function listSessions(runner: Runner, order: OrderOf<'desk.list'>): Promise<ResultOf<'desk.list'>> {
  const { config, scrubber } = runner.service;
  await runner.secrets.search(order.workspace);
  const spec = requireUsableSpec(runner, order);
  const storedSessions = await runner.pool.list(order, spec);
  if (!storedSessions) throw new Problem(deskTexts[config.language].cannotList(spec.preset.name));
  const folders = [spec.workspace.path, realpathSync(spec.workspace.path)];
  const sessions = storedSessions
    .filter(({ id, folder }) => folders.includes(folder) && isSafeId(id))
    .sort((first, second) => (second.usedAt ?? 0) - (first.usedAt ?? 0))
    .slice(0, MAX_LISTED_SESSIONS)
    .map(({ id, title, usedAt }) => ({ id, title: sanitizeLine(scrubber, title), usedAt }));
  return { type: 'sessions', sessions };
}

/** Reloads the session, since it may have been continued in a terminal, and returns a recap of its last exchange. */
async function resumeInChat(runner: Runner, order: OrderOf<'desk.resume'>): Promise<ResultOf<'desk.resume'>> {
  const { config, scrubber } = runner.service;
  // Teach the scrubber the workspace's secrets synchronously. An `await` here would let the session's next task start
  // before the session has been resumed.
  runner.secrets.searchSync(order.workspace);
  const spec = requireUsableSpec(runner, order);
  const texts = deskTexts[config.language];
  // If the agent holds only one session per process, resuming would restart that process and kill its running turn.
  if (hasOneSessionPerProcess(spec) && runner.pool.specIfBusy(order.workspace))
    throw new Problem(texts.otherAgent(spec.preset.name));
  const lastMessages = { user: '', agent: '' };
  let lastSpeaker: Speaker | 'tool' | undefined;
  function onHistory(speaker: Speaker | 'tool', text: string) {
    if (speaker === 'user') lastMessages.agent = '';
    if (speaker !== 'tool') lastMessages[speaker] = (speaker === lastSpeaker ? lastMessages[speaker] : '') + text;
    lastSpeaker = speaker;
  }
  const session = await runner.pool.reopen({ ...order, onHistory }, spec);
  if (session.id !== order.agentSession) throw new Problem(texts.forgotten);
  const excerptOf = (speaker: Speaker) => shorten(scrubber.scrub(lastMessages[speaker]), MAX_RECAP_CHARS[speaker]);
  return { type: 'text', text: texts.recap(spec.preset.name, excerptOf('user'), excerptOf('agent')) };
}

async function handOffToTerminal(
  { service, pool }: Runner,
  order: OrderOf<'desk.handoff'>,
): Promise<ResultOf<'desk.handoff'>> {
  const { workspace, session, agentSession } = order;
  const texts = deskTexts[service.config.language];
  // Close the session in the agent, or else end the agent if it is idle. An agent that kept the session in memory would
  // later miss what was said in the terminal.
  if (!(await pool.release(session)) && !pool.specIfBusy(workspace)) await pool.end(workspace);
  const { name, desk: command } = findPreset(service, order.agent);
  const { path } = findWorkspace(service, workspace);
  if (!command || !isSafeId(agentSession)) return { type: 'text', text: texts.noCommand(name, agentSession) };
  const commandWords = command.map((word) => shellQuote(word.replaceAll('{session}', () => agentSession)));
  return {
    type: 'text',
    text: texts.handedOff(`cd ${shellQuote(path)} && ${commandWords.join(' ')}`, service.config.gateway?.machine),
  };
}

export const desk: Feature = (runner) => ({
  'desk.list': (order) => listSessions(runner, order),
  'desk.resume': (order) => resumeInChat(runner, order),
  'desk.handoff': (order) => handOffToTerminal(runner, order),
});
