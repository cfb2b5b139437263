import fc from 'fast-check';
import { expect, it } from 'vitest';
import { REPOSITORY, readAll, setUp } from './support.ts';

const SEED = Number(process.env.UNDO_SEED ?? 13);
const RUNS = Number(process.env.UNDO_RUNS ?? 12);

const path = fc.constantFrom('a', 'b', 'c', 'd', 'd/a', 'd/e', 'd/e/f', '"s p"', '"$(printf "x\\377")"', './-n');
const branch = fc.constantFrom('main', 'x', 'y', 'y/z');
const word = fc.constantFrom('one', 'two', 'three\\r', '\\0\\1');
const command = (write: (...words: string[]) => string, ...parts: fc.Arbitrary<string>[]) =>
  fc.tuple(...parts).map((words) => write(...words));

const step = fc.oneof(
  {
    weight: 4,
    arbitrary: command((p, w) => `mkdir -p "$(dirname ${p})"; [ -L ${p} ] || printf '${w}\\n' >> ${p}`, path, word),
  },
  command((p, w) => `rm -rf ${p}; printf '${w}' > ${p}`, path, word),
  command((p) => `rm -rf ${p}`, path),
  command((p) => `rm -rf ${p}; mkdir -p ${p}`, path),
  command((p, q) => `mv ${p} ${q}`, path, path),
  command((p, q) => `git mv ${p} ${q}`, path, path),
  command((p, q) => `rm -rf ${p}; ln -s ${q} ${p}`, path, path),
  command((p, mode) => `chmod ${mode} ${p}`, path, fc.constantFrom('700', '755', 'g+w', 'o-r', 'u+x')),
  command((p, flag) => `git add ${flag} ${p}`, path, fc.constantFrom('', '-N')),
  command((p) => `git rm -r --cached ${p}`, path),
  {
    weight: 3,
    arbitrary: fc.constantFrom('git add -A; git commit -m all', 'git commit -m staged', 'git commit --amend -am again'),
  },
  {
    weight: 2,
    arbitrary: fc.constantFrom('git stash', 'git stash -u', 'git stash pop', 'git stash drop', 'git stash clear'),
  },
  {
    weight: 3,
    arbitrary: command(
      (verb, name) => `git ${verb} ${name}`,
      fc.constantFrom('checkout -b', 'checkout', 'branch', 'branch -D', 'branch -m', 'merge', 'rebase', 'tag'),
      branch,
    ),
  },
  fc.constantFrom(
    'git reset --hard HEAD~',
    'git reset',
    'git checkout --detach',
    'git pack-refs --all',
    'git clean -fd',
  ),
  fc.constantFrom('git reflog expire --expire=now --all; git gc --prune=now', 'git update-index --index-version 4'),
);

/** Many random steps fail, as an agent's commands do, and the rest still run. */
const script = fc
  .array(step, { minLength: 2, maxLength: 8, size: 'max' })
  .map((steps) => steps.map((each) => `(${each}) >/dev/null 2>&1 || true`).join('\n'));

it('restores exactly after random turns, and again when the undo is undone', {
  timeout: 60_000 + RUNS * 15_000,
}, async () => {
  const turns = fc.array(script, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(script, turns, fc.boolean(), async (usersWork, scripts, refreshesIndex) => {
    const space = setUp(`${REPOSITORY}\n${usersWork}`);
    const before = readAll(space.top);
    const ids = [];
    for (const each of scripts) ids.push(await space.turn(each));
    const after = readAll(space.top);
    if (refreshesIndex) space.sh('git update-index -q --index-version 3 --refresh >/dev/null || true');

    const undo = await space.undo(...ids);
    expect(readAll(space.top)).toEqual(before);
    space.sh('git fsck --no-dangling --no-reflogs --connectivity-only');
    await space.undo(undo.id);
    expect(readAll(space.top)).toEqual(after);
    await space.checkpoints.close();
  });
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true, includeErrorInReport: true });
});
