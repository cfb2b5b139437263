// Whether a workspace's agent is to run in its sandbox. Every `slug` here names a workspace of the config, not a fork.
import { isSwitchCurrent } from '../../../../shared/schema/sandbox-switch.ts';
import { audit } from '../../kernel/audit/audit.ts';
import type { Gateway } from '../../kernel/context.ts';
import { allSandboxSwitches, deleteSandboxSwitch, saveSandboxSwitch, storedSandboxSetting } from './store.ts';
import { findWorkspace } from './workspaces.ts';

declare module '../../kernel/context.ts' {
  interface Module {
    /** The workspace's sandbox was switched in the chat. A running turn keeps the setting that it started with. */
    onSandboxSwitched?(gw: Gateway, slug: string): void;
  }
}

/** Whether the user turned the sandbox on or off. Undefined if neither the config nor a switch says. */
export function sandboxSettingOf(gw: Gateway, slug: string) {
  const workspace = findWorkspace(gw, slug);
  return workspace && storedSandboxSetting(gw, workspace);
}

export const isSandboxOn = (gw: Gateway, slug: string) => sandboxSettingOf(gw, slug) === true;

/** Those of `slugs` whose sandbox is on. Joined machines may bring thousands, so it looks up only those that could be. */
export function withSandboxOn(gw: Gateway, slugs: string[]) {
  const candidates = new Set([
    ...gw.config.workspaces.filter(({ sandbox }) => sandbox).map(({ slug }) => slug.toLowerCase()),
    ...allSandboxSwitches(gw).map(({ workspace }) => workspace.toLowerCase()),
  ]);
  return slugs.filter((slug) => candidates.has(slug.toLowerCase()) && isSandboxOn(gw, slug));
}

/** Turns the sandbox on or off from the next turn. Does nothing if the config has no such workspace. */
export function switchSandbox(gw: Gateway, slug: string, isOn: boolean, actor: string) {
  const workspace = findWorkspace(gw, slug);
  if (!workspace) return;
  saveSandboxSwitch(gw, { workspace: workspace.slug, isOn, path: workspace.path, isOnInConfig: workspace.sandbox });
  audit(gw, 'sandbox.switched', { actor }, { workspace: workspace.slug, isOn });
  for (const module of gw.modules) module.onSandboxSwitched?.(gw, workspace.slug);
}

/**
 * Forgets a `/sandbox on` or `/sandbox off` if the config has since removed the workspace, or changed its folder or its
 * `sandbox` setting. Must run whenever an edit of the config takes effect.
 */
export function dropOutdatedSandboxSwitches(gw: Gateway) {
  for (const lastSwitch of allSandboxSwitches(gw)) {
    const slug = lastSwitch.workspace;
    const workspace = gw.config.workspaces.find((candidate) => candidate.slug === slug);
    if (workspace && isSwitchCurrent(lastSwitch, workspace)) continue;
    deleteSandboxSwitch(gw, slug);
    audit(gw, 'sandbox.switched', { actor: 'config' }, { workspace: slug, isOn: workspace?.sandbox === true });
  }
}
