// The runner of a joined machine, behind the real relay. The test plays the gateway.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Router } from 'zeromq';
import { playGateway } from '../../support/gateway-side.ts';
import { commandOf } from '../../support/processes.ts';
import { hasTools } from '../../support/tools.ts';
import { prepareMachines } from './rig.ts';

const RUNNER = 'agent-runner';

/** `editConfig` changes the machine's config before its runner starts. The gateway keeps the slug `taken` for itself. */
async function startJoined({ flag = '--authorize', editConfig = (config) => config } = {}) {
  const rig = prepareMachines();
  await rig.join(flag);
  rig.laptop.writeConfig(editConfig({ ...rig.laptopConfig(), containment: false }));
  const replyTo = ({ workspaces }) => ({
    renames: workspaces?.some(({ slug }) => slug === 'taken') ? [{ from: 'taken', to: 'taken-laptop' }] : [],
  });
  const played = await playGateway(rig.gateway, 'machine-laptop', rig.until, replyTo);
  onTestFinished(() => played.close());
  await rig.laptopServices.start(RUNNER);
  const announcements = () => played.facts.filter(({ type }) => type === 'machine.announced');
  const slugs = () =>
    `${announcements()
      .at(-1)
      ?.workspaces.map(({ slug }) => slug)}`;
  return {
    ...rig,
    played,
    announcements,
    announces: (wanted: string) => rig.until(`the announcement of "${wanted}"`, () => slugs() === wanted),
    reports: (text: string) => rig.until(text, () => rig.laptopServices.health(RUNNER)?.problem?.includes(text)),
    newestSshPid: () => Number.parseInt(rig.sshCalls().at(-1), 10),
  };
}

describe.runIf(hasTools('ssh-keygen'))('a joined runner', () => {
  it('announces its workspaces through an ssh that uses only its own key, and that ends with it', async () => {
    const rig = await startJoined();
    await rig.announces('shop');
    expect(rig.announcements()[0]).toMatchObject({
      workspaces: [{ path: rig.shop, agent: 'sample' }],
      agents: expect.arrayContaining([expect.objectContaining({ id: 'sample', isInstalled: true })]),
      homeFolder: rig.laptop.user,
      hasProjectRoots: false,
      runMinutes: 30,
    });
    for (const words of [
      'BatchMode=yes',
      'ControlPath=none',
      'IdentitiesOnly=yes',
      'IdentityAgent=none',
      '-- me@server',
    ])
      expect(rig.sshCalls().at(-1)).toContain(words);

    const pid = rig.newestSshPid();
    await rig.laptopServices.stop(RUNNER, 'SIGKILL');
    await rig.until('ssh to end', () => !commandOf(pid));
  });

  it("shows ssh's error, connects again by itself, and says goodbye", async () => {
    const rig = await startJoined({ flag: '--use-my-key' });
    await rig.announces('shop');
    writeFileSync(rig.sshErrorFile, 'Host key verification failed.\r\n');
    process.kill(-rig.newestSshPid(), 'SIGKILL');
    await rig.reports(`ssh said: "Host key verification failed." Run 'ssh me@server' once`);
    rmSync(rig.sshErrorFile);
    await rig.until('a second announcement', () => rig.announcements().length === 2);
    expect(rig.laptopServices.health(RUNNER)).toMatchObject({ state: 'ready' });
    await rig.laptopServices.stop(RUNNER);
    await rig.until('the goodbye', () => rig.played.facts.some(({ type }) => type === 'goodbye'));
  });

  it('is cut off when it is removed, and its key stays dead when the name is used again', async () => {
    const rig = await startJoined();
    const line = readFileSync(rig.authorizedKeys, 'utf8');
    expect((await rig.onGateway('machine', 'remove', 'laptop')).stdout).toContain(line);
    await rig.reports('This machine was removed');

    const other = prepareMachines();
    expect((await other.joinWith(await rig.invite(), '--use-my-key')).code).toBe(0);
    const { checks } = JSON.parse((await rig.onLaptop('doctor', '--json')).stdout);
    expect(checks.find(({ check }) => check === 'gateway').message).toContain('This machine was removed');
  });

  it('renames a workspace whose slug is taken, with its other settings', async () => {
    const rename = (config) => ({
      ...config,
      workspaces: [{ ...config.workspaces[0], slug: 'taken', projectSettings: true }],
    });
    const rig = await startJoined({ editConfig: rename });
    await rig.announces('taken-laptop');
    expect(rig.laptopConfig().workspaces).toMatchObject([{ slug: 'taken-laptop', projectSettings: true }]);
  });

  it('follows its own config, but holds a mistake, and an edit that widens rights', async () => {
    const rig = await startJoined();
    const problem = async () => JSON.parse((await rig.onLaptop('status', '--json')).stdout).problem;
    const logs = (text: string) => rig.until(text, () => rig.laptopServices.logs().includes(text));
    await rig.onLaptop('workspace', 'add', rig.laptop.makeWorkspace('blog'));
    await rig.announces('shop,blog');

    const config = rig.laptopConfig();
    rig.laptop.writeConfig({ ...config, workspaces: [{ slug: 'shop', path: `${rig.shop}p`, agent: 'sample' }] });
    await logs('config not applied');
    expect(await problem()).toContain('There is no folder');
    rig.laptop.writeConfig({ ...config, projectRoots: [dirname(rig.shop)] });
    await logs('waits for a restart');
    expect(await problem()).toContain('more rights');
    expect(rig.announcements()).toHaveLength(2);
  });

  it('lets the gateway add a repository under its projectRoots, and change nothing else', async () => {
    const rig = await startJoined({
      editConfig: (config) => ({ ...config, workspaces: [], projectRoots: [dirname(config.workspaces[0].path)] }),
    });
    const { order } = rig.played;
    const project = { path: rig.shop, slug: 'shop', agent: 'sample' };
    const config = rig.laptopConfig();
    for (const refused of [
      { type: 'config.follow', services: ['gateway'] },
      {
        type: 'person.add',
        invitation: 'i',
        addition: { name: 'eve', role: 'operator', channel: 'telegram', id: '1' },
      },
      { type: 'project.add', ...project, path: rig.gateway.makeWorkspace('other') },
      { type: 'project.add', ...project, agent: 'unheard-of' },
      { type: 'export', workspace: '../secrets', path: '.', confirmed: true },
      { type: 'fork.remove', workspace: '../../work/shop' },
    ])
      expect(await order(refused), refused.type).toMatchObject({ type: 'failed' });
    expect(rig.laptopConfig()).toEqual(config);
    expect(existsSync(rig.shop)).toBe(true);

    expect(await order({ type: 'project.find', query: 'shop' })).toMatchObject({ type: 'project', path: rig.shop });
    expect(await order({ type: 'project.add', ...project })).toEqual({ type: 'done' });
    expect(rig.announcements().at(-1).workspaces).toMatchObject([project]);
  });

  it.each([
    ['gateway-older', 'Upgrade Caraka on me@server'],
    ['gateway-newer', 'Upgrade Caraka on this machine'],
  ])('says which side to upgrade when it is refused as %s', async (why, advice) => {
    const rig = prepareMachines();
    await rig.join('--use-my-key');
    const socket = new Router({ linger: 0 });
    onTestFinished(() => socket.close());
    await socket.bind(rig.gateway.socket);
    const started = rig.laptopServices.start(RUNNER, 'degraded');
    const [connection] = await socket.receive();
    await socket.send([connection, JSON.stringify({ type: 'refused', why })]);
    await started;
    await rig.until(advice, () => rig.laptopServices.health(RUNNER)?.problem?.includes(advice));
  });

  it('starts under pm2 while the gateway is down, and runs nothing else', async () => {
    const rig = prepareMachines();
    await rig.join();
    expect(await rig.onLaptop('start', '--detach')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('degraded'),
    });
    await rig.until('the reason', async () => (await rig.onLaptop('ctl', 'logs')).stdout.includes('is not running'));
    expect(JSON.parse((await rig.onLaptop('status', '--json')).stdout)).toMatchObject({
      gateway: { machine: 'laptop' },
      machines: [],
      services: [{ name: RUNNER, state: 'degraded' }],
    });
  });
});
