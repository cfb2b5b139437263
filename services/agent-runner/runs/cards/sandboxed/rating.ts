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
  /** Files that changed after this time may have been changed by the agent. */
  agentWorksSince: number;
  /** The real path of the folder in which confined commands keep their temporary files and their output. */
  tempFolder?: string;
  /** Makes a file's name fit for a card: free of secrets, and short. */
  showName(name: string): string;
  /** The assessor's rating, which takes no account of the sandbox. */
  assess(): Rating;
}
