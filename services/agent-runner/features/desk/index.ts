// Moves a session between the agent's own terminal and the chat.
import { realpathSync } from 'node:fs';
import { shorten } from '../../../../shared/markdown/write.ts';
import type { OrderOf, ResultOf } from '../../../../shared/wire/messages.ts';
import { isSafeId, type Speaker } from '../../agents/agent.ts';
import { doubtAbout } from '../../agents/consent.ts';
import { findPreset, isOneSession } from '../../agents/spec.ts';
import { quote } from '../../assess/call.ts';
import { Problem } from '../../base/problem.ts';
import { tidyLine } from '../../base/sanitize.ts';
import type { Feature, Runner } from '../../feature.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { deskTexts } from './texts.ts';

const LISTED = 10;
const RECAP_CHARS = { user: 200, agent: 600 };

/** Looking at sessions ends nobody's turn, and starts no agent that would need consent. */
function siteFor({ service, pool }: Runner, wanted: { workspace: string; agent: string }) {
  const texts = deskTexts[service.config.language];
  const busy = pool.busyAt(wanted.workspace);
  if (busy && busy.preset.id !== wanted.agent) throw new Problem(texts.otherAgent(busy.preset.name));
  const site = busy ?? pool.siteFor(wanted);
  if (site.route === 'cli') throw new Problem(site.fell ?? texts.cannotList(site.preset.name));
  if (doubtAbout(site)) throw new Problem(texts.mayNotAsk(site.preset.name));
  return site;
}

async function listSessions(runner: Runner, order: OrderOf<'desk.list'>): Promise<ResultOf<'desk.list'>> {
  const { config, scrubber } = runner.service;
  await runner.secrets.search(order.workspace);
  const site = siteFor(runner, order);
  const all = await runner.pool.list(order, site);
  if (!all) throw new Problem(deskTexts[config.language].cannotList(site.preset.name));
  const folders = [site.workspace.path, realpathSync(site.workspace.path)];
  const sessions = all
    .filter(({ id, folder }) => folders.includes(folder) && isSafeId(id))
    .sort((a, b) => (b.usedAt ?? 0) - (a.usedAt ?? 0))
    .slice(0, LISTED)
    .map(({ id, title, usedAt }) => ({ id, title: tidyLine(scrubber, title), usedAt }));
  return { type: 'sessions', sessions };
}

/** Opens the session afresh, since the desk may have added to it, and tells its last exchange. */
async function takeOver(runner: Runner, order: OrderOf<'desk.resume'>): Promise<ResultOf<'desk.resume'>> {
  const { config, scrubber } = runner.service;
  // If this order awaited the search, the session's next task could overtake it.
  runner.secrets.searchSync(order.workspace);
  const site = siteFor(runner, order);
  const texts = deskTexts[config.language];
  // The session would need a new process, and ending the present one would end its turn.
  if (isOneSession(site) && runner.pool.busyAt(order.workspace)) throw new Problem(texts.otherAgent(site.preset.name));
  const said = { user: '', agent: '' };
  let last: Speaker | 'tool' | undefined;
  function onHistory(speaker: Speaker | 'tool', text: string) {
    if (speaker === 'user') said.agent = '';
    if (speaker !== 'tool') said[speaker] = (speaker === last ? said[speaker] : '') + text;
    last = speaker;
  }
  const session = await runner.pool.reopen({ ...order, onHistory }, site);
  if (session.id !== order.agentSession) throw new Problem(texts.forgotten);
  const brief = (speaker: Speaker) => shorten(scrubber.scrub(said[speaker]), RECAP_CHARS[speaker]);
  return { type: 'text', text: texts.recap(site.preset.name, brief('user'), brief('agent')) };
}

async function handOff({ service, pool }: Runner, order: OrderOf<'desk.handoff'>): Promise<ResultOf<'desk.handoff'>> {
  const { workspace, session, agentSession } = order;
  const texts = deskTexts[service.config.language];
  // An agent that cannot close a session would go on from its own copy, without what is said at the desk.
  if (!(await pool.release(session)) && !pool.busyAt(workspace)) await pool.end(workspace);
  const { name, desk: command } = findPreset(service, order.agent);
  const { path } = findWorkspace(service, workspace);
  if (!command || !isSafeId(agentSession)) return { type: 'text', text: texts.noCommand(name, agentSession) };
  const words = command.map((word) => quote(word.replaceAll('{session}', () => agentSession)));
  return { type: 'text', text: texts.handedOff(`cd ${quote(path)} && ${words.join(' ')}`) };
}

export const desk: Feature = (runner) => ({
  'desk.list': (order) => listSessions(runner, order),
  'desk.resume': (order) => takeOver(runner, order),
  'desk.handoff': (order) => handOff(runner, order),
});
