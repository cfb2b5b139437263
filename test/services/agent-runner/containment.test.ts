// One probe, run by the agent's own process, with and without containment. It touches only the test's own home.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { contain } from '../../../services/agent-runner/process/contain.ts';
import { packageRoot } from '../../../shared/base/home.ts';
import { installCommand } from '../../../shared/presets/programs.ts';
import { describeContainment, probeContainment } from '../../../shared/runtime/containment.ts';
import { loginFilesOf } from '../../../shared/ssh/ssh.ts';
import { startBridge } from '../../support/bridge.ts';
import { makeHome } from '../../support/home.ts';
import { bundle } from '../../support/services.ts';
import { machineAllows } from '../../support/tools.ts';

const PROBE = fileURLToPath(new URL('probe.mjs', import.meta.url));
const machine = probeContainment(true);
// Not Caraka's own probe, since a fault in that probe must fail these tests instead of skipping them.
const EMPTY_SANDBOX = ['bwrap', '--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc', 'true'];
const canContain = machineAllows('make namespaces', EMPTY_SANDBOX);

describe.runIf(canContain)('an agent that looks for Caraka', () => {
  let pm2;
  let bridge;

  beforeEach(async () => {
    expect(machine).toMatchObject({ state: 'on' });
    pm2 = createServer((socket) => socket.destroy());
    bridge = await startBridge({
      async prepare(home) {
        for (const folder of [join(home.user, '.pm2'), home.agents, join(home.root, 'own'), join(home.inbox, 'other')])
          mkdirSync(folder, { recursive: true });
        home.writeSecret(relative(home.secrets, loginFilesOf(home, 'laptop').key), 'a private key');
        writeFileSync(join(home.user, 'token'), 'kept-among-the-dotfiles');
        symlinkSync(join(home.user, 'token'), join(home.secrets, 'discord.token'));
        await once(pm2.listen(join(home.user, '.pm2', 'rpc.sock')), 'listening');
      },
    });
  });
  afterEach(async () => {
    pm2.close();
    await bridge?.close();
  });

  /** Returns what the probe was able to do, in a workspace at `path`. */
  async function probe(path, containment = true) {
    const { home, agent } = bridge;
    bridge.configure({ containment, workspaces: [{ slug: 'shop', agent: 'scripted', path }] });
    await bridge.stop('agent-runner');
    await bridge.start('agent-runner');
    const given = { home, caraka: bundle('caraka'), gateway: bridge.pid('gateway'), bwrap: machine.program };
    const task = agent.script([{ run: [process.execPath, PROBE, JSON.stringify(given)] }]);
    bridge.person().say(task.prompt);
    const { text } = await task.event('ran');
    await task.event('end');
    return JSON.parse(text);
  }

  const NEEDS = ['read its login', 'write its workspace', 'list adapters', 'start its own sandbox'];
  const windows = () => bridge.audit().filter(({ event }) => event.startsWith('trust')).length;

  it.each([
    ['beside the home', () => bridge.workspaces[0].path],
    ['that holds the home', () => bridge.home.base],
    ['inside the home', () => join(bridge.home.root, 'own')],
  ])('finds only what it needs in a workspace %s', async (_, path) => {
    expect(await probe(path())).toEqual(NEEDS);
    expect(bridge.health('agent-runner').containment.state).toBe('on');
    expect(windows()).toBe(0);
  });

  it('finds, in a fork, only its own worktree', async () => {
    const task = bridge.agent.script([{ run: ['sh', '-c', 'ls ../.. ..'] }]);
    bridge.person().say(`/fork ${task.prompt}`);
    expect((await task.event('ran')).text).toMatch(/^\.\.:\nshop\+\w{6}\n\n\.\.\/\.\.:\nagents\nforks\ninbox\n$/);
  });

  it('finds all of it once containment is off, and status says so', async () => {
    expect(await probe(bridge.workspaces[0].path, false)).toEqual([
      ...NEEDS,
      'read the key',
      "read a joined machine's ssh key",
      'read a linked token',
      'read the config',
      'read the database',
      "list another workspace's inbox",
      "read the gateway's environment",
      "reach the gateway's socket",
      "reach pm2's socket",
      'change adapters',
      "change Caraka's code",
      'move the folder above the home',
      'run caraka trust',
    ]);
    expect(windows()).toBe(1);
    const status = execFileSync(process.execPath, [bundle('caraka'), 'status'], { env: bridge.env, encoding: 'utf8' });
    expect(status).toMatch(/not contained.*containment: false/);
  });
});

it.each(['run', 'pm2', 'secrets', 'logs', 'spool', 'presets', 'inbox'])(
  "never mounts the home's %s folder writable, even when a workspace is a link to it",
  (name) => {
    const home = makeHome();
    onTestFinished(home.remove);
    mkdirSync(home[name], { recursive: true });
    const workspace = { slug: 'shop', path: join(home.base, 'link') };
    symlinkSync(home[name], workspace.path);
    const containment = { state: 'on', program: 'bwrap' };
    const flags = contain(
      { home, name: 'agent-runner', containment, config: { workspaces: [workspace] } },
      workspace,
      [],
    );
    expect(flags).toContain('--tmpfs');
    expect(flags).not.toContain('--bind');
  },
);

it("mounts Caraka's code writable for a workspace that names it, but not for one that is a link to it", () => {
  const home = makeHome();
  onTestFinished(home.remove);
  mkdirSync(home.root, { recursive: true });
  const code = realpathSync(packageRoot());
  symlinkSync(code, join(home.base, 'link'));
  function flagsFor(path) {
    const workspace = { slug: 'shop', path };
    const containment = { state: 'on', program: 'bwrap' };
    return contain({ home, name: 'agent-runner', containment, config: { workspaces: [workspace] } }, workspace, []);
  }
  expect(flagsFor(code)).toContain('--bind');
  expect(flagsFor(join(home.base, 'link'))).not.toContain('--bind');
});

describe.runIf(process.platform === 'linux')('a machine that cannot contain', () => {
  function folderWith(name, script = '') {
    const home = makeHome();
    onTestFinished(home.remove);
    writeFileSync(join(home.base, name), `#!/bin/sh\n${script}`, { mode: 0o700 });
    return home.base;
  }

  it('is told the command of its own package manager', () => {
    const path = folderWith('pacman');
    expect(probeContainment(true, path)).toEqual({ state: 'missing' });
    expect(installCommand(['bwrap'], path)).toMatch(/^(sudo )?pacman -S bubblewrap$/);
  });

  it("is told bubblewrap's own complaint", () => {
    const path = folderWith('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
    expect(describeContainment(probeContainment(true, path), 'en')).toMatch(
      /not contained.*uid map: Permission denied/,
    );
  });
});
