// The test's side of the scripted agent: writes scripts for agent.mjs and reads what it logged.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ContentBlock, PermissionOptionKind, StopReason, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { type Patience, until } from '../until.ts';

export type Call = Partial<ToolCallUpdate>;

export interface Question {
  text: string;
  title?: string;
  options: string[];
  multiple?: boolean;
}

export type Step =
  | { say: string }
  | { think: string }
  | { stream: string[]; everyMs?: number }
  /** Written to stdout as it is. */
  | { raw: string; times?: number }
  /** Says it in one message, written a byte at a time. */
  | { bytewise: string }
  /** Starts a process that ignores SIGTERM, in the agent's process group or in one of its own. */
  | { child: 'grouped' | 'detached' }
  /** Really runs this in the session's folder, unasked, and logs what it printed. */
  | { run: string[] }
  | { stderr: string }
  /** The body of any `session/update`. */
  | { update: object }
  /** A tool call that asks nobody. */
  | { tool: Call }
  /** Several calls are asked at once. With `write`, an allowed call's diffs are really written. */
  | {
      ask: Call | Call[];
      offer?: PermissionOptionKind[];
      write?: boolean;
      /** Really runs an allowed call's command, with `sh`. */
      execute?: boolean;
      fails?: boolean;
      /** The call's last status whatever the answer, or null for none. */
      reports?: 'completed' | null;
    }
  /** Asks, and takes the request back at the next `release()`. With `keeps` it goes on then, and leaves it open. */
  | { withdraw: Call; keeps?: boolean }
  | { question: Question | Question[] }
  /** Asks to leave plan mode, with this plan. */
  | { plan: string }
  | { todo: Record<string, 'pending' | 'in_progress' | 'completed'> }
  | { usage: { used: number; size: number; cost?: { amount: number; currency: string } } }
  /** A one-pixel PNG, unless given base64 data. */
  | { image: true | { data: string; mimeType: string } }
  /** Until the next `release()` or a cancel. */
  | { wait: true }
  /** Ignores cancel, and the end of stdin too. */
  | { hang: true }
  | { crash: true }
  | { flood: { bytes: number; chunk?: string } }
  | { error: { code?: number; message: string; data?: object } }
  | { stop: StopReason }
  /** Played once the turn has ended. */
  | { after: Step[] }
  /** Played the first time only, so that a retry gets past it. */
  | { once: Step[] }
  /** Kept on disk with the session. `recall` says "Recalled: <value>", or "Recalled: nothing". */
  | { remember: string }
  | { recall: true };

export interface AgentOptions {
  startMs?: number;
  /** Answers nothing until `configure` takes this away. */
  held?: boolean;
  /** All of them unless given. */
  supports?: ('resume' | 'load' | 'list' | 'close' | 'steering' | 'image')[];
  /** The first of each is the one that a session starts with. */
  models?: string[];
  modes?: string[];
  commands?: { name: string; description: string }[];
  /** Knows no session from an earlier process. */
  forgets?: boolean;
  /** Fails every load and resume with this message. */
  reopenError?: string;
  /** The last of what a load replays. */
  replaysEdit?: Call;
}

export type EventName =
  | ('start' | 'initialize' | 'eof')
  | ('new' | 'load' | 'resume' | 'close' | 'mode' | 'model')
  | ('prompt' | 'chunk' | 'ask' | 'outcome' | 'withdraw' | 'question' | 'answer')
  | ('wait' | 'child' | 'ran' | 'hang' | 'crash' | 'flooded' | 'cancel' | 'steer' | 'end');

export interface AgentEvent {
  event: EventName;
  /** On the clock of `now()`. */
  t: number;
  /** On the wall clock, as in the audit log. */
  at: number;
  /** The process's title, which names it even inside a pid namespace. */
  who: string;
  script?: string;
  /** The title of the process that a `child` step started. */
  child?: string;
  sessionId?: string;
  cwd?: string;
  env?: Record<string, string>;
  /** Of a prompt or a steer. */
  text?: string;
  blocks?: ContentBlock[];
  /** The request's parameters, for `initialize`, `new`, `load` and `resume`. */
  params?: Record<string, unknown>;
  /** Which of a step's calls an `ask` or `outcome` is about. */
  index?: number;
  outcome?: PermissionOptionKind | 'cancelled' | 'error';
  answer?: { action: string; content?: Record<string, unknown> };
  /** The mode or model that was set. */
  value?: string;
  stopReason?: StopReason;
}

export const shell = (command: string): Call => ({ kind: 'execute', title: command, rawInput: { command } });

/** A relative path in a call is taken from the session's folder. */
export const edit = (path: string, newText: string, oldText: string | null = null): Call => ({
  kind: 'edit',
  title: `${oldText === null ? 'Write' : 'Edit'} ${basename(path)}`,
  rawInput:
    oldText === null
      ? { file_path: path, content: newText }
      : { file_path: path, old_string: oldText, new_string: newText },
  content: [{ type: 'diff', path, oldText, newText }],
  locations: [{ path }],
});

export const read = (path: string): Call => ({
  kind: 'read',
  title: `Read ${basename(path)}`,
  rawInput: { file_path: path },
  locations: [{ path }],
});

/** Keeps its files in `folder`. An agent that is stuck in a step ends itself once the folder is gone. */
export function createAgent(folder: string, options: AgentOptions = {}, patience: Patience = {}) {
  const log = join(folder, 'events.ndjson');
  const launch = { command: process.execPath, args: [fileURLToPath(new URL('agent.mjs', import.meta.url)), folder] };
  /** All at once, since an agent may be reading. */
  function put(name: string, value: unknown) {
    writeFileSync(join(folder, 'next'), JSON.stringify(value));
    renameSync(join(folder, 'next'), join(folder, name));
  }
  const configure = (next: AgentOptions) => put('options.json', next);
  let scripts = 0;
  mkdirSync(folder, { recursive: true });
  appendFileSync(log, '');
  configure(options);

  function watch(script?: string) {
    const events = (name?: EventName) =>
      readFileSync(log, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line): AgentEvent => JSON.parse(line))
        .filter((found) => (!name || found.event === name) && (!script || found.script === script));
    /** Waits for the first event of that name, or for the one at `index`. */
    const event = (name: EventName, index = 0) =>
      until(`the agent's "${name}" event ${index} ${script ?? ''}`, () => events(name)[index], patience);
    return { events, event };
  }
  const everything = watch();

  return {
    ...launch,
    ...everything,
    preset: { id: 'scripted', acp: { ...launch, env: {}, asksPermission: true } },
    /** Replaces the options, for processes that start from now on. */
    configure,
    /** The last script that a prompt names is played. A prompt that names none is answered "Noted.". */
    script(steps: Step[]) {
      const name = `t${++scripts}`;
      const rewrite = (next: Step[]) => put(`${name}.json`, next);
      rewrite(steps);
      return {
        prompt: `script:${name}`,
        ...watch(name),
        /** Replaces the steps, for turns that begin from now on. */
        rewrite,
        /** Lets one `wait` or `withdraw` go on, whether or not it has been reached. */
        release: () => appendFileSync(join(folder, `${name}.releases`), '.'),
      };
    },
    /** The `start` events of the processes that still live. */
    alive() {
      const titles = execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' });
      return everything.events('start').filter(({ who }) => titles.includes(who));
    },
  };
}
export type Task = ReturnType<ReturnType<typeof createAgent>['script']>;
