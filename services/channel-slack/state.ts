// Keeps the Slack channel's state across restarts, in one small file. A message is recorded as handled only after the
// gateway has confirmed it.
import { join } from 'node:path';
import { readJsonFile, writeAtomically } from '../../shared/base/files.ts';
import type { Home } from '../../shared/base/home.ts';
import { stateFolderOf } from '../../shared/runtime/channel-state.ts';
import { slack } from './manifest.ts';

const MAX_THREADS_PER_CONVERSATION = 200;

/** Slack names a message by its `ts`: the time in seconds, with six decimals. */
export const tsAt = (timeMs: number) => (timeMs / 1000).toFixed(6);
export const timeOf = (ts: string) => Math.floor(Number(ts) * 1000);
export const compareTs = (a: string, b: string) => Number(a) - Number(b);
export const isAfter = (ts: string, otherTs: string) => compareTs(ts, otherTs) > 0;

export interface Thread {
  /** The person who began the session that has this thread. Unset in a thread that people began among themselves. */
  starter?: string;
  /** Whether the bot posted the thread's first message. */
  isOwn?: boolean;
}

/** A direct chat or a channel. */
export interface Conversation {
  /** The id of the person in a direct chat. */
  user?: string;
  /** The `ts` of the last message that was handled here, in any thread. After downtime, history is read from it on. */
  after: string;
  /** The threads in which the bot takes part, by their first message's `ts`. The most recently used comes last. */
  threads: Record<string, Thread>;
}

interface SlackState {
  bot: string;
  /** The `ts` of the last message that was handled anywhere. A conversation that is new here is read from it on. */
  floor: string;
  /** The conversations that allowed people use, by id. */
  conversations: Record<string, Conversation>;
  /** The `ts` of each message that held a code in the last pairing. None of them is a task. */
  pairingCodes?: string[];
}

export type StateFile = ReturnType<typeof openStateFile>;

/**
 * Loads the state file. If the file is missing or belongs to another bot, a new state starts at the current time, so
 * that old messages are not read. `botId` is the bot's user id.
 */
export function openStateFile(home: Home, botId: string) {
  const path = join(stateFolderOf(home, slack), slack.stateFiles.state);
  const savedState = readJsonFile<SlackState>(path);
  const state: SlackState =
    savedState?.bot === botId ? savedState : { bot: botId, floor: tsAt(Date.now()), conversations: {} };

  /** Starts to keep a conversation, so that it is searched for missed messages. `user` marks a direct chat. */
  function keep(id: string, user?: string) {
    state.conversations[id] ??= { user, after: state.floor, threads: {} };
    return state.conversations[id];
  }

  /** Records that a message needs no more handling. */
  function markHandled(id: string, ts: string) {
    const conversation = state.conversations[id];
    if (conversation && isAfter(ts, conversation.after)) conversation.after = ts;
    if (isAfter(ts, state.floor)) state.floor = ts;
  }

  /** Marks a thread of a kept conversation as the most recently used. `fields` apply only if the thread is new. */
  function useThread(id: string, ts: string, fields: Thread = {}) {
    const threads = state.conversations[id]?.threads ?? {};
    const thread = threads[ts] ?? fields;
    delete threads[ts];
    threads[ts] = thread;
    for (const oldTs of Object.keys(threads).slice(0, -MAX_THREADS_PER_CONVERSATION)) delete threads[oldTs];
  }

  return {
    state,
    keep,
    markHandled,
    useThread,
    findThread: (id: string, ts = '') => state.conversations[id]?.threads[ts],
    // Saves skip the flush to disk. A lost save only makes Caraka read messages again, which the gateway ignores.
    save: () => writeAtomically(path, JSON.stringify(state), { flush: false }),
  };
}
