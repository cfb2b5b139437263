// Whether a workspace's agent is to run in its sandbox.
import type { Gateway } from '../../kernel/context.ts';
import { findWorkspace } from './workspaces.ts';

/** `slug` names a workspace of the config, not a fork. */
export const isSandboxOn = (gw: Gateway, slug: string) => findWorkspace(gw, slug)?.sandbox === true;
