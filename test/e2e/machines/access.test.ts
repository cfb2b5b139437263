// What a joined machine's key and code are good for, against a real sshd, and what is left of them after a removal.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { loginFilesOf, RELAY_EXIT } from '../../../shared/ssh/ssh.ts';
import { edit } from '../../support/fakes/agent.ts';
import { startNetworkedBridge } from '../../support/machines/bridge.ts';
import { canRunMachines } from '../../support/machines/namespaces.ts';

describe.runIf(canRunMachines())('the way in for a joined machine', () => {
  let bridge;
  let network;
  let laptop;
  beforeAll(async () => {
    bridge = await startNetworkedBridge();
    network = bridge.network;
    laptop = await bridge.joinMachine('laptop', 'shop');
  }, 120_000);
  afterAll(() => bridge?.close());

  const ownKey = (machine) => ['-i', machine.inside(loginFilesOf(machine.home, machine.name).key)];
  const ssh = (options, ...command) => laptop.run(['ssh', ...options, network.sshd.host, ...command]);
  const authorizedKeys = () => readFileSync(network.sshd.authorizedKeys, 'utf8');

  it("is a key that gets no command, terminal or forwarding, all of which the user's own login gets", async () => {
    const marker = join(bridge.home.user, 'was-here');
    const forward = ['-o', 'ExitOnForwardFailure=yes', '-R', '0:127.0.0.1:9'];
    const toSshd = ['-W', `127.0.0.1:${network.sshd.port}`];
    const key = ownKey(laptop);

    await ssh(key, `touch ${marker}`);
    expect(existsSync(marker)).toBe(false);
    expect((await ssh([...key, '-tt'])).stderr).toContain('PTY allocation request failed');
    expect((await ssh([...key, ...forward])).stderr).toContain('remote port forwarding failed');
    expect((await ssh([...key, ...toSshd])).stderr).toContain('administratively prohibited');

    expect((await ssh(forward, `touch ${marker}`)).code).toBe(0);
    expect(existsSync(marker)).toBe(true);
    expect((await ssh(toSshd)).stdout).toContain('SSH-2.0');
  });

  it("is a code that works once, and with a new code the user's own login serves too", async () => {
    const server = await network.addMachine('server');
    server.home.writePreset(bridge.agent.preset);
    const workspace = server.home.makeWorkspace('blog');
    const keysBefore = authorizedKeys();

    const { code, stderr } = await network.accept(server, laptop.command, { workspace });
    expect([code === 0, existsSync(server.home.config)]).toEqual([false, false]);
    expect(stderr).toContain('has been used');

    await network.join(server, { workspace, login: '--use-my-key' });
    await network.serves(server, 'blog');
    bridge.owner.say('@blog hello');
    await bridge.owner.sees('Noted.');
    expect(authorizedKeys()).toBe(keysBefore);
  });

  it('is closed at once by a removal, in the middle of a turn, though its line stays in authorized_keys', async () => {
    const desktop = await bridge.joinMachine('desktop', 'site');
    const owner = bridge.person();
    const task = bridge.agent.script([{ ask: edit('late.txt', 'Too late\n'), write: true }]);
    owner.say(`@site ${task.prompt}`);
    const card = await owner.card('Too late');

    expect(desktop.pidsOf(/agent\.mjs/)).not.toEqual([]);
    await network.caraka('machine', 'remove', 'desktop');
    await owner.sees('desktop was removed');
    expect(bridge.db().prepare('SELECT id FROM runs WHERE endedAt IS NULL').all()).toEqual([]);
    owner.tap(card, 'Allow');
    await bridge.until('its runner to be told', () => !desktop.isReady());
    await bridge.until('its agent to end', () => !desktop.pidsOf(/agent\.mjs/).length);
    expect((await network.list()).map(({ name }) => name)).not.toContain('desktop');
    expect(authorizedKeys()).toContain('caraka-desktop');
    expect((await desktop.run(['ssh', ...ownKey(desktop), network.sshd.host])).code).toBe(RELAY_EXIT.notEnrolled);

    const other = bridge.person();
    other.say(`@shop ${bridge.agent.script([{ say: 'Still served.' }]).prompt}`);
    await other.sees('Still served.');
    expect(existsSync(join(desktop.workspace, 'late.txt'))).toBe(false);
  });
});
