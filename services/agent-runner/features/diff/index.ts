// /diff: a workspace's changes, as a summary and a patch.
import type { Feature } from '../../feature.ts';
import { findWorkspace } from '../../workspaces/find.ts';
import { diffWorkspace } from './diff.ts';

export const diff: Feature = ({ service, secrets }) => ({
  async diff({ workspace, against }) {
    await secrets.search(workspace);
    return diffWorkspace(service, findWorkspace(service, workspace).path, against);
  },
});
