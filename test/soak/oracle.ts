// Judges the promises from three sources that cannot cover for each other: the chats, the agents' log and the audit log.
import { sha256 } from '../../shared/base/ids.ts';
import type { AgentEvent } from '../support/fakes/agent.ts';
import { type Attempt, attemptIn, groupBy, type Post, type Story, wordsIn } from './record.ts';

export interface Row {
  id: number;
  at: number;
  event: string;
  actor: string;
  run: string;
  detail: Record<string, string>;
}

export type Complain = (rule: string, about: string) => void;

/** All that is known of one attempt. */
interface Case {
  attempt: Attempt;
  /** Of its run. */
  rows: Row[];
  heard: AgentEvent[];
  /** Without repeats. */
  posts: Post[];
}

const VOTES = ['choice.voted', 'choice.decided'];

const endOf = (rows: Row[]) => rows.find(({ event }) => event === 'run.ended');

function judgeRun({ attempt, rows, heard }: Case, complain: Complain) {
  const prompts = heard.filter(({ event }) => event === 'prompt').length;
  if (prompts > 1) complain('ran twice', `${attempt.name} reached an agent ${prompts} times`);
  const end = endOf(rows);
  const ran = end?.detail.state === 'done' && heard.some(({ event }) => event === 'end');
  const reported = end && end.detail.state !== 'done' && attempt.reported === end.run;
  if (!ran && !reported) complain('lost', `${attempt.name} (${end?.detail.state ?? rows.at(-1)?.event ?? 'no run'})`);
}

function judgeAnswer({ attempt, rows, posts }: Case, complain: Complain) {
  if (endOf(rows)?.detail.state !== 'done') return;
  const parts = posts.filter(({ silent }) => !silent);
  const file = parts.find(({ isFile }) => isFile);
  const [arrived, said] = [parts.flatMap(({ text }) => wordsIn(text)), wordsIn(attempt.answer)];
  if (file ? !file.text.includes(attempt.answer) : `${arrived}` !== `${said}`)
    complain('answer not whole', `${attempt.name}: ${arrived.length} of ${said.length} words`);
}

function judgeDecisions({ attempt, rows, heard }: Case, complain: Complain) {
  const outcomes = heard.filter(({ event }) => event === 'outcome');
  for (const [index, { outcome = '', at }] of outcomes.entries()) {
    const { command = attempt.name, choice, second } = attempt.asks[index] ?? {};
    const taps = [attempt.asks[index], ...(second ? [second] : [])].map((answer) =>
      (answer?.tappedAt ?? Infinity) <= at ? answer.wanted : undefined,
    );
    if (!outcome.startsWith('allow')) {
      const refused = outcome === 'reject_once' && taps.includes('Reject');
      if (!refused && endOf(rows)?.detail.state === 'done') complain('decision changed', `${command}: ${outcome}`);
      continue;
    }
    if (outcome !== 'allow_once' || taps.some((tap) => tap !== 'Allow')) complain('allowed without a tap', command);
    const earlier = rows.filter((row) => row.at <= at && row.detail.choice === choice);
    const decided = earlier.some(({ event, detail }) => event === 'choice.decided' && detail.outcome === 'allow');
    const allowed = earlier.some(({ event, detail }) => event === 'request.allowed' && detail.name === command);
    if (!decided || !allowed) complain('allowed without an audit row', command);
    const allowingVotes = earlier.filter(({ event, detail }) => VOTES.includes(event) && detail.outcome === 'allow');
    if (second && new Set(allowingVotes.map(({ actor }) => actor)).size < 2) complain('allowed by one person', command);
  }
}

/** A card closes once, and a request gets one decision. */
function judgeUniqueness({ rows }: Case, complain: Complain) {
  const closed = rows.flatMap(({ event, detail }) => {
    if (event === 'choice.decided' || event === 'choice.closed') return `card ${detail.choice}`;
    return event === 'request.allowed' || event === 'request.rejected' ? `request ${detail.request}` : [];
  });
  for (const [index, name] of closed.entries()) if (closed.indexOf(name) < index) complain('decided twice', name);
}

/** Only the death of its own runner or agent may cost a turn, and each costs a workspace at most one. */
function judgeInterruptions({ faults }: Story, audit: Row[], rowsOf: (run: string) => Row[], complain: Complain) {
  const isStart = ({ event }: Row) => event === 'run.started';
  // A run starts again if its first start never reached its machine, but it can be interrupted only once.
  const starts = audit.filter((row) => isStart(row) && row === rowsOf(row.run).findLast(isStart));
  for (const workspace of new Set(starts.map(({ detail }) => detail.workspace))) {
    const kills = faults.filter((fault) => fault.workspaces.includes(workspace)).reverse();
    let since = 0;
    for (const { run, at } of starts.filter(({ detail }) => detail.workspace === workspace)) {
      const end = endOf(rowsOf(run));
      if (end && end.detail.state !== 'done') {
        while ((kills.at(-1)?.at ?? Infinity) < since) kills.pop();
        if ((kills.at(-1)?.at ?? Infinity) <= end.at) kills.pop();
        else complain('interrupted without cause', `run ${run} in ${workspace} (${end.detail.state})`);
      }
      if (end?.detail.state === 'done') since = at;
    }
  }
}

/** `posts` are the story's, without repeats. */
export function judge(story: Story, posts: Post[], events: AgentEvent[], audit: Row[], complain: Complain) {
  const rowsOf = groupBy(audit, ({ run }) => run);
  const queuedFor = groupBy(audit, ({ event, detail }) => event === 'run.queued' && detail.sha256);
  const heardOf = groupBy(events, ({ script }) => script);
  const postsOf = groupBy(posts, ({ text }) => attemptIn(text));
  for (const { prompt, attempts } of story.tasks) {
    const runs = queuedFor(sha256(prompt));
    if (runs.length > attempts.length) complain('ran twice', `${prompt} became ${runs.length} runs`);
    for (const [index, attempt] of attempts.entries()) {
      const next = attempts[index + 1]?.givenAt ?? Infinity;
      const heard = heardOf(attempt.script).filter(({ at }) => at >= attempt.givenAt && at < next);
      const known = { attempt, rows: runs[index] ? rowsOf(runs[index].run) : [], heard, posts: postsOf(attempt.name) };
      for (const rule of [judgeRun, judgeAnswer, judgeDecisions, judgeUniqueness]) rule(known, complain);
    }
  }
  judgeInterruptions(story, audit, rowsOf, complain);
  // Nobody writes during their own run, so text that steers one is a message that was taken twice or misdelivered.
  for (const { event, text } of events) if (event === 'steer') complain('steered by mistake', `${text}`);
  for (const { event, detail } of audit)
    if (['error', 'message.failed', 'frame.dropped'].includes(event)) complain(event, JSON.stringify(detail));
}
