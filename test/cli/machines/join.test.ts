import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { decodeJoinCode, encodeJoinCode } from '../../../cli/machine/code.ts';
import { peerFolder } from '../../../shared/secrets/peers.ts';
import { loginFilesOf } from '../../../shared/ssh/ssh.ts';
import { enrolledMachines, findEnrolment } from '../../../shared/wire/enrolment.ts';
import { hasTools } from '../../support/tools.ts';
import { filesHolding } from '../fixture.ts';
import { HOST, prepareMachines } from './rig.ts';

const PEER = 'machine-laptop';

describe('caraka machine', () => {
  it('prints one line, stores only a hash of its code, and can cancel it', async () => {
    const { gateway, onGateway, joinWith } = prepareMachines();
    const { stdout } = await onGateway('machine', 'add', 'laptop', '--host', HOST);
    expect(stdout).toMatch(/^caraka join me@server --code [\w-]+\n$/);
    const code = stdout.trim().split(' ')[4];
    for (const text of [code, decodeJoinCode(code).secret]) expect(filesHolding(gateway.root, text)).toEqual([]);
    expect(JSON.parse((await onGateway('machine', 'list', '--json')).stdout)).toEqual([]);

    expect((await onGateway('machine', 'remove', 'laptop')).stdout).toContain('Its code no longer works');
    expect((await joinWith(code, '--use-my-key')).code).toBe(1);
  });

  it.each([
    [['add', '../x'], 78, 'lower-case letters'],
    [['add', 'laptop', '--host', '-oProxyCommand=x'], 78, 'as you would to ssh'],
    [['remove', '../../logs'], 78, 'lower-case letters'],
    [['remove', 'laptop'], 1, 'There is no machine "laptop"'],
  ])('refuses %j', async (words, code, text) => {
    const { onGateway } = prepareMachines();
    expect(await onGateway('machine', ...words)).toMatchObject({ code, stderr: expect.stringContaining(text) });
  });
});

describe.runIf(hasTools('ssh-keygen'))('caraka join', () => {
  it('saves the enrolment, a private key and the config, and adds one restricted line when told to', async () => {
    const rig = prepareMachines({ language: 'id' });
    const { gateway, laptop, authorizedKeys } = rig;
    mkdirSync(dirname(authorizedKeys));
    writeFileSync(authorizedKeys, 'ssh-ed25519 AAAA mine, with no line end');
    const code = await rig.invite();
    const { stdout, stderr } = await rig.joinWith(code, '--authorize');

    expect(stdout).toContain('Joined me@server as laptop');
    expect(stderr).toContain('The gateway on me@server is not running');
    expect(rig.laptopConfig()).toMatchObject({
      language: 'id',
      gateway: { ssh: HOST, machine: 'laptop' },
      workspaces: [{ slug: 'shop', path: rig.shop, agent: 'sample' }],
    });
    const enrolment = findEnrolment(gateway, PEER);
    expect(enrolment.role).toBe('runner');
    expect(findEnrolment(laptop, PEER)).toEqual(enrolment);
    expect(statSync(loginFilesOf(laptop, 'laptop').key).mode & 0o777).toBe(0o600);
    expect(readFileSync(authorizedKeys, 'utf8').split('\n')).toEqual([
      'ssh-ed25519 AAAA mine, with no line end',
      expect.stringMatching(/^restrict,command="[^"]+ machine relay laptop \w+" ssh-ed25519 \S+ caraka-laptop$/),
      '',
    ]);
    for (const secret of [code, decodeJoinCode(code).secret, enrolment.secretKey])
      expect(rig.sshCalls().join('\n')).not.toContain(secret);
  });

  it('leaves authorized_keys alone under --yes, and the line that it prints works', async () => {
    const rig = prepareMachines();
    const { stdout } = await rig.join('--yes');
    expect(existsSync(rig.authorizedKeys)).toBe(false);
    const [line] = /^restrict,.*/m.exec(stdout);
    expect(JSON.parse((await rig.onGateway('machine', 'list', '--json')).stdout)).toMatchObject([
      { name: 'laptop', state: 'unknown', authorizedKeysLine: line },
    ]);

    await rig.gatewayServices.start('gateway');
    const gatewayCheck = async () =>
      JSON.parse((await rig.onLaptop('doctor', '--json')).stdout).checks.find(({ check }) => check === 'gateway');
    // The stand-in accepts the login anyway, as sshd would if ssh fell back on a key of the user's.
    expect(await gatewayCheck()).toMatchObject({ status: 'fail', message: expect.stringContaining('own key') });
    mkdirSync(dirname(rig.authorizedKeys));
    writeFileSync(rig.authorizedKeys, `${line}\n`);
    expect(await gatewayCheck()).toMatchObject({ status: 'ok' });
  });

  it('prints the line if it cannot be added', async () => {
    const rig = prepareMachines();
    mkdirSync(rig.authorizedKeys, { recursive: true });
    const { stdout, stderr } = await rig.join();
    expect(stderr).toContain('could not be added');
    expect(stdout).toMatch(/^restrict,command=/m);
  });

  it('takes a code once, and a second try harms neither side', async () => {
    const rig = prepareMachines();
    const code = await rig.invite();
    await rig.joinWith(code, '--authorize');
    const files = [loginFilesOf(rig.laptop, 'laptop').key, rig.authorizedKeys];
    const read = () => files.map((file) => readFileSync(file, 'utf8'));
    const before = read();
    expect(await rig.joinWith(code, '--authorize')).toMatchObject({ code: 1, stderr: expect.stringContaining('used') });
    expect(read()).toEqual(before);
    expect((await rig.onGateway('machine', 'add', 'laptop')).stderr).toContain('already joined');
  });

  it('refuses a code that has expired, is cut short, or is for another name', async () => {
    const rig = prepareMachines();
    const code = await rig.invite();
    await rig.invite('desk');
    expect((await rig.joinWith(code.slice(0, -20))).stderr).toContain('not a whole code');
    expect((await rig.joinWith(encodeJoinCode({ ...decodeJoinCode(code), machine: 'desk' }))).stderr).toContain(
      'wrong',
    );
    const file = join(peerFolder(rig.gateway, PEER), 'code.json');
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), expiresAt: Date.now() }));
    expect((await rig.joinWith(code)).stderr).toContain('expired');
    expect([enrolledMachines(rig.gateway), rig.laptopConfig()]).toEqual([[], undefined]);
  });

  it('keeps the code when ssh fails, or this home is a gateway', async () => {
    const rig = prepareMachines();
    const code = await rig.invite();
    writeFileSync(rig.sshErrorFile, 'ssh: connect to host server port 22: Connection refused');
    expect((await rig.joinWith(code)).stderr).toMatch(/Connection refused.*run this command again/s);
    rmSync(rig.sshErrorFile);

    const workspaces = [{ slug: 'shop', path: rig.shop, allow: { commands: ['git fetch'] } }];
    rig.laptop.writeConfig({ workspaces, telegram: { allowFrom: ['1'] } });
    const refusal = await rig.joinWith(code);
    expect(refusal).toMatchObject({ code: 78, stderr: expect.stringContaining('has telegram, workspaces[0].allow') });
    rmSync(rig.laptop.config);
    expect((await rig.joinWith(code)).code).toBe(0);
  });

  it('never gives ssh a destination that is an option', async () => {
    const rig = prepareMachines();
    const { code } = await rig.onLaptop('join', '--code', await rig.invite(), '--', '-oProxyCommand=true');
    expect([code, rig.sshCalls()]).toEqual([78, []]);
  });

  it('needs no workspace, and the other verbs then work or point to the gateway', async () => {
    const rig = prepareMachines();
    const { onLaptop } = rig;
    expect((await onLaptop('join', HOST, '--code', await rig.invite(), '--use-my-key')).stdout).toContain(
      'no workspace',
    );
    expect(rig.laptopConfig().workspaces).toEqual([]);
    for (const words of ['chat', 'lock', 'people list', 'audit', 'machine add desk', 'backup x', 'init telegram'])
      expect(await onLaptop(...words.split(' '))).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('joined the gateway on me@server'),
      });
    for (const words of ['service --print systemd', 'workspace', `init --workspace ${rig.shop} --agent sample`])
      expect((await onLaptop(...words.split(' '))).code, words).toBe(0);
    expect((await onLaptop('workspace', 'remove', 'shop')).code).toBe(0);
    expect((await onLaptop('uninstall', '--yes')).stdout).toContain("Run 'caraka machine remove laptop' on me@server");
    expect(existsSync(rig.laptop.root)).toBe(false);
  });
});

it.each([
  [{ telegram: { allowFrom: ['1'] } }, 'telegram'],
  [{ people: [{ name: 'sari', role: 'member', telegram: '1' }] }, 'people'],
  [{ machines: {} }, 'machines'],
  [{ dashboard: {} }, 'dashboard'],
  [{ workspaces: [{ slug: 'a', path: '/', escalateTo: ['sari'] }] }, 'workspaces[0].escalateTo'],
])('says that %j belongs on the gateway', async (settings, key) => {
  const { laptop, onLaptop } = prepareMachines();
  laptop.writeConfig({ gateway: { ssh: HOST, machine: 'laptop' }, workspaces: [], ...settings });
  const { code, stderr } = await onLaptop('start');
  expect(code).toBe(78);
  expect(stderr).toContain(`${key}: This machine has joined a gateway`);
});
