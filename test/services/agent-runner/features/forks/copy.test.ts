import { expect, it, onTestFinished } from 'vitest';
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
