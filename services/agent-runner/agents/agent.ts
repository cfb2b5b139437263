// The interfaces between a run and an agent, which the ACP route and the CLI route both implement.
import type { Answer, Progress, Question, SessionInfo } from '../../../shared/wire/runner.ts';
import type { ToolCall } from '../assess/index.ts';

export type Decision = 'allow' | 'reject' | 'cancel';

/** A tool call with its id and status. An update has only the fields that changed. */
export interface AgentToolCall extends ToolCall {
  toolCallId: string;
  status?: 'pending' | 'in_progress' | 'completed' | 'failed' | null;
}

/** Matches the error messages in which agents say that they do not know a session id. */
export const UNKNOWN_SESSION_MESSAGE =
  /\b(session|conversation|thread)\b.{0,60}\b(not found|does not exist)|\b(no|no such|unknown|invalid) (session|conversation|thread|rollout)\b/i;

/** Whether a session id from an agent is safe as a command-line argument, where it must not look like a flag. */
export const isSafeId = (id: string) => /^\w[^\p{C}]{0,199}$/u.test(id);

export type Speaker = 'user' | 'agent';

/** Receives a session's history in chunks, oldest first. */
export type HistoryListener = (speaker: Speaker | 'tool', text: string) => void;

export interface Image {
  mimeType: string;
  /** The image's bytes in base64. */
  data: string;
}

/** Receives an agent's output and requests during one turn. A request's signal aborts if the agent withdraws it. */
export interface Turn {
  /** Receives a chunk of the agent's answer. `messageId` says which message it belongs to, if the agent gives ids. */
  text(chunk: string, messageId?: string): void;
  thinking(): void;
  /** Records a problem to show when the turn ends, as markdown in the user's language. */
  warn(problem: string): void;
  /** Called when the agent retries a failed request to the model. `status` is the HTTP status, if a response came. */
  retrying(attempt: number, status?: number): void;
  /** Shows markdown in the chat at once, without a sound. */
  notice(text: string): void;
  /** Receives the session's total cost, each time that it changes. */
  cost(total: { amount: number; currency: string }): void;
  image(image: Image): void;
  toolCall(call: AgentToolCall): void;
  todos(todos: NonNullable<Progress['todos']>): void;
  /** With `askReason`, which is plain text for the card, only a person can allow the call. */
  permit(call: AgentToolCall, signal: AbortSignal, askReason?: string): Promise<Decision>;
  ask(questions: Question[], signal: AbortSignal): Promise<Answer[] | undefined>;
}

export interface SessionListener {
  /** The running turn, or undefined between turns. */
  current(): Turn | undefined;
  /** The running turn. If the agent has begun to work without a prompt, starts a new turn for that work. */
  currentOrNew(): Turn | undefined;
  /**
   * Called when the agent gives the session an id. `wasPreviousIdLost` is true if the agent no longer knew the old id.
   */
  onSessionId(id: string, wasPreviousIdLost: boolean): void;
  /** Receives the titles of all of the session's background jobs, each time that they change. */
  onJobs(titles: string[]): void;
}

/** One conversation with an agent. Its methods fail with a Problem. */
export interface Session {
  /** The agent's own id for the session. Some agents give one only during the first turn. */
  readonly id: string | undefined;
  readonly takesImages: boolean;
  /** Receives the session's output and requests. Without a listener, output is dropped and requests are refused. */
  listener?: SessionListener;
  /** Applies the model and mode that the user picked. Resolves once the session is in a permitted mode. */
  configure(userSettings: { model?: string; mode?: string }): Promise<void>;
  prompt(texts: string[], images: Image[]): Promise<{ cancelled: boolean; problem?: string }>;
  cancel(): void;
  /**
   * Sends text to the running turn, and resolves with whether it arrived. `hasOpenRequest` is true while the turn waits
   * for a person's decision or answer.
   */
  steer(text: string, hasOpenRequest: boolean): Promise<boolean>;
  info(): SessionInfo;
  /** Resolves with whether the agent has closed the session. Never rejects. */
  close(): Promise<boolean>;
}

export interface Agent {
  /** Resolves once the agent has started, and rejects if it cannot. */
  readonly ready: Promise<unknown>;
  /** Continues the session of that id. Opens a new one if there is no id, or the agent no longer knows it. */
  open(id?: string, onHistory?: HistoryListener): Promise<Session>;
  /** The agent's stored sessions, including those started in a terminal. Undefined if it cannot list them. */
  list(): Promise<{ id: string; folder: string; title: string; usedAt?: number }[] | undefined>;
  /** Opens a spare session, so that the next new session starts with no wait. */
  prepare(): Promise<unknown>;
  /** Resolves with the reason once the agent has exited or been ended. */
  readonly gone: Promise<Error>;
  /** Ends the agent. Resolves once none of its processes is left. */
  end(): Promise<void>;
}
