// Sends a workspace's file to the chat, when a person asks with /file or an agent names it in a `MEDIA:` line.
import type { Feature } from '../../feature.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { exportFile } from './export.ts';

export const fileExport: Feature = ({ service, secrets }) => ({
  async export({ workspace, path, confirmed }) {
    await secrets.search(workspace);
    return exportFile(service, findWorkspace(service, workspace).path, path, confirmed ? 'confirmed' : 'search');
  },
});
