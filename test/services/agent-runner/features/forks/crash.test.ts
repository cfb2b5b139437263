// A merge or a removal that is cut short, by a full disk or by a kill.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { bundle } from '../../../../support/services.ts';
import { hasTools, machineAllows } from '../../../../support/tools.ts';
import { startRunner } from '../../rig.ts';

const workspace = 'shop+abc123';
const GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
const FILES = { 'a.txt': 'a\n', 'gone.txt': 'gone\n', 'dir/x': 'x\n', file: 'file\n', 'z.txt': 'z\n' };
/** Every kind of change, including a file that is far larger in the checkout than in git's compressed objects. */
const CHANGES = `echo more >> a.txt; echo more >> z.txt; rm -r gone.txt dir file; echo dir > dir; ln -s a.txt link
  mkdir -p file new/deep; touch file/y new/deep/n; yes | head -c 3000000 > large`;
const STATE = `git rev-parse HEAD; git status --short --ignored; ls .git | grep -v ORIG_HEAD
  find . -name .git -prune -o -print | sort; cat a.txt z.txt`;

const NAMESPACE = ['--map-root-user', '--mount'];
const onSmallDisk = it.runIf(
  hasTools('mount', 'nsenter') &&
    machineAllows('mount a small disk', ['unshare', ...NAMESPACE, 'mount', '-t', 'tmpfs', 'x', '/tmp']),
);

/** A runner with an open fork. With `smallDisk`, the main checkout is on a tmpfs of 2 MB that only this test sees. */
async function openFork({ smallDisk = false } = {}) {
  const runner = await startRunner({ workspaces: { shop: { files: FILES } } });
  onTestFinished(runner.close);
  await runner.stop();
  const { home } = runner;
  const main = runner.path();
  const enter = [];
  if (smallDisk) {
    const mount = `cp -a ${main} ${main}.copy; mount -t tmpfs -o size=2m x ${main}; cp -a ${main}.copy/. ${main}`;
    const holder = spawn('unshare', [...NAMESPACE, 'sh', '-ec', `${mount}; echo; read end`]);
    onTestFinished(() => holder.kill());
    await once(holder.stdout, 'data');
    enter.push('nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials');
  }
  const command = (...argv) => ['env', [...enter, ...argv]];
  const inMain = (script) =>
    execFileSync(...command('sh', '-ec', `cd ${main}; ${script}`), { env: home.env, encoding: 'utf8' }).trim();

  const bin = join(home.base, 'bin');
  mkdirSync(bin);
  /** The runner's git runs `script` in place of the commands that match. */
  const intercept = (pattern, script) =>
    writeFileSync(join(bin, 'git'), `#!/bin/sh\ncase "$*" in ${pattern}) ${script};; esac\nexec ${GIT} "$@"\n`, {
      mode: 0o755,
    });
  let child;
  async function boot() {
    intercept('never', ':');
    const env = { ...home.env, PATH: `${bin}:${home.env.PATH}` };
    child = spawn(...command(process.execPath, bundle('agent-runner')), { env, stdio: 'ignore' });
    const status = () => JSON.parse(readFileSync(join(home.run, 'agent-runner.json'), 'utf8'));
    await runner.until('the runner', () => status().pid === child.pid && status().state === 'ready');
  }
  onTestFinished(() => child.kill('SIGKILL'));
  await boot();

  await runner.order({ type: 'fork.open', workspace });
  const top = join(home.forks, workspace);
  inMain(`cd ${top}; ${CHANGES}`);
  const { digest } = await runner.order({ type: 'fork.review', workspace });
  const settle = { type: 'fork.settle', workspace, digest, merge: 'Merge it' };

  /** Sends the order, kills the runner once a matching git command has ended, and starts another. */
  async function killDuring(order, pattern, prepare = ':') {
    intercept(pattern, `(${prepare}; exec ${GIT} "$@"); kill -9 ${child.pid}; exit 1`);
    runner.order(order).catch(() => {});
    await once(child, 'exit');
    await boot();
  }
  return { runner, home, main, top, inMain, settle, intercept, killDuring };
}

const DISK_FULL = { type: 'failed', text: expect.stringMatching(/disk is full/) };

onSmallDisk('a merge that runs out of disk leaves the checkout as it was, and works once there is room', async () => {
  const { runner, main, inMain, settle, intercept } = await openFork({ smallDisk: true });
  const before = inMain(STATE);
  expect(await runner.order(settle)).toEqual(DISK_FULL);
  expect(inMain(STATE)).toBe(before);

  // Another program takes whatever room the merge frees.
  intercept('*--ff-only*', `${GIT} "$@"; rm ${main}/large; cat /dev/zero > ${main}/.git/info/filler; exit 1`);
  expect(await runner.order(settle)).toEqual(DISK_FULL);
  expect(inMain(STATE)).toBe(before);

  intercept('never', ':');
  inMain(`mount -o remount,size=16m -t tmpfs --options-source-force --options-mode=ignore x ${main}`);
  expect((await runner.order(settle)).type).toBe('merged');
  expect(inMain('git status --short; ls .git | grep caraka || cat z.txt')).toBe('z\nmore');
});

onSmallDisk(
  'a runner that is killed on a full disk puts the checkout back, but for what was edited since',
  async () => {
    const { runner, inMain, settle, killDuring } = await openFork({ smallDisk: true });
    const before = inMain(STATE);
    await killDuring(settle, '*--ff-only*');
    expect(inMain(STATE)).not.toBe(before);
    expect(await runner.order(settle)).toEqual(DISK_FULL);
    expect(inMain(STATE)).toBe(before);

    await killDuring(settle, '*--ff-only*');
    inMain('echo mine >> a.txt');
    expect((await runner.order(settle)).text).toMatch(/uncommitted.*a\.txt/s);
    expect(inMain('git status --short; cat a.txt')).toBe('M a.txt\na\nmore\nmine');
  },
);

it('merges after git and the runner were both killed in mid-file', async () => {
  const { runner, home, main, inMain, settle, killDuring } = await openFork();
  // Past this limit the system kills git, which leaves its lock behind.
  await killDuring(settle, '*--ff-only*', 'ulimit -c 0; ulimit -f 1000');
  const anHourAgo = new Date(Date.now() - 3_600_000);
  for (const path of [join(main, '.git/index.lock'), join(home.forks, `${workspace}.rollback.json`)])
    utimesSync(path, anHourAgo, anHourAgo);
  expect((await runner.order(settle)).type).toBe('merged');
  expect(inMain('git status --short; git log --format=%s; wc -c < large')).toMatch(/^Merge it\nStart\s+3000000$/);
});

it('puts the files and the index back when the branch cannot be moved', async () => {
  const { runner, inMain, settle } = await openFork();
  inMain('touch .git/refs/heads/main.lock');
  const before = inMain(STATE);
  expect((await runner.order(settle)).text).toContain('main.lock');
  expect(inMain(STATE)).toBe(before);
});

it('merges once and keeps the fork whole, wherever the runner is killed', async () => {
  const { runner, home, top, inMain, settle, killDuring } = await openFork();
  inMain(`cd ${top}; git commit -q --allow-empty -m Own`);
  await killDuring(settle, '*--ff-only*');
  expect((await runner.order(settle)).type).toBe('merged');
  const remove = { type: 'fork.remove', workspace };
  await killDuring(remove, '*update-ref*refs/caraka*');
  await killDuring(remove, '*update-ref*refs/heads*');
  expect(await runner.order(remove)).toEqual({ type: 'done' });
  expect(inMain('git status --short; git branch; git log --format=%s')).toBe('* main\nMerge it\nStart');
  expect(inMain(`git log -1 --format=%s refs/caraka/ended/${workspace}`)).toBe('Own');
  expect(readdirSync(home.forks)).toEqual(['ended']);
  expect(existsSync(join(home.forks, 'ended', workspace, 'files/large'))).toBe(true);
});
