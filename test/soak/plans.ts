// What the agent is to do in one attempt, and what the people mean to answer.
import { confinedShell } from '../support/agent-with-sandbox.ts';
import type { Step } from '../support/fakes/agent.ts';
import type { Random } from './random.ts';
import {
  type Ask,
  type Attempt,
  GRANTABLE,
  GUARDED_WORKSPACE,
  PRIVATE_WORKSPACES,
  SANDBOXED_WORKSPACES,
  type Task,
} from './record.ts';

/** By their odds. The long ones are several messages on Discord, on WhatsApp, on Telegram, and a file everywhere. */
const ANSWER_CHARS = { 60: 388, 3000: 6, 9000: 3, 40000: 2, 110000: 1 };
const FILE_CHARS = 110_000;
const PROGRAMS = { touch: 2, [GRANTABLE.byTap]: 1, [GRANTABLE.inConfig]: 1 };

export interface Wishes {
  asFile?: boolean;
  /** It begins with a request that nothing but a card can allow. */
  needsCard?: boolean;
  /** It reports this as its session's cost, and then works until it is stopped. */
  runawayCost?: number;
}

function answerFor(name: string, chars: number) {
  let text = '';
  for (let word = 0; text.length < chars; word++) text += `${name}w${word}${word % 40 === 39 ? '\n\n' : ' and '}`;
  return `${text}${name}z`;
}

function commandFor(workspace: string, word: string, random: Random, needsCard?: boolean) {
  if (workspace === GUARDED_WORKSPACE) return `rm ${word}`;
  if (PRIVATE_WORKSPACES.includes(workspace)) return `echo ${word} ${random.pick(['>', '>>'])} page${random.below(8)}`;
  return `${needsCard || SANDBOXED_WORKSPACES.includes(workspace) ? 'touch' : random.weighted(PROGRAMS)} ${word}`;
}

function stepFor(workspace: string, { command, isConfined }: Ask): Step {
  const leaves = SANDBOXED_WORKSPACES.includes(workspace) && !isConfined;
  const ask = { ...confinedShell(command), rawInput: { command, ...(leaves && { leave: true }) } };
  return { ask, execute: PRIVATE_WORKSPACES.includes(workspace) };
}

export function planAttempt({ prompt, workspace, attempts }: Task, random: Random, wishes: Wishes): [Attempt, Step[]] {
  const { asFile, needsCard, runawayCost } = wishes;
  const script = prompt.replace('script:', '');
  const name = `${script}a${attempts.length}`;
  const mustAsk = needsCard || PRIVATE_WORKSPACES.includes(workspace);
  const length = Number(random.weighted(mustAsk ? { 1: 2, 2: 1 } : { 0: 60, 1: 36, 2: 4 }));
  const asks = Array.from(
    { length },
    (_, index): Ask => ({
      command: commandFor(workspace, `${name}q${index}`, random, needsCard),
      isConfined: SANDBOXED_WORKSPACES.includes(workspace) && !needsCard && random.chance(0.7),
      wanted: random.weighted({ Allow: 2, Reject: 1 }),
      second: workspace === GUARDED_WORKSPACE ? { wanted: random.weighted({ Allow: 3, Reject: 1 }) } : undefined,
    }),
  );
  const chars = Number(random.weighted(ANSWER_CHARS));
  const answer = answerFor(name, asFile ? FILE_CHARS : chars);
  const chunks = [answer.slice(0, 20), ...(answer.slice(20).match(/.{1,4000}/gs) ?? [])];
  const ending: Step[] = runawayCost
    ? [{ usage: { used: 1, size: 100, cost: { amount: runawayCost, currency: 'USD' } } }, { wait: true }]
    : chunks.map((say) => ({ say }));
  const steps = [...asks.map((ask) => stepFor(workspace, ask)), ...ending];
  return [{ name, script, givenAt: Date.now(), answer, asks }, steps];
}
