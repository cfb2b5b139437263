// The runner process answers `change.read`, for a turn and for a fork.
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ChangeReading } from '../../../../shared/wire/changes.ts';
import { blobText } from '../../../support/blobs.ts';
import { shell } from '../../../support/fakes/agent.ts';
import { startRunner } from '../rig.ts';

async function start() {
  const rig = await startRunner();
  onTestFinished(() => rig.close());
  async function read(order) {
    const result = await rig.order({ type: 'change.read', ...order });
    if (result.type !== 'change') return result;
    const { whole, text } = result.json;
    return ChangeReading.parse(JSON.parse(whole ? blobText(rig.home, whole) : text));
  }
  return { rig, read };
}

it("reads a turn without the workspace's secrets, and sends a long one as a blob", async () => {
  const { rig, read } = await start();
  const command = 'printf "KEY=%s%s" canary 4f9a77c1 > .env; cat .env > copy.txt; seq 30000 > long.txt';
  const run = rig.start([{ ask: shell(command), execute: true }]);
  await rig.decide(await run.fact('permission'), 'allow');
  await run.fact('run.evidence');
  const { list, contents } = await read({ workspace: 'shop', run: run.id });
  expect(list.files.map(({ view }) => view)).toEqual(['withheld', 'text', 'text']);
  expect(contents.map(({ patch }) => patch.split('\n').length)).toEqual([4, 30002]);
  expect(contents[0].patch).toContain('+KEY=[redacted]');
  expect((await read({ workspace: 'shop', run: run.id, paths: ['copy.txt'] })).contents).toEqual([contents[0]]);
  expect((await read({ workspace: 'shop', run: 'another' })).text).toContain('expired');
});

it('reads a fork, committed or not, as its card showed it, and says when it has changed', async () => {
  const { rig, read } = await start();
  const workspace = 'shop+abc123';
  await rig.order({ type: 'fork.open', workspace });
  const sh = (command) => execSync(command, { cwd: join(rig.home.forks, workspace), env: rig.home.env });
  sh('echo more >> README.md; git commit -qam More; echo new > new.txt');
  const { digest } = await rig.order({ type: 'fork.review', workspace });
  expect((await read({ workspace, digest })).contents).toMatchObject([
    { path: 'README.md', patch: '@@ -1 +1,2 @@\n # shop\n+more\n', after: '# shop\nmore\n' },
    { path: 'new.txt', patch: '@@ -0,0 +1 @@\n+new\n' },
  ]);
  sh('echo changed > new.txt');
  expect((await read({ workspace, digest, paths: ['new.txt'] })).contents[0].patch).toContain('+new');
  expect(await read({ workspace, digest })).toMatchObject({ type: 'outdated' });
});

it("reads the files inside a fork's submodule", async () => {
  const { rig, read } = await start();
  const workspace = 'shop+abc123';
  await rig.order({ type: 'fork.open', workspace });
  const library = 'git init -q lib; cd lib; echo old > a; git add a; git commit -qm Library; echo new > a';
  execSync(`(${library}); git add lib 2>&1`, { cwd: join(rig.home.forks, workspace), env: rig.home.env });
  const { digest } = await rig.order({ type: 'fork.review', workspace });
  const { list, contents } = await read({ workspace, digest });
  expect(list.files).toMatchObject([{ path: 'lib', view: 'withheld' }, { path: 'lib/a' }]);
  expect(contents).toMatchObject([{ patch: '@@ -1 +1 @@\n-old\n+new\n', after: 'new\n' }]);
});
