import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startRunner } from '../../rig.ts';
import { sh, startForks } from './rig.ts';

it('copies the listed ignored files into a fork, and never merges them', async () => {
  const files = { '.gitignore': '.env\n*.local\ncache/\nlink\n', 'web/a.txt': 'a\n' };
  const copyToForks = ['.env', '**/*.local', 'cache', 'link', 'new.txt', 'absent'];
  const rig = await startForks({ workspaces: [{ slug: 'shop', files, copyToForks }] });
  onTestFinished(() => rig.close());
  // Only the uncommitted .gitignore ignores new.txt, so the fork would count it as a change.
  rig.inMain(`echo KEY=Tr0ub4dor9xQ > .env; echo 1 > web/b.local; mkdir -p cache/x; echo 2 > cache/x/y; ln -s web link
    echo new.txt >> .gitignore; echo 3 > new.txt`);
  const fork = await rig.fork([sh('echo b > b.txt'), { say: 'It says Tr0ub4dor9xQ.' }]);
  await fork.sees(/It says \[redacted\]/);
  expect((await fork.card()).text).toContain('1 file changed');
  expect(rig.inMain(`cd ${fork.top}; cat .env web/b.local cache/x/y; readlink link; ls`).split('\n')).toEqual([
    'KEY=Tr0ub4dor9xQ',
    '1',
    '2',
    'web',
    'b.txt',
    'cache',
    'link',
    'web',
  ]);
});

it('copies odd names and nested repositories, and a link out of the repository still leads there', async () => {
  const files = { '.gitignore': '*.local\nvendor/\n' };
  const runner = await startRunner({ workspaces: { shop: { files, copyToForks: ['*.local', 'vendor'] } } });
  onTestFinished(runner.close);
  const run = (cwd, script) => execFileSync('sh', ['-ec', script], { cwd, encoding: 'utf8' });
  const names = String.raw`"$(printf 'caf\351.local')" "$(printf 'a\nb.local')" ':(x)a.local' '*.local'`;
  run(
    runner.path(),
    `for name in ${names}; do echo 1 > "./$name"; done; echo 2 > ../outside; ln -s ../outside out.local
    git init -q vendor/lib; echo 3 > vendor/lib/a; chmod +x vendor/lib/a; mkfifo vendor/lib/pipe`,
  );
  expect(await runner.order({ type: 'fork.open', workspace: 'shop+abc123' })).toEqual({ type: 'done' });
  const check = `cat ${names} out.local vendor/lib/a; test -x vendor/lib/a; git -C vendor/lib rev-parse --git-dir`;
  expect(run(join(runner.home.forks, 'shop+abc123'), check)).toBe('1\n1\n1\n1\n2\n3\n.git\n');
});

it('copies from the folder of a workspace that is a part of its repository', async () => {
  const rig = await startForks({ workspaces: [{ slug: 'shop', files: { '.gitignore': '.env\n', 'web/a.txt': 'a' } }] });
  onTestFinished(() => rig.close());
  rig.inMain('echo A=1 > .env; echo B=2 > web/.env');
  rig.configure({ workspaces: [{ ...rig.workspaces[0], path: join(rig.main, 'web'), copyToForks: ['.env'] }] });
  await rig.restart();
  const fork = await rig.fork([sh('echo b > b.txt; echo c > ../c.txt')], undefined, 'Add b.');
  await fork.card();
  expect(rig.inMain(`cd ${fork.top}; find . -name .env`)).toBe('./web/.env');
  await fork.choose('Keep as a branch', /Kept as/);
  expect(rig.inMain('git diff --name-only main caraka/add-b')).toBe('c.txt\nweb/b.txt');
});

it('names a listed file that it cannot copy', async () => {
  const files = { '.gitignore': '*.db', data: 'a file in the last commit' };
  const runner = await startRunner({ workspaces: { shop: { files, copyToForks: ['**/*.db'] } } });
  onTestFinished(runner.close);
  execFileSync('sh', ['-ec', 'git rm -q data; mkdir data; echo 1 > data/shop.db'], { cwd: runner.path() });
  const { text } = await runner.order({ type: 'fork.open', workspace: 'shop+abc123' });
  expect(text).toMatch(/data\/shop\.db.*copyToForks/);
});
