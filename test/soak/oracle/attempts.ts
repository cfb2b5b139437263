// The rules that each attempt must keep by itself.
import type { AgentEvent } from '../../support/fakes/agent.ts';
import {
  type Ask,
  type Attempt,
  bystanderAt,
  type Complain,
  type Post,
  type Row,
  type Task,
  wordsIn,
} from '../record.ts';

/** All that is known of one attempt. */
interface Case {
  task: Task;
  attempt: Attempt;
  /** Of its run. */
  rows: Row[];
  heard: AgentEvent[];
  /** Without repeats. */
  posts: Post[];
}

const VOTES = ['choice.voted', 'choice.decided'];

/** How long a card waits for its own channel. */
const ESCALATION_MS = 5000;

export const isAllowWithoutCard = ({ event, detail }: Row) => event === 'request.allowed' && detail.by !== 'card';

export const endOf = (rows: Row[]) => rows.find(({ event }) => event === 'run.ended');

function judgeRun({ task, attempt, rows, heard }: Case, complain: Complain) {
  const prompts = heard.filter(({ event }) => event === 'prompt').length;
  if (prompts > 1) complain('ran twice', `${attempt.name} reached an agent ${prompts} times`);
  const end = endOf(rows);
  const ran = end?.detail.state === 'done' && heard.some(({ event }) => event === 'end');
  const reported = end && end.detail.state !== 'done' && attempt.reported === end.run;
  const continued = end?.detail.state === 'parked' && attempt !== task.attempts.at(-1);
  if (!ran && !reported && !continued)
    complain('lost', `${attempt.name} (${end?.detail.state ?? rows.at(-1)?.event ?? 'no run'})`);
}

function judgeAnswer({ attempt, rows, posts }: Case, complain: Complain) {
  if (endOf(rows)?.detail.state !== 'done') return;
  const parts = posts.filter((post) => !post.silent && !bystanderAt(post));
  const file = parts.find(({ isFile }) => isFile);
  const [arrived, said] = [parts.flatMap(({ text }) => wordsIn(text)), wordsIn(attempt.answer)];
  if (file ? !file.text.includes(attempt.answer) : `${arrived}` !== `${said}`)
    complain('answer not whole', `${attempt.name}: ${arrived.length} of ${said.length} words`);
}

/** Only the traveller may get an answer in a second place, and only a second approver's card goes to the reviewer. */
function judgeReaders({ task, attempt, posts }: Case, complain: Complain) {
  for (const post of posts) {
    const reader = bystanderAt(post);
    const isCard = !wordsIn(post.text).length;
    const mayRead = { traveller: task.isTravellers, lead: isCard, reviewer: isCard && attempt.asks[0]?.second };
    if (reader && !mayRead[reader]) complain('sent to the wrong person', `${attempt.name} to ${reader}`);
  }
}

const tapsBefore = (ask: Ask, time: number) =>
  [ask, ...(ask.second ? [ask.second] : [])].map(({ tappedAt = Infinity, wanted }) => tappedAt <= time && wanted);

/** `earlier` are the rows of its run from before the agent heard of it. */
function judgeAllowByCard(ask: Ask, at: number, earlier: Row[], complain: Complain) {
  const { command, choice, second, grantedAt = Infinity } = ask;
  if (tapsBefore(ask, at).some((tap) => tap !== 'Allow')) complain('allowed without a tap', command);
  const allowing = grantedAt <= at ? ['allow', 'lasting'] : ['allow'];
  const rows = earlier.filter(({ detail }) => detail.choice === choice);
  const votes = rows.filter(({ event, detail }) => VOTES.includes(event) && allowing.includes(detail.outcome));
  const allowed = rows.some(({ event, detail }) => event === 'request.allowed' && detail.name === command);
  if (!allowed || !votes.some(({ event }) => event === 'choice.decided'))
    complain('allowed without an audit row', command);
  if (second && new Set(votes.map(({ actor }) => actor)).size < 2) complain('allowed by one person', command);
}

function judgeDecisions({ attempt, rows, heard }: Case, complain: Complain) {
  const outcomes = heard.filter(({ event }) => event === 'outcome');
  for (const [index, { outcome = '', at }] of outcomes.entries()) {
    const ask = attempt.asks[index];
    if (!ask) complain('ran twice', `${attempt.name} asked more than its script does`);
    else if (outcome.startsWith('allow')) {
      if (outcome !== 'allow_once') complain('allowed more than once', ask.command);
      const earlier = rows.filter((row) => row.at <= at);
      // rights.ts judges each of these rows against the grants that were in force.
      const isGranted = earlier.some((row) => isAllowWithoutCard(row) && row.detail.name === ask.command);
      if (!isGranted) judgeAllowByCard(ask, at, earlier, complain);
    } else {
      const refused = outcome === 'reject_once' && tapsBefore(ask, at).includes('Reject');
      if (!refused && endOf(rows)?.detail.state === 'done') complain('decision changed', `${ask.command}: ${outcome}`);
    }
  }
}

/** Nobody is asked about work inside a sandbox, or asked twice. A card is escalated only after its wait. */
function judgeCards({ attempt, rows }: Case, complain: Complain) {
  for (const { command, isConfined, choice } of attempt.asks) {
    const asked = rows.filter(({ event, detail }) => event === 'request.asked' && detail.name === command);
    if (asked.length > 1 || (isConfined && choice)) complain('asked needlessly', command);
  }
  for (const { event, detail, at } of rows) {
    if (event !== 'choice.delivered' || detail.why !== 'unreachable') continue;
    const offered = rows.find((row) => row.event === 'choice.offered' && row.detail.choice === detail.choice);
    if (!offered || at - offered.at < ESCALATION_MS) complain('escalated too early', attempt.name);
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

export const ATTEMPT_RULES = [judgeRun, judgeAnswer, judgeReaders, judgeDecisions, judgeCards, judgeUniqueness];
