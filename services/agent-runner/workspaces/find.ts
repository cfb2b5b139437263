// Finds the folder that an order's workspace slug or fork key stands for.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isFork, mainWorkspaceOf } from '../../../shared/base/forks.ts';
import type { Workspace } from '../../../shared/config/schema.ts';
import type { Service } from '../../../shared/runtime/service.ts';
import { Problem } from '../base/problem.ts';
import { type Fork, readFork } from './fork-record.ts';
import { workspaceTexts } from './texts.ts';

/** A workspace from the config, or a fork of one. A fork has its key as `slug`, and its worktree as `path`. */
export type Checkout = Workspace & { fork?: Fork };

export function findFork({ home, config }: Service, key: string) {
  const fork = readFork(home, key);
  const path = fork && resolve(fork.top, fork.prefix);
  // If the workspace is a subfolder of the worktree, the agent could have replaced that folder with a symlink.
  if (!path || !existsSync(path) || realpathSync(path) !== path)
    throw new Problem(workspaceTexts[config.language].forkGone);
  return fork;
}

export function findWorkspace(service: Service, slug: string): Checkout {
  if (isFork(slug)) {
    const fork = findFork(service, slug);
    return { ...findWorkspace(service, mainWorkspaceOf(slug)), slug, path: resolve(fork.top, fork.prefix), fork };
  }
  const { config } = service;
  const texts = workspaceTexts[config.language];
  const workspace = config.workspaces.find((candidate) => candidate.slug === slug);
  if (!workspace) throw new Problem(texts.noWorkspace(slug));
  if (!statSync(workspace.path, { throwIfNoEntry: false })?.isDirectory())
    throw new Problem(texts.noFolder(slug, workspace.path));
  return workspace;
}
