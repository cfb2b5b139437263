// What the other tests of this folder take for granted, proved with plain ssh.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ROOT } from '../../cli/fixture.ts';
import { makeHome } from '../../support/home.ts';
import { listen } from '../../support/listen.ts';
import { canRunMachines } from '../../support/machines/namespaces.ts';
import { startNetwork } from '../../support/machines/network.ts';
import { canRun, commandOf, descendantsOf } from '../../support/processes.ts';
import { until } from '../../support/until.ts';

describe.runIf(canRunMachines())('the machines of these tests', () => {
  let home;
  let network;
  let laptop;
  let server;
  beforeAll(async () => {
    home = makeHome();
    network = await startNetwork({ home, env: home.env });
    [laptop, server] = await Promise.all(['laptop', 'server'].map((name) => network.addMachine(name)));
  });
  afterAll(async () => {
    await network?.close();
    home.remove();
  });
  const ssh = (machine, command, ...options) => machine.run(['ssh', ...options, network.sshd.host, command]);

  it("log in to the gateway's account, and see only their own files", async () => {
    expect(await ssh(laptop, 'echo ~')).toEqual({ code: 0, stdout: `${home.user}\n`, stderr: '' });
    const [own, other] = [laptop, server].map((machine) => machine.home.makeWorkspace('shop'));
    const sees = async (path) => (await laptop.run(['test', '-e', path])).code === 0;
    expect(await sees(laptop.inside(own))).toBe(true);
    for (const path of [home.root, home.user, other, server.inside(other)]) expect(await sees(path), path).toBe(false);
    expect(existsSync(laptop.inside(own))).toBe(false);
  });

  it('lose and regain their link, each by itself', async () => {
    laptop.cut();
    expect((await ssh(laptop, 'true', '-o', 'ConnectTimeout=1')).code).toBe(255);
    expect((await ssh(server, 'true')).code).toBe(0);
    laptop.restore();
    await until('the link to be back', async () => (await ssh(laptop, 'true')).code === 0);
  });

  it('pause, resume and lose their ssh', async () => {
    await laptop.launch(['ssh', network.sshd.host, 'echo connected; exec sleep 600']);
    await until('the session', () => laptop.logs().includes('connected'));
    const [pid] = laptop.pidsOf(/^ssh /);
    await laptop.pause();
    expect(readFileSync(`/proc/${pid}/status`, 'utf8')).toContain('stopped');
    laptop.resume();
    await until('ssh to run again', () => canRun(pid));
    expect([server.killSsh(), laptop.killSsh()]).toEqual([0, 1]);
    await until('ssh to be gone', () => !existsSync(`/proc/${pid}`));
  });

  it("reach a fake on the test's loopback only when they are let", async () => {
    const fake = await listen(createServer((_, response) => response.end('Hello')));
    onTestFinished(fake.close);
    const get = [process.execPath, '-e', `fetch('${fake.url}').then((got) => got.text()).then(console.log)`];
    await laptop.reach(fake.url);
    expect((await laptop.run(get)).stdout).toBe('Hello\n');
    expect((await server.run(get)).stderr).toContain('ECONNREFUSED');
  });

  it('leave no process when their test is killed, even if paused and cut off', async () => {
    const script = join(import.meta.dirname, 'abandon.ts');
    const test = spawn(process.execPath, ['--import', './scripts/typescript.mjs', script, home.base], { cwd: ROOT });
    onTestFinished(() => void test.kill('SIGKILL'));
    let printed = '';
    for (const stream of [test.stdout, test.stderr])
      stream.on('data', (text) => {
        printed += text;
      });
    await until('its machine to be paused', () => printed.includes('paused'), { explain: () => printed });
    const started = descendantsOf(test.pid);
    expect(started.map(commandOf).join('\n')).toMatch(/^sshd: me@notty.*^ssh /ms);
    test.kill('SIGKILL');
    const left = () => started.map(commandOf).filter(Boolean);
    await until('its processes to end', () => !left().length, { explain: () => left().join('\n') });
  });
});
