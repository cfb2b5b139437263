// A real `caraka start` in a temporary home, on the fake platforms and the scripted agent.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { readStatus } from '../../shared/runtime/status.ts';
import { launch } from '../cli/fixture.ts';
import { OWED } from '../support/core.ts';
import { createAgent } from '../support/fakes/agent.ts';
import { makeHome } from '../support/home.ts';
import type { Machine } from '../support/machines/machine.ts';
import { startNetwork } from '../support/machines/network.ts';
import { descendsFrom } from '../support/processes.ts';
import { bundle } from '../support/services.ts';
import { until } from '../support/until.ts';
import type { Platform } from './platforms/platform.ts';
import { GUARDED_WORKSPACE, MACHINES, REVIEWER, WORKSPACES } from './record.ts';

export const PATIENCE = { timeoutMs: 60_000 };

const GUARD = { secondApproval: ['reviewer'] };

export async function startBridge(platforms: Platform[], hasMachines: boolean) {
  const elsewhere = hasMachines ? Object.entries(MACHINES) : [];
  const ownWorkspaces = WORKSPACES.filter((slug) => elsewhere.every(([, slugs]) => !slugs.includes(slug)));
  const home = makeHome();
  const agent = createAgent(join(home.base, 'agent'));
  const folder = (...names: string[]) => {
    mkdirSync(join(home.base, ...names), { recursive: true });
    return join(home.base, ...names);
  };
  home.writePreset(agent.preset);
  home.writeConfig({
    // In a repository each approved turn costs a dozen git processes, so only one workspace is one.
    workspaces: ownWorkspaces.map((slug, index) => ({
      slug,
      path: index ? folder('work', slug) : home.makeWorkspace(slug),
      agent: 'scripted',
      ...(slug === GUARDED_WORKSPACE && GUARD),
    })),
    ...(hasMachines && { machines: { server: { [GUARDED_WORKSPACE]: GUARD } } }),
    people: [{ name: 'reviewer', role: 'member', telegram: `${REVIEWER}` }],
    ...Object.fromEntries(platforms.map(({ name, config }) => [name, config])),
    limits: { messagesPerMinute: 1000 },
  });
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
        for (const slug of WORKSPACES) bind.run(`channel-${name}`, room, slug);
    }
    database.close();
  }

  async function joinMachines() {
    if (!network) return;
    for (const [name, workspaces] of elsewhere) {
      const machine = await network.addMachine(name, { NODE_OPTIONS: own.NODE_OPTIONS });
      machines.push({ ...machine, workspaces });
      const [first, ...others] = workspaces.map((slug) => ({ slug, path: join(machine.home.base, 'work', slug) }));
      for (const { path } of [first, ...others]) mkdirSync(path, { recursive: true });
      machine.home.writePreset(agent.preset);
      await network.join(machine, { workspace: first.path });
      for (const { slug, path } of others) machine.addWorkspace(slug, path);
      for (const slug of workspaces) await network.serves(machine, slug);
    }
  }

  const isReady = (service: string) => pidOf(service) && readStatus(home, service)?.state === 'ready';
  return {
    home,
    agent,
    services,
    ownWorkspaces,
    machines,
    network,
    joinMachines,
    pm2,
    pidOf,
    isReady,
    query,
    bindRooms,
    caraka,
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
