import { join } from 'node:path';
import type { Home } from '../../../shared/base/home.ts';

/** The folder that holds a workspace's attachments. Containment hides other workspaces' attachments from an agent. */
export const workspaceAttachmentsOf = (home: Home, workspace: string) => join(home.inbox, workspace);
