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
/** The workspaces that joined machines hold, unless the soak runs without them. */
export const MACHINES = { laptop: ['blog', 'app'], server: ['api', 'ops'] };

/** The workspace with `secondApproval`, and the Telegram id of the one person on its list, who sends no tasks. */
export const GUARDED_WORKSPACE = 'ops';
export const REVIEWER = 1009;

/** What a person means to answer on a card, and when they did. */
export interface Answer {
  wanted: 'Allow' | 'Reject';
  tappedAt?: number;
}

/** One go at a task: the message that gave it, or a tap on Retry. */
export interface Attempt {
  /** Such as `t12a0`. Every command and every word of the answer begins with it. */
  name: string;
  script: string;
  givenAt: number;
  answer: string;
  /** `second` is the reviewer's answer, which a dangerous request in the guarded workspace needs too. */
  asks: (Answer & { command: string; choice?: string; second?: Answer })[];
  /** The id of the run whose Retry card came for it. */
  reported?: string;
  /** From the message until the last word of the answer. */
  tookMs?: number;
}

export interface Task {
  prompt: string;
  attempts: Attempt[];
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
}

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
