// Replaces the gateway's config while it runs.
import { renameSync, writeFileSync } from 'node:fs';
import { sha256 } from '../../../../shared/base/ids.ts';
import { accessByChannel } from '../../../../shared/config/access.ts';
import {
  appliedConfigFile,
  type ConfigVersion,
  parseConfigVersion,
  readAppliedText,
} from '../../../../shared/config/applied.ts';
import { changedServices } from '../../../../shared/config/changes.ts';
import { readConfigText } from '../../../../shared/config/load.ts';
import { rosterOf } from '../../../../shared/config/people.ts';
import type { Config } from '../../../../shared/config/schema.ts';
import { shareWithChannels } from '../../../../shared/runtime/shared-files.ts';
import { withoutMachineWorkspaces } from '../../../../shared/schema/machines.ts';
import { audit } from '../audit/audit.ts';
import { type Gateway, inMemory } from '../context.ts';
import { INTERNALS } from '../internals.ts';
import { withAnnouncedWorkspaces, withLatestWorkspacesOf } from '../machines/store.ts';
import { orderAnyRunner } from '../outbox/orders.ts';
import { connectedPeers } from '../peers/presence.ts';
import { afterCommit, tryToCommit } from '../transactions/transactions.ts';

declare module '../context.ts' {
  interface Module {
    /** config.yaml may differ from the gateway's config. Called outside any transaction. */
    onConfigFileChanged?(gw: Gateway): void;
    /** The gateway's config was replaced while it runs. Modules must end whatever only `before` allowed. */
    onConfigChanged?(gw: Gateway, before: Config): void;
  }
}

const appliedConfig = inMemory(() => ({ text: '' }));

/** Reads config.yaml. Throws a SetupError if it cannot be used. */
export function readConfigFile(gw: Gateway): ConfigVersion {
  const text = readConfigText(gw.home);
  // The gateway looks for an edit as it starts, and must not spend that time on parsing the same text again.
  if (text && text === appliedConfig(gw).text) return { text, config: withoutMachineWorkspaces(gw.config) };
  return parseConfigVersion(gw.home, gw[INTERNALS].service.channels, text);
}

/** Writes the next copy of the config beside the present one. Returns a function that puts it in place. */
function stageConfig(gw: Gateway, text: string) {
  const file = appliedConfigFile(gw.home);
  writeFileSync(`${file}.next`, text, { mode: 0o600 });
  return () => {
    renameSync(`${file}.next`, file);
    shareWithChannels(gw.home, file);
    appliedConfig(gw).text = text;
  };
}

/** Writes the copy of the config that the other services follow. Without `text`, writes the last one again. */
export function publishConfig(gw: Gateway, text = appliedConfig(gw).text) {
  appliedConfig(gw).text = text;
  stageConfig(gw, text)();
}

/** If the gateway started with a different config than the other services have, restarts the affected services. */
export function catchUpServices(gw: Gateway, startText: string) {
  const text = readAppliedText(gw.home);
  if (text === undefined || text === startText) return;
  const services = changedServices(parseConfigVersion(gw.home, gw[INTERNALS].service.channels, text).config, gw.config);
  if (services.length)
    tryToCommit(gw, 'config', () => orderAnyRunner(gw, { type: 'config.follow', services }, { machine: null }));
}

function setConfig(gw: Gateway, config: Config) {
  Object.assign(gw, { config, language: config.language, access: accessByChannel(config), people: rosterOf(config) });
}

/**
 * Changes one machine's workspaces, in a transaction of its own: `store` writes the change, the modules follow it, and
 * then `finish` runs. If that fails, the old workspaces stay. Returns false if the disk failed.
 */
export function changeMachineWorkspaces(
  gw: Gateway,
  machine: string,
  store: () => void,
  finish: (before: Config) => void,
) {
  const before = gw.config;
  function replaceWorkspaces() {
    store();
    setConfig(gw, withLatestWorkspacesOf(gw, machine));
    for (const module of gw.modules) module.onConfigChanged?.(gw, before);
    finish(before);
  }
  const restoreWorkspaces = () => setConfig(gw, before);
  const wasCommitted = tryToCommit(gw, 'machine', replaceWorkspaces, restoreWorkspaces);
  if (!wasCommitted) restoreWorkspaces();
  return wasCommitted;
}

/** Applies a config in a transaction of its own. If that fails, the old config stays and the result is false. */
export function applyConfig(gw: Gateway, { config, text }: ConfigVersion) {
  const before = gw.config;
  const channelsBefore = [...gw.access.keys()];
  let hasFailed = false;
  function replaceConfig() {
    // A killed gateway starts again on the published copy, and applies the edit only if that copy is still the old one.
    afterCommit(gw, stageConfig(gw, text));
    setConfig(gw, withAnnouncedWorkspaces(gw, config));
    audit(gw, 'config.applied', { actor: 'config' }, { sha256: sha256(text) });
    // The runner takes orders in sequence, so it has this config before any task that starts under it.
    orderAnyRunner(gw, { type: 'config.follow', services: changedServices(before, config) }, { machine: null });
    for (const module of gw.modules) module.onConfigChanged?.(gw, before);
  }
  function restoreConfig() {
    hasFailed = true;
    setConfig(gw, before);
    if (readAppliedText(gw.home) === text) publishConfig(gw);
  }
  if (!tryToCommit(gw, 'config', replaceConfig, restoreConfig)) restoreConfig();
  for (const channel of channelsBefore) if (!gw.access.has(channel)) connectedPeers(gw).delete(channel);
  return !hasFailed;
}
