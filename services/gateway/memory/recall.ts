// What a run is reminded of as it starts.
import { mainOf } from '../../../shared/forks.ts';
import { audit } from '../audit/audit.ts';
import type { Gateway } from '../gateway.ts';
import { type Run, subjectOf, type Task } from '../runs/runs.ts';
import type { Session } from '../sessions/sessions.ts';
import { isStorageFault } from '../store/open.ts';
import { setTimer } from '../store/timers.ts';
import { packBlock } from './block.ts';
import { type Item, shelfOf } from './items.ts';
import { addJob, noteDegraded } from './jobs.ts';
import { forgetSession, knownIn, markKnown } from './known.ts';
import { search } from './search.ts';
import type { Compiled } from './titen.ts';

export const RECALL_MS = 500;
const EDGE_CHARS = 1000;
/** An agent knows its own command only at the very start of a prompt, and takes all that follows for its argument. */
const AGENT_COMMAND = /^\/[\w:.-]+(\s|$)/;

type Found = Item & { claim?: string };

/** What the task says, without Caraka's labels on quotes and forwards, and without the middle of a long paste. */
export function queryOf({ prompt, transcripts = [] }: Task, clean = (text: string) => text) {
  const text = clean([prompt, ...transcripts].join('\n')).replace(/^\[(Quoted|Forwarded) .*\]$/gm, '');
  return text.length > 2 * EDGE_CHARS ? `${text.slice(0, EDGE_CHARS)}\n${text.slice(-EDGE_CHARS)}` : text;
}

export const isAsking = (gw: Gateway, run: string) =>
  Boolean(gw.db.get`SELECT 1 FROM timers WHERE kind = 'recall' AND subject = ${run}`);

/** Titen only picks and ranks. What was forgotten here, or was never this owner's, is not recalled whatever it says. */
const itemsBehind = (gw: Gateway, { items }: Compiled, shelf: string, workspace: string): Found[] =>
  items
    .flatMap(({ claim_id: claim, evidence_ids }) =>
      evidence_ids.flatMap((remote) => {
        const item = gw.db.get<Item>`SELECT * FROM memories WHERE remote = ${remote} AND remote != ''`;
        return item?.shelf === shelf && (item.workspace ?? workspace) === workspace ? { ...item, claim } : [];
      }),
    )
    .sort((a, b) => a.kind.localeCompare(b.kind));

function find(gw: Gateway, run: Run, task: Task, shelf: string): Found[] | undefined {
  const workspace = mainOf(run.workspace);
  const except = knownIn(gw, run.session);
  if (gw.config.memory.provider === 'local')
    return search(gw.db, { shelf, workspaces: [workspace], text: queryOf(task), except }).relevant;
  if (task.recalled) return itemsBehind(gw, task.recalled, shelf, workspace).filter(({ id }) => !except.has(id));
  if (isAsking(gw, run.id)) return undefined;
  setTimer(gw, 'ask', run.id, Date.now());
  setTimer(gw, 'recall', run.id, Date.now() + RECALL_MS);
  return undefined;
}

function remind(gw: Gateway, run: Run, task: Task, found: Found[]) {
  const { packed, block } = packBlock(found);
  for (const { id, claim } of found.filter((item) => packed.includes(item))) {
    markKnown(gw, run.session, id);
    if (claim && task.recalled) addJob(gw, 'report', { context: task.recalled.context_id, claim });
  }
  if (block) audit(gw, 'memory.recalled', subjectOf(run), { items: packed.map(({ id }) => id) });
  return block;
}

/** What goes before the prompt, which is mostly nothing. Undefined while Titen is asked: ask.ts then starts the run. */
export function recall(gw: Gateway, run: Run, session: Session, task: Task, agent: string) {
  if (gw.config.memory.provider === 'none' || AGENT_COMMAND.test(task.prompt)) return '';
  try {
    const shelf = shelfOf(gw.db, { ...session, sender: run.sender });
    if (!shelf) return '';
    if (session.agentSessionOf !== agent) forgetSession(gw, session.id);
    const found = find(gw, run, task, shelf);
    return found && remind(gw, run, task, found);
  } catch (error) {
    if (isStorageFault(error)) throw error;
    noteDegraded(gw, 'recall', error, run.id);
    return '';
  }
}
