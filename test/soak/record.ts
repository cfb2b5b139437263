// What the soak did and saw, from outside the product. Times are on the wall clock, as in the audit log.
import { onlyStops } from '../support/progress.ts';

export type ChannelName = 'telegram' | 'discord' | 'whatsapp' | 'slack' | 'signal';

/** A message as the bot sent it. */
export interface Post {
  at: number;
  channel: ChannelName;
  /** The chat, and the thread in it. */
  place: string;
  /** For a file, its content. */
  text: string;
  isFile: boolean;
  /** Made no sound, where the platform can tell: a notice or a preview. */
  silent: boolean;
  /** What each button carries, or the reply that stands for it, by its label. */
  buttons: Record<string, string>;
  isDeleted(): boolean;
  tap(label: string): void;
}

export const WORKSPACES = ['shop', 'blog', 'api', 'docs', 'app', 'site', 'data', 'ops'];
/** Commands really run in these. Each serves one person at a time, so that its files show what that person did. */
export const PRIVATE_WORKSPACES = ['notes', 'wiki'];
export const ALL_WORKSPACES = [...WORKSPACES, ...PRIVATE_WORKSPACES];
export const SANDBOXED_WORKSPACES = ['shop', 'app', 'notes'];
/** The workspace with `secondApproval`. */
export const GUARDED_WORKSPACE = 'ops';
/** The workspaces that joined machines hold, unless the soak runs without them. */
export const MACHINES = { laptop: ['blog', 'app', 'wiki'], server: ['api', 'ops'] };

/** The commands that get a lasting grant: one by a tap on its card, and one in the config. */
export const GRANTABLE = { byTap: 'gh pr view', inConfig: 'gh pr checks' };

/**
 * The Telegram accounts that send no tasks. The reviewer is the second approver, and the lead is the operator in
 * `escalateTo`. The traveller sends tasks on Discord.
 */
export const BYSTANDERS = { traveller: 1007, lead: 1008, reviewer: 1009 };

export const bystanderAt = ({ channel, place }: Post) =>
  Object.entries(BYSTANDERS).find(([, id]) => channel === 'telegram' && place.startsWith(`${id}/`))?.[0];

/** What a person means to answer on a card, and when they did. */
export interface Answer {
  wanted: 'Allow' | 'Reject';
  tappedAt?: number;
}

export interface Ask extends Answer {
  command: string;
  /** Whether it stays inside a sandbox. */
  isConfined: boolean;
  /** Set once a card has come for it. */
  choice?: string;
  /** When the button for a lasting grant was tapped. */
  grantedAt?: number;
  /** The reviewer's answer, which a dangerous request in the guarded workspace needs too. */
  second?: Answer;
}

/** One go at a task: the message that gave it, a tap on Retry, or its return after the budget's pause. */
export interface Attempt {
  /** Such as `t12a0`. Every command and every word of the answer begins with it. */
  name: string;
  script: string;
  givenAt: number;
  answer: string;
  asks: Ask[];
  /** The id of the run whose Retry card came for it. */
  reported?: string;
  /** From the message until the last word of the answer. */
  tookMs?: number;
}

export interface Task {
  prompt: string;
  workspace: string;
  isTravellers: boolean;
  attempts: Attempt[];
}

/** The content of each file of a workspace, by its name. */
export type Files = Record<string, string>;

/** An `/undo` or a `/redo`, with the files that it should have left and those that it did leave. */
export interface Reversal {
  name: string;
  workspace: string;
  tappedAt: number;
  expected: Files;
  found: Files;
}

export interface Fault {
  kind: 'kill' | 'outage' | 'lost answer' | '429' | 'duplicate' | 'cut link' | 'pause' | 'absence';
  /** A service's name, a machine's, `agent` or `ssh`. */
  target: string;
  /** The workspaces in which it may cost a turn. */
  workspaces: string[];
  at: number;
  /** Until then, what was sent before the fault may still arrive. */
  until: number;
}

export interface Story {
  tasks: Task[];
  posts: Post[];
  faults: Fault[];
  reversals: Reversal[];
  /** For the hash of each config that was saved, the workspaces in which it has a grant. */
  configs: Map<string, string[]>;
  /** When the lead allowed more spending. */
  raises: number[];
}

/** A row of the audit log. */
export interface Row {
  id: number;
  at: number;
  event: string;
  actor: string;
  run: string;
  detail: Record<string, string>;
}

export type Complain = (rule: string, about: string) => void;

/** On Signal, a progress message has no Stop button, and shows what it was only by being deleted. */
export const isProgress = ({ channel, buttons, isDeleted }: Post) =>
  onlyStops(Object.keys(buttons)) || (channel === 'signal' && isDeleted());

/** The name of the attempt that a text belongs to. */
export const attemptIn = (text: string) => /\bt\d+a\d+(?=[qwz])/.exec(text)?.[0];
export const wordsIn = (text: string): string[] => text.match(/\bt\d+a\d+[wz]\d*/g) ?? [];

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return (key: Key) => groups.get(key) ?? [];
}

export const changedNames = (before: Files, after: Files) =>
  Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
