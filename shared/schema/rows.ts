// The types of rows. tables.ts is generated from the migrations; this file narrows its text columns to unions.
import type { Scope } from '../wire/permission.ts';
import type { CARD_OUTCOMES } from './cards.ts';
import type { RequiredColumns, Tables } from './tables.ts';

export type EndState = 'done' | 'failed' | 'cancelled' | 'interrupted' | 'parked';
export type RunState = 'preparing' | 'queued' | 'running' | EndState;
export type SessionState =
  'idle' | 'queued' | 'running' | 'awaiting' | 'background' | 'done' | 'failed' | 'cancelled' | 'parked' | 'closed';

/** The text columns that hold one of a fixed set of values. */
interface EnumColumns {
  runs: {
    state: RunState;
    /**
     * Where the task came from. Timed grants apply only to tasks that a person `typed`. A task from /ask is read-only.
     */
    origin: 'typed' | 'forward' | 'schedule' | 'agent' | 'ask';
    /** Once the run has been told to stop, the state in which it will end. */
    stopping: 'cancelled' | 'parked' | null;
    /** The limit that paused the run: its own time limit, the daily cost limit, or its agent's usage limit. */
    pauseReason: 'time' | 'budget' | 'usage' | 'offline' | null;
  };
  /** `opening` while the runner creates the fork, and `settling` while it merges or discards the fork. */
  forks: { state: 'opening' | 'open' | 'settling' };
  grants: {
    /** How long the grant lasts. `config` is a lasting grant that is written in the config, and so has no row. */
    term: 'timed' | 'task' | 'session' | 'lasting' | 'config';
    /**
     * What the grant allows: one kind of scope (such as `command`), every `ordinary` request, or all work inside the
     * `sandbox`. With `bypass` or `consent`, the agent may act without asking. With `code`, the agent may run hooks and
     * MCP servers, and `value` holds the agent's id and a digest of those hooks and servers.
     */
    scope: Scope['kind'] | 'ordinary' | 'sandbox' | 'bypass' | 'consent' | 'code';
  };
  deliveries: {
    /**
     * Why the person got the card. `own`: in the place where the choice arose. `decider`: they decide for its owner, or
     * beside them. `second`: as a second approver. `confirm`: on the further channel that `confirmOn` asks for.
     * `unanswered` and `unreachable`: by escalation. `requested`: they asked for it under /status.
     */
    why: 'own' | 'decider' | 'second' | 'confirm' | 'unanswered' | 'unreachable' | 'requested';
    /** `replaced` by a newer card, `void` since its person lost the right to it, or `failed` to send. */
    ending: 'replaced' | 'void' | 'failed' | null;
  };
  memories: { kind: 'note' | 'observation' };
  /** `askedAt` is computed, so tables.ts takes it for text. */
  cards: { outcome: (typeof CARD_OUTCOMES)[number]; askedAt: number };
  sessionStates: { state: SessionState };
  runStates: { state: RunState | 'awaiting' | 'held' };
}

export type Table = keyof Tables;

export type Row<Name extends Table> = Name extends keyof EnumColumns
  ? Omit<Tables[Name], keyof EnumColumns[Name]> & EnumColumns[Name]
  : Tables[Name];

/**
 * Values for some of a table's columns, as given to an insert or update. A boolean is stored as 0 or 1, and undefined
 * as NULL.
 */
export type Columns<Name extends Table> = {
  [Column in keyof Row<Name>]?: Row<Name>[Column] | (number extends Row<Name>[Column] ? boolean : never);
};

export type NewRow<Name extends Table> = Columns<Name> &
  Required<Pick<Columns<Name>, RequiredColumns[Name] & keyof Columns<Name>>>;
