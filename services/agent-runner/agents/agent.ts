// What a run needs of an agent, and what an agent tells a run, whatever protocol lies between them.
import type { Answer, Progress, Question, SessionInfo } from '../../../shared/wire/runner.ts';
import type { Call } from '../assess/index.ts';

export type Decision = 'allow' | 'reject' | 'cancel';

/** A tool call, or those of its fields that have changed. */
export interface ToolCall extends Call {
  toolCallId: string;
  status?: 'pending' | 'in_progress' | 'completed' | 'failed' | null;
}

/** How agents say that they do not know a session, where they have no code for it. */
export const UNKNOWN_SESSION =
  /\b(session|conversation|thread)\b.{0,60}\b(not found|does not exist)|\b(no|no such|unknown|invalid) (session|conversation|thread|rollout)\b/i;

/** Whether an agent's id for a session can stand on a command line without being read as a flag. */
export const isSafeId = (id: string) => /^\w[^\p{C}]{0,199}$/u.test(id);

export type Speaker = 'user' | 'agent';

/** Takes a session's past in pieces, oldest first. */
export type OnHistory = (speaker: Speaker | 'tool', text: string) => void;

export interface Image {
  mimeType: string;
  /** Base64. */
  data: string;
}

/** Where an agent's work goes. A request's signal aborts when the agent stops waiting for the reply. */
export interface Turn {
  /** `message` tells one message of the turn from the next, where the agent says. */
  text(chunk: string, message?: string): void;
  thinking(): void;
  /** Something that the user should read when the turn ends: markdown in their language. */
  warn(problem: string): void;
  image(image: Image): void;
  toolCall(call: ToolCall): void;
  todos(todos: NonNullable<Progress['todos']>): void;
  permit(call: ToolCall, signal: AbortSignal): Promise<Decision>;
  ask(questions: Question[], signal: AbortSignal): Promise<Answer[] | undefined>;
}

export interface Listener {
  /** The turn that is open, if one is. */
  current(): Turn | undefined;
  /** The open turn, or else a new one for work that the agent began by itself. */
  adopt(): Turn | undefined;
  /** The agent has given the session this id. `lost` says that it no longer knew the one before. */
  named(id: string, lost: boolean): void;
}

/** One conversation with an agent. Its methods fail with a Problem. */
export interface Session {
  /** The agent's own id for it. Some give one only during the first turn. */
  readonly id: string | undefined;
  readonly takesImages: boolean;
  /** Without one, output is dropped and requests are refused. */
  listener?: Listener;
  /** Applies what the user picked, and resolves only once the session is in a mode that it may run in. */
  configure(picked: { model?: string; mode?: string }): Promise<void>;
  prompt(texts: string[], images: Image[]): Promise<{ cancelled: boolean; problem?: string }>;
  cancel(): void;
  /** Whether the text reached the running turn. `waiting` says that the turn has a request open. */
  steer(text: string, waiting: boolean): Promise<boolean>;
  info(): SessionInfo;
  /** Resolves with whether the agent has let go of it. Never fails. */
  close(): Promise<boolean>;
}

export interface Agent {
  /** Fails if it does not start. */
  readonly ready: Promise<unknown>;
  /** Continues the session of that id. Opens a new one if there is no id, or the agent no longer knows it. */
  open(id?: string, onHistory?: OnHistory): Promise<Session>;
  /** The sessions that it keeps, those from its own terminal too. Nothing if it cannot tell. */
  list(): Promise<{ id: string; folder: string; title: string; usedAt?: number }[] | undefined>;
  /** Makes the next new session ready ahead of need. */
  prepare(): Promise<unknown>;
  /** Resolves, with the reason, once the agent is of no more use. */
  readonly gone: Promise<Error>;
  /** Resolves once none of its processes is left. */
  end(): Promise<void>;
}
