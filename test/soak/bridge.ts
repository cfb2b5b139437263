// A real `caraka start` in a temporary home, on the fake platforms and the scripted agent.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { writeAtomically } from '../../shared/base/files.ts';
import { sha256 } from '../../shared/base/ids.ts';
import { readStatus } from '../../shared/runtime/status.ts';
import { launch } from '../cli/fixture.ts';
import { UNCONFINING_SANDBOX } from '../support/agent-with-sandbox.ts';
import { OWED } from '../support/core.ts';
import { createAgent } from '../support/fakes/agent.ts';
import { makeHome } from '../support/home.ts';
import type { Machine } from '../support/machines/machine.ts';
import { startNetwork } from '../support/machines/network.ts';
import { descendsFrom } from '../support/processes.ts';
import { bundle } from '../support/services.ts';
import { until } from '../support/until.ts';
import { agentSettingsOf, configText, type Edit, FIRST_EDIT } from './config.ts';
import type { Platform } from './platforms/platform.ts';
import { ALL_WORKSPACES, MACHINES, type Story } from './record.ts';

export const PATIENCE = { timeoutMs: 60_000 };

/** In a repository each approved turn costs a dozen git processes, so few workspaces are one. */
const REPOSITORIES = ['shop', 'notes'];

export async function startBridge(platforms: Platform[], hasMachines: boolean, story: Story) {
  const elsewhere = hasMachines ? Object.entries(MACHINES) : [];
  const ownWorkspaces = ALL_WORKSPACES.filter((slug) => elsewhere.every(([, slugs]) => !slugs.includes(slug)));
  const home = makeHome();
  const agent = createAgent(join(home.base, 'agent'));
  const presets = [agent.preset, { id: 'boxed', acp: { ...agent.preset.acp, sandbox: UNCONFINING_SANDBOX } }];
  const folder = (...names: string[]) => {
    mkdirSync(join(home.base, ...names), { recursive: true });
    return join(home.base, ...names);
  };
  for (const preset of presets) home.writePreset(preset);
  const folders = new Map(
    ownWorkspaces.map((slug) => [slug, REPOSITORIES.includes(slug) ? home.makeWorkspace(slug) : folder('work', slug)]),
  );
  const layout = { platforms, folders: [...folders], machines: elsewhere };

  /** Returns the hash by which the audit log names that config. */
  function saveConfig(edit: Edit) {
    const text = configText(layout, edit);
    story.configs.set(sha256(text), edit.grantedIn);
    writeAtomically(home.config, text);
    return sha256(text);
  }

  saveConfig(FIRST_EDIT);
  for (const platform of platforms) platform.prepare?.(home);
  const probe = fileURLToPath(new URL('probe.cjs', import.meta.url));
  const own = { ...home.env, TMPDIR: folder('tmp'), NODE_OPTIONS: `--require "${probe}"` };
  const env = Object.assign(own, ...platforms.map((platform) => platform.env));
  const caraka = (...words: string[]) => launch([bundle('caraka'), ...words], env, home.base);
  const network = hasMachines ? await startNetwork({ home, env }) : undefined;
  const machines: (Machine & { workspaces: string[] })[] = [];
  // pm2's thread has its own environment, so the probe reaches it only as an argument of Node.
  const host = launch(['--require', probe, bundle('caraka'), 'start'], env, home.base);
  const pm2 = host.child.pid as number;
  const services = ['gateway', 'agent-runner', ...platforms.map(({ name }) => `channel-${name}`)];

  /** Only ever a living descendant of the pm2 that was started here. */
  function pidOf(service: string) {
    const pid = readStatus(home, service)?.pid;
    return pid && descendsFrom(pid, pm2) ? pid : undefined;
  }

  /** A connection that stayed open would spare a killed gateway the recovery of its log. */
  function query<Row>(sql: string, ...values: unknown[]) {
    const database = new Database(home.database, { readonly: true });
    try {
      return database.prepare(sql).all(...values) as Row[];
    } finally {
      database.close();
    }
  }

  /** Lets every room use every workspace, as if the operator had ticked them all. */
  function bindRooms() {
    const database = new Database(home.database, { fileMustExist: true });
    const bind = database.prepare('INSERT INTO roomWorkspaces (channel, chat, workspace) VALUES (?, ?, ?)');
    for (const { name, config } of platforms) {
      for (const room of config.allowChats ?? [])
        for (const slug of ALL_WORKSPACES) bind.run(`channel-${name}`, room, slug);
    }
    database.close();
  }

  async function joinMachines() {
    if (!network) return;
    for (const [name, workspaces] of elsewhere) {
      const machine = await network.addMachine(name, { NODE_OPTIONS: own.NODE_OPTIONS });
      machines.push({ ...machine, workspaces });
      const [first, ...others] = workspaces.map((slug) => ({ slug, path: join(machine.home.base, 'work', slug) }));
      for (const { slug, path } of [first, ...others]) {
        mkdirSync(path, { recursive: true });
        folders.set(slug, path);
      }
      for (const preset of presets) machine.home.writePreset(preset);
      await network.join(machine, { workspace: first.path });
      for (const { slug, path } of others) machine.addWorkspace(slug, path, undefined, agentSettingsOf(slug));
      for (const slug of workspaces) await network.serves(machine, slug);
    }
  }

  const isReady = (service: string) => pidOf(service) && readStatus(home, service)?.state === 'ready';
  return {
    home,
    agent,
    services,
    ownWorkspaces,
    folders,
    saveConfig,
    machines,
    network,
    joinMachines,
    pm2,
    pidOf,
    isReady,
    query,
    /** Waits until `probe` finds something. It looks seldom, since each query opens the database anew. */
    poll: <Found>(what: string, probe: () => Found) => until(what, async () => probe() || (await sleep(100)), PATIENCE),
    bindRooms,
    caraka,
    /** Rejects if `caraka start` gives up instead. */
    async started() {
      const hasEnded = () => host.child.exitCode !== null;
      await until('every service to start', () => hasEnded() || services.every(isReady), PATIENCE);
      if (hasEnded()) throw new Error(`Caraka did not start:\n${(await host.done).stderr}`);
    },
    async rest() {
      await until('every service to be ready', () => services.every(isReady), PATIENCE);
      await until('every machine to be ready', () => machines.every((machine) => machine.isReady()), PATIENCE);
      await until('every run to end and every message to leave', () => !query(OWED).length, PATIENCE);
    },
    stop() {
      host.child.kill('SIGTERM');
      return host.done;
    },
  };
}
export type Bridge = Awaited<ReturnType<typeof startBridge>>;
