// The types and file paths that the runner shares with a checkout's worker process.
import { join } from 'node:path';
import type { Fork } from '../workspaces/fork-record.ts';
import type { Limits } from './limits.ts';

/** The workspace or fork to take checkpoints of. A `Checkout` can be passed as a `Target`. */
export interface Target {
  path: string;
  /** Tells apart two workspaces that have the same folder. */
  slug?: string;
  fork?: Pick<Fork, 'key' | 'top' | 'gitDir'>;
}

/** The settings that a worker process gets, as JSON on its command line. */
export interface WorkerSetup {
  folder: string;
  runnerPid: number;
  /** Caraka's home, which is left out of a workspace that contains it. */
  home: string;
  target: Target;
  limits: Limits;
}

/** The git repository that holds the contents of the checkpoints' files. */
export const storeFolder = (folder: string) => join(folder, 'blobs');

/** The file that holds the `OpenTurn` while a turn runs. The runner updates its modification time every second. */
export const openTurnFile = (folder: string) => join(folder, 'open.json');

export interface OpenTurn {
  id: string;
  beganAt: number;
  target: Target;
}
