// /file and `MEDIA:` lines: a file of the workspace, sent to the chat.
import type { Feature } from '../../feature.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { exportFile } from './export.ts';

export const fileExport: Feature = ({ service, secrets }) => ({
  async export({ workspace, path, confirmed }) {
    await secrets.search(workspace);
    return exportFile(service, findWorkspace(service, workspace).path, path, confirmed);
  },
});
