// People and cleaning tools delete the home's folders while the bridge runs.
import { cpSync, existsSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { isAlive } from '../../shared/base/process.ts';
import { startBridge } from '../support/bridge.ts';
import { shell } from '../support/fakes/agent.ts';
import { commandOf, descendantsOf } from '../support/processes.ts';
import { bundle } from '../support/services.ts';
import { until } from '../support/until.ts';
import { launch, prepare, type Rig, ROOT, SERVICES } from './fixture.ts';

/** A process may write in the folder while it is being emptied, and then the removal starts again. */
function remove(folder: string) {
  try {
    rmSync(folder, { recursive: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOTEMPTY') throw error;
    remove(folder);
  }
}

describe('under `caraka start`', () => {
  let rig: Rig;
  let host: ReturnType<Rig['begin']>;
  beforeEach(async () => {
    rig = await prepare();
    host = rig.begin('start');
    await host.prints(/Caraka is running/);
  });
  afterEach(async () => {
    host.child.kill();
    await host.done;
    await rig.close();
  });

  it('sends a long answer whole, and logs on, with spool/ and logs/ deleted', async () => {
    const { home, owner, agent } = rig;
    for (const folder of [home.spool, home.logs]) remove(folder);
    const answer = `start ${'word '.repeat(40_000)}end`;
    owner.say(agent.script([{ say: answer }]).prompt);
    await until('the whole answer', () => owner.news().some(({ file }) => `${file?.bytes}`.includes(answer)));
    expect((await rig.caraka('ctl restart telegram')).code).toBe(0);
    expect(readdirSync(home.logs)).toContain('channel-telegram.log');
  });

  it('is seen, controlled and not started twice with run/ deleted, and its turn goes on', async () => {
    const { home, owner, agent, caraka } = rig;
    // A confined channel starts again, to mount the new folder.
    const { 'channel-telegram': _channel, ...pids } = await rig.ready();
    owner.say(agent.script([{ ask: shell('npm test') }, { say: 'Tested.' }]).prompt);
    const card = await owner.card('npm test');
    for (let times = 0; times < 2; times++) {
      remove(home.run);
      expect(await rig.ready()).toMatchObject(pids);
    }
    expect((await caraka('start --detach')).stderr).toContain(`already running (pid ${host.child.pid})`);
    expect((await caraka('lock')).code).toBe(0);
    expect((await caraka('ctl restart telegram')).code).toBe(0);
    owner.tap(card, 'Allow');
    await owner.sees('Tested.');
    expect((await caraka('stop')).stdout).toContain('has stopped');
    expect((await host.done).code).toBe(0);
  });
});

it('keeps a second gateway out before the first has noticed', async () => {
  const { home, env, pid, close } = await startBridge({ topics: false });
  onTestFinished(close);
  process.kill(pid('gateway'), 'SIGSTOP');
  remove(home.run);
  const second = launch([bundle('gateway')], env);
  onTestFinished(() => void second.child.kill('SIGKILL'));
  await until('the second gateway to end', () => second.child.exitCode === 78);
});

it('starts an agent with secrets/ deleted, and makes no second key', async () => {
  const { home, owner, agent, close } = await startBridge({ topics: false });
  onTestFinished(close);
  await agent.event('start');
  remove(home.secrets);
  owner.say(agent.script([{ crash: true }]).prompt);
  await owner.card('exited unexpectedly');
  owner.say(agent.script([{ say: 'Still here.' }]).prompt);
  await owner.sees('Still here.');
  expect(existsSync(join(home.secrets, 'approval.key'))).toBe(false);
});

it.runIf(process.platform === 'linux')('pauses between restarts while dist/ is missing, and recovers', async () => {
  const own = await prepare();
  onTestFinished(own.close);
  const copy = (name: string) => join(own.home.base, 'package', name);
  for (const name of ['dist', 'presets', 'package.json'])
    cpSync(join(ROOT, name), copy(name), { recursive: true, filter: (path) => !path.endsWith('cache') });
  symlinkSync(join(ROOT, 'node_modules'), copy('node_modules'));
  const { child, prints } = launch([copy('dist/caraka.cjs'), 'start'], own.env);
  onTestFinished(() => void child.kill());
  await prints(/Caraka is running/);
  const pids = await own.ready();
  renameSync(copy('dist'), copy('moved'));
  for (const name of SERVICES) process.kill(pids[name], 'SIGKILL');
  const countPauses = () => descendantsOf(child.pid).filter((pid) => commandOf(pid) === 'sleep 1').length;
  await until('every service to pause', () => countPauses() === SERVICES.length);
  renameSync(copy('moved'), copy('dist'));
  own.owner.say('hello');
  await own.owner.sees('Noted.');
});

it('stops when the whole home is deleted, and does not make it again', async () => {
  const own = await prepare();
  onTestFinished(own.close);
  const { child, prints } = own.begin('start');
  onTestFinished(() => void child.kill());
  await prints(/Caraka is running/);
  await own.agent.event('start');
  const services = SERVICES.map(own.statusFile);
  remove(own.home.root);
  await until('every process to end', () => child.exitCode !== null && !services.some(isAlive));
  expect(existsSync(own.home.root)).toBe(false);
});
