import type { PermissionRequest } from '../../../../../shared/wire/permission.ts';
import type { AccessChecker } from '../../../assess/access-checker.ts';
import type { AgentFiles } from '../../../assess/agent-files.ts';
import type { BoundaryTexts } from './texts.ts';

/** The parts of a permission request from which the gateway decides whether it needs a card. */
export type Rating = Pick<PermissionRequest, 'risk' | 'reason' | 'scopes' | 'sandbox'>;

/** What is needed to rate one request of a sandboxed agent. */
export interface RatingContext {
  checker: AccessChecker;
  agentFiles: AgentFiles[];
  texts: BoundaryTexts;
  /** When the turn began, in milliseconds since 1970. */
  turnStartedAt: number;
  /** The real path of the sandbox's package cache, which is as old as the agent's work in this checkout. */
  cacheFolder?: string;
  /** Whether work that stays inside needed no card when the turn began. */
  isSandboxGranted?: boolean;
  /** Whether a confined command may be running. Known only for a command that leaves. */
  isCommandRunning?: boolean;
  /** Names the files that were planted during this turn, as markdown. */
  plantedNotice?: string;
  /** The real paths that the sandbox keeps commands from changing. */
  readOnlyPaths: string[];
  /** The real path of the sandbox's private temp folder. */
  tempFolder?: string;
  /** Makes a file's name fit for a card: free of secrets, and short. */
  showName(name: string): string;
  /** Is given the obeyed files that the card names. */
  onObeyedWrites?(paths: string[]): void;
  /** The assessor's rating, which takes no account of the sandbox. */
  assess(): Rating;
}
