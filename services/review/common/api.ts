// What the page and its service say to each other. Every call is a POST of JSON to `api/NAME`. A member called `html`
// or `problem` is HTML that the service drew, in which all text from people and agents is escaped.

export interface Comment {
  path: string;
  side: 'old' | 'new';
  line: number;
  quote: string;
  text: string;
}

/** What the page needs to know about a change, beyond what is drawn. */
export interface ChangeState {
  /** What comments become. Absent if none are taken. */
  comments?: 'task' | 'note';
  mayUndoFiles: boolean;
  undonePaths: string[];
  replacedBy?: string;
  /** HTML that says what the latest undo or redo did. */
  done?: string;
}

/** The part of a screen that can change while it is shown. */
export interface Live {
  /** Identifies this state of the live part. */
  revision: string;
  /** Identifies the rest of the screen. If it changes, the screen is loaded again, since buttons must fit their text. */
  version: string;
  /** HTML, by the id of the element that holds it. */
  regions: Record<string, string>;
  state?: ChangeState;
}

export interface Screen {
  title: string;
  html: string;
  live: Live;
}

export interface SignIn {
  token: string;
  /** Names the person's drafts in this browser. */
  person: string;
  limits: { comments: number; commentChars: number; quoteChars: number };
}

/** A file's body, or with `from` the window of its rows that starts there. `file` is its place in the list. */
export interface Part {
  file: number;
  from?: number;
}

export const MAX_PARTS = 16;

export const addressOf = (change: string) => `?change=${encodeURIComponent(change)}`;

/** A call without a `change` is about the overview. */
export interface Api {
  'sign-in': {
    params: { initData?: string; code?: string; attempt: string; change?: string };
    /** Having the first screen here saves a round trip. It is absent if it could not be drawn. */
    result: SignIn & { screen?: Screen };
  };
  screen: { params: { change?: string }; result: Screen };
  /** Waits a while for the live part to differ from the revision `seen`. */
  live: { params: { change?: string; seen?: string }; result: Live };
  parts: { params: { change: string; parts: Part[] }; result: { html: string[] } };
  context: {
    params: { change: string; file: number; from: number; to: number; direction: 'up' | 'down' | 'all' };
    result: { html: string };
  };
  vote: { params: { card: string; value: string; digest: string; note?: string }; result: object };
  undo: { params: { change: string; path?: string; redo?: boolean }; result: object };
  comment: { params: { change: string; id: string; comments: Comment[]; summary?: string }; result: object };
}

/** The answer to a call that was not carried out. After `unavailable`, the same call may work later. */
export interface Failure {
  failure: 'signed-out' | 'refused' | 'unavailable';
  problem: string;
}
