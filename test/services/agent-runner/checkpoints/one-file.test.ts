import fc from 'fast-check';
import { expect, it } from 'vitest';
import { REPOSITORY, readAll, readDisk, type Space, setUp } from './support.ts';

async function undoPart(space: Space, turn: string, id: string, scope: object) {
  const plan = await space.checkpoints.planUndo(space.target, [turn], scope);
  expect(plan.type === 'plan' ? 'plan' : plan).toBe('plan');
  expect(await space.checkpoints.undo(space.target, [turn], plan.digest, id, scope)).toEqual({ type: 'undone', plan });
  return plan;
}

it('takes back one file with the folders made for it, and leaves the other files and git alone', async () => {
  const space = setUp();
  const turn = await space.turn('mkdir -p d/e; echo new > d/e/f; echo more >> a; git add .; git commit -qm Work');
  const after = readAll(space.top);
  const plan = await undoPart(space, turn, 'one', { paths: ['d/e/f'] });
  expect([plan.files.first, plan.commits.total]).toEqual([[{ path: 'd/e/f', action: 'delete' }], 0]);
  expect(space.sh('ls; git status --short; git log --format=%s')).toBe('a\nb\n D d/e/f\nWork\nfirst\n');
  await space.undo('one');
  expect(readAll(space.top)).toEqual(after);
});

it('is stopped by a later edit of that file, and by none of another', async () => {
  const space = setUp();
  const turn = await space.turn('echo agent | tee a b');
  space.sh('echo mine > b');
  expect(await space.checkpoints.planUndo(space.target, [turn], { paths: ['b'] })).toMatchObject({ type: 'collision' });
  await undoPart(space, turn, 'one', { paths: ['a'] });
  expect(space.sh('cat a b')).toBe('one\nmine\n');
});

it('leaves an undone file as it is now when the rest of its turn is undone', async () => {
  const space = setUp();
  const earlier = await space.turn('echo earlier > a');
  const turn = await space.turn('echo agent | tee a b; git commit -qam Work');
  await undoPart(space, turn, 'one', { paths: ['a'] });
  const both = await space.checkpoints.planUndo(space.target, [turn, earlier], { fileUndos: ['one'] });
  expect(both.files.first.map(({ path }) => path)).toEqual(['a', 'b']);
  space.sh('echo mine > a');
  await space.restart();
  await undoPart(space, turn, 'rest', { fileUndos: ['one'] });
  expect(space.sh('cat a b; git log --format=%s')).toBe('mine\ntwo\nfirst\n');
});

it('restores exactly when some files are undone one by one, and then the rest', { timeout: 180_000 }, async () => {
  const path = fc.constantFrom('a', 'b', 'd', 'd/a', 'd/e', 'd/e/f');
  const step = fc.oneof(
    path.map((p) => `rm -rf ${p}; mkdir -p "$(dirname ${p})"; echo ${p} new > ${p}`),
    path.map((p) => `rm -rf ${p}; mkdir -p ${p}; echo inside > ${p}/a`),
    path.map((p) => `rm -rf ${p}`),
    fc.tuple(path, path).map(([p, q]) => `mv ${p} ${q}`),
  );
  const script = fc
    .array(step, { minLength: 3, maxLength: 5 })
    .map((steps) => `(${steps.join(') || true\n(')}) || true`);
  const property = fc.asyncProperty(script, fc.boolean(), async (work, isReversed) => {
    const space = setUp(`${REPOSITORY}; mkdir -p d/e; echo three > d/a; echo four > d/e/f`);
    const before = readDisk(space.top);
    const turn = await space.turn(work);
    const { changes } = await space.checkpoints.filesOf(space.target, [turn]);
    const fileUndos: string[] = [];
    for (const { paths } of (isReversed ? changes.reverse() : changes).slice(0, 2)) {
      const id = `file-${fileUndos.length}`;
      await undoPart(space, turn, id, { paths, fileUndos });
      fileUndos.push(id);
      const now = readDisk(space.top);
      for (const each of paths) if (!before[each]?.endsWith('/')) expect(now[each]).toBe(before[each]);
    }
    await undoPart(space, turn, 'rest', { fileUndos });
    expect(readDisk(space.top)).toEqual(before);
    await space.checkpoints.close();
  });
  await fc.assert(property, { seed: 18, numRuns: Number(process.env.UNDO_RUNS ?? 8), endOnFailure: true });
});
