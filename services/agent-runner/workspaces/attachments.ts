import { join } from 'node:path';
import type { Home } from '../../../shared/base/home.ts';

/** The folder that holds a workspace's attachments. A contained agent can see no other workspace's. */
export const workspaceAttachmentsOf = (home: Home, workspace: string) => join(home.inbox, workspace);
