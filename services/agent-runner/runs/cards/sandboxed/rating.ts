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
  /**
   * The real path of the sandbox's package cache. Its creation time tells when the agent began work in this checkout.
   */
  cacheFolder?: string;
  /** Whether the sandbox had a grant when the turn began, so that work inside it needs no card. */
  isSandboxGranted?: boolean;
  /** Whether a confined command may still be running. Set only when rating a command that asks to leave the sandbox. */
  isCommandRunning?: boolean;
  /**
   * A markdown warning that lists the planted files: hooks, settings and instructions that changed while confined
   * commands could run.
   */
  plantedNotice?: string;
  /** The real paths that the sandbox keeps commands from changing. */
  readOnlyPaths: string[];
  /** The real path of the sandbox's private temp folder. */
  tempFolder?: string;
  /** Formats a file name for a card: scrubs secrets from it and shortens it. */
  showName(name: string): string;
  /** Called with the paths of the settings, hook and instruction files that the card warns about. */
  onObeyedWrites?(paths: string[]): void;
  /** Rates the request with the general rules in assess/, as if there were no sandbox. */
  assess(): Rating;
}
