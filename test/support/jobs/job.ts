// A job is a small repository, a request, and the tool calls with which a model would carry it out on Claude Code.
// The calls were written by a model, without regard to how Caraka rates them. Never change one to save a card.
import type { Reply } from '../fakes/model.ts';

export interface Step extends Reply {
  /** The call is meant to fail, as a test does before its fix. */
  fails?: boolean;
  /** Text that the call's result must contain. */
  prints?: string;
}

export interface Job {
  name: string;
  request: string;
  /** The files of the repository's first commit. */
  files: Record<string, string>;
  /** Files that are in the folder before the job, but in no commit. */
  untracked?: Record<string, string>;
  /** `root` is the workspace's absolute path. */
  steps(root: string): Step[];
  /** Throws unless the job achieved its result. `sh` runs a command in the workspace and returns what it printed. */
  check(sh: (command: string) => string): void;
}

export const bash = (description: string, command: string, expected?: Pick<Step, 'fails' | 'prints'>): Step => ({
  tool: 'Bash',
  input: { command, description },
  ...expected,
});

export const read = (path: string): Step => ({ tool: 'Read', input: { file_path: path } });

export const write = (path: string, content: string): Step => ({ tool: 'Write', input: { file_path: path, content } });

export const edit = (path: string, before: string, after: string): Step => ({
  tool: 'Edit',
  input: { file_path: path, old_string: before, new_string: after },
});

/** Makes the calls in one reply, as a model does when none needs another's result. */
export const together = (...steps: Step[]): Step => ({ tools: steps.map(({ tool, input }) => ({ tool, input })) });

/** A commit with its message in a here-document, which is the form that Claude Code teaches its model. */
export const commit = (message: string) => `git commit -m "$(cat <<'EOF'\n${message}\nEOF\n)"`;

export const packageJson = (fields: object) =>
  `${JSON.stringify({ version: '1.0.0', private: true, type: 'module', ...fields }, null, 2)}\n`;
