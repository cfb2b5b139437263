// /resume and /handoff: move a session between the agent's own terminal interface and the chat.
import { realpathSync } from 'node:fs';
import { shorten } from '../../../../shared/markdown/write.ts';
import type { OrderOf, ResultOf } from '../../../../shared/wire/messages.ts';
import { isSafeId, type Speaker } from '../../agents/agent.ts';
import { consentReasonFor } from '../../agents/consent.ts';
import { findPreset, isOneSession } from '../../agents/spec.ts';
import { shellQuote } from '../../assess/call.ts';
import { Problem } from '../../base/problem.ts';
import { sanitizeLine } from '../../base/sanitize.ts';
import type { Feature, Runner } from '../../feature.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { deskTexts } from './texts.ts';

const MAX_LISTED = 10;
const RECAP_CHARS = { user: 200, agent: 600 };

/** Throws if using the agent would end another agent's turn, or would start an agent that needs consent. */
function specForDesk({ service, pool }: Runner, wanted: { workspace: string; agent: string }) {
  const texts = deskTexts[service.config.language];
  const busy = pool.specIfBusy(wanted.workspace);
  if (busy && busy.preset.id !== wanted.agent) throw new Problem(texts.otherAgent(busy.preset.name));
  const spec = busy ?? pool.specFor(wanted);
  if (spec.route === 'cli') throw new Problem(spec.fallbackReason ?? texts.cannotList(spec.preset.name));
  if (consentReasonFor(spec)) throw new Problem(texts.mayNotAsk(spec.preset.name));
  return spec;
}

async function listSessions(runner: Runner, order: OrderOf<'desk.list'>): Promise<ResultOf<'desk.list'>> {
  const { config, scrubber } = runner.service;
  await runner.secrets.search(order.workspace);
  const spec = specForDesk(runner, order);
  const all = await runner.pool.list(order, spec);
  if (!all) throw new Problem(deskTexts[config.language].cannotList(spec.preset.name));
  const folders = [spec.workspace.path, realpathSync(spec.workspace.path)];
  const sessions = all
    .filter(({ id, folder }) => folders.includes(folder) && isSafeId(id))
    .sort((a, b) => (b.usedAt ?? 0) - (a.usedAt ?? 0))
    .slice(0, MAX_LISTED)
    .map(({ id, title, usedAt }) => ({ id, title: sanitizeLine(scrubber, title), usedAt }));
  return { type: 'sessions', sessions };
}

/** Reloads the session, since it may have been continued in a terminal, and returns a recap of its last exchange. */
async function takeOver(runner: Runner, order: OrderOf<'desk.resume'>): Promise<ResultOf<'desk.resume'>> {
  const { config, scrubber } = runner.service;
  // If this order awaited the search, the session's next task could overtake it.
  runner.secrets.searchSync(order.workspace);
  const spec = specForDesk(runner, order);
  const texts = deskTexts[config.language];
  // The session would need a new process, and ending the present one would end its turn.
  if (isOneSession(spec) && runner.pool.specIfBusy(order.workspace))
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
  const excerptOf = (speaker: Speaker) => shorten(scrubber.scrub(lastMessages[speaker]), RECAP_CHARS[speaker]);
  return { type: 'text', text: texts.recap(spec.preset.name, excerptOf('user'), excerptOf('agent')) };
}

async function handOff({ service, pool }: Runner, order: OrderOf<'desk.handoff'>): Promise<ResultOf<'desk.handoff'>> {
  const { workspace, session, agentSession } = order;
  const texts = deskTexts[service.config.language];
  // An agent that cannot close the session is ended. Otherwise it would later continue from its stale copy.
  if (!(await pool.release(session)) && !pool.specIfBusy(workspace)) await pool.end(workspace);
  const { name, desk: command } = findPreset(service, order.agent);
  const { path } = findWorkspace(service, workspace);
  if (!command || !isSafeId(agentSession)) return { type: 'text', text: texts.noCommand(name, agentSession) };
  const words = command.map((word) => shellQuote(word.replaceAll('{session}', () => agentSession)));
  return { type: 'text', text: texts.handedOff(`cd ${shellQuote(path)} && ${words.join(' ')}`) };
}

export const desk: Feature = (runner) => ({
  'desk.list': (order) => listSessions(runner, order),
  'desk.resume': (order) => takeOver(runner, order),
  'desk.handoff': (order) => handOff(runner, order),
});
