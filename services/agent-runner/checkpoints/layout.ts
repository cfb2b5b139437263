// What the runner and a checkout's worker process both know about the folder that holds its checkpoints.
import { join } from 'node:path';
import type { Fork } from '../workspaces/fork-record.ts';
import type { Limits } from './limits.ts';

/** A workspace or a fork. A `Checkout` is one. */
export interface Target {
  path: string;
  /** Tells apart two workspaces that have the same folder. */
  slug?: string;
  fork?: Pick<Fork, 'key' | 'top' | 'gitDir'>;
}

/** The argument of a worker process. */
export interface WorkerSetup {
  folder: string;
  runnerPid: number;
  /** Caraka's home, which is left out of a workspace that contains it. */
  home: string;
  target: Target;
  limits: Limits;
}

/** This file exists from a turn's begin to its end, and holds an `OpenTurn`. The runner touches it every second. */
export const openTurnFile = (folder: string) => join(folder, 'open.json');

export interface OpenTurn {
  id: string;
  beganAt: number;
  target: Target;
}
