import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { expectRoundTrip, REPOSITORY, readAll, type Space, setUp, shell } from './support.ts';

const WAIT = { timeout: 30_000, interval: 1 };
const storeOf = ({ home }: Space) => join(home.checkpoints, fs.readdirSync(home.checkpoints)[0]);
const countsOf = (space: Space, ...ids: string[]) => space.checkpoints.changesOf(space.target, ids);
const idsOf = async (space: Space) => (await space.checkpoints.turns(space.target)).turns.map(({ id }) => id);

function freeBytes() {
  const { bavail, bsize } = fs.statfsSync(tmpdir());
  return bavail * bsize;
}

function writeMany(space: Space, count: number, content: string) {
  for (let index = 0; index < count; index++) space.write(`many/${index % 10}/${index}`, `${content} ${index}\n`);
}

/** Puts a script in git's place for the workers that start from now on. */
function replaceGit(space: Space, script: string) {
  fs.mkdirSync(join(space.base, 'bin'));
  if (script)
    fs.writeFileSync(join(space.base, 'bin/git'), `#!/bin/sh\nPATH='${process.env.PATH}'\n${script}`, { mode: 0o755 });
  vi.stubEnv('PATH', join(space.base, 'bin'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
  });
}

it("counts a turn's own changes, after a commit too, and gives their patch", async () => {
  const space = setUp(`${REPOSITORY}; echo mine >> b; seq 20 > old`);
  const first = await space.turn(
    'echo more >> a; mv old new; ln -s a link; chmod 600 b; git add -A; git commit -qm all',
  );
  expect(await countsOf(space, first)).toEqual({ type: 'counts', files: 4, added: 2, removed: 0, gitChanged: true });
  const { changes } = await space.checkpoints.diffOf(space.target, [first]);
  expect(changes.changes.map(({ status, paths }) => `${status} ${paths}`)).toEqual(['M a', 'A link', 'R old,new']);
  expect(changes.patch.toString()).toContain(' one\n+more\n');
  expect([...changes.targets.values()]).toEqual(['a']);

  const second = await space.turn('echo one > a');
  expect(await countsOf(space, second)).toMatchObject({ files: 1, removed: 1, gitChanged: false });
  expect(await countsOf(space, first, second)).toMatchObject({ files: 3, added: 1 });
});

it("counts neither a refreshed index, packed refs nor a sandbox's stand-in files", async () => {
  const space = setUp();
  const id = await space.turn(
    'mkdir -p .github/workflows; touch a .bashrc; chmod 444 .bashrc; git update-index --refresh; git pack-refs --all',
  );
  expect(await countsOf(space, id)).toMatchObject({ files: 0, gitChanged: false });
  expect(await space.plan(await space.turn('rm -rf .bashrc .github'))).toMatchObject({ isEmpty: true });
});

it('counts lost git objects as a change, but not repacked ones', async () => {
  const space = setUp();
  expect(await countsOf(space, await space.turn('git gc -q'))).toMatchObject({ gitChanged: false });
  expect(await countsOf(space, await space.turn('rm -rf .git/objects/pack'))).toMatchObject({ gitChanged: true });
});

it('ignores the same files as git', async () => {
  const space = setUp(`${REPOSITORY}; printf 'build/\\n*.tmp\\n' > .git/info/exclude`);
  space.write('.gitignore', '*.log\n!keep.log\n/top\ndocs/**/draft\n!build/\nà\n');
  space.write('sub/.gitignore', '!*.tmp\nlocal/\n');
  const names = ['x.log', 'keep.log', 'top', 'docs/a/b/draft', 'build/x', 'x.tmp', 'local/x', 'à', 'X.LOG'];
  const id = await space.turn(() => {
    for (const name of names) for (const folder of ['', 'sub/']) space.write(folder + name, '');
  });
  const listed = space.sh('git ls-files --others --exclude-standard').split('\n');
  expect((await space.plan(id)).files.first.map(({ path }) => path)).toEqual(
    listed.filter((name) => name && !name.endsWith('.gitignore')),
  );
});

it('counts and restores thousands of untracked files, also once git watches them', async () => {
  const space = setUp();
  const id = await space.turn(() => writeMany(space, 2500, 'one'));
  expect(await countsOf(space, id)).toMatchObject({ files: 2500, added: 2500 });
  async function isWatchedAfterWarmUp() {
    await space.checkpoints.warm(space.target);
    return fs.readdirSync(storeOf(space)).some((name) => /^stat-index\.[^.]+$/.test(name));
  }
  await vi.waitUntil(isWatchedAfterWarmUp, { ...WAIT, interval: 500 });
  const sameSizeAndTime = 'cp -p many/0/0 ../time; echo "two 0" > many/0/0; touch -r ../time many/0/0';
  const plan = await expectRoundTrip(
    space,
    `${sameSizeAndTime}; chmod 640 many/1/1; rm many/2/2; mv many/3 ../3; ln -s ../../3 many/3`,
  );
  expect(plan.files.total).toBe(3 + 250 + 1);
});

it('runs calls in order, so that one turn never sees the next', async () => {
  const space = setUp();
  const { checkpoints, target } = space;
  await checkpoints.begin(target, 'first');
  space.sh('echo x >> a');
  void checkpoints.end(target, 'first');
  await checkpoints.begin(target, 'second');
  space.sh('echo x >> b; echo x > c');
  await checkpoints.begin(target, 'third');
  expect([await countsOf(space, 'first'), await countsOf(space, 'second')]).toMatchObject([{ files: 1 }, { files: 2 }]);
});

it('ends a turn that a kill cut short', async () => {
  const space = setUp();
  const before = readAll(space.top);
  await space.checkpoints.begin(space.target, 'cut');
  space.sh('rm -rf a .git');
  await space.restart();
  space.sh('echo later > later');
  await space.undo('cut');
  space.sh('rm later');
  expect(readAll(space.top)).toEqual(before);
});

it('keeps no turn that only read, and blames the next for nothing that changed meanwhile', async () => {
  const space = setUp();
  await space.checkpoints.begin(space.target, 'read');
  space.sh('echo mine > desk');
  await space.checkpoints.discard(space.target, 'read');
  const id = await space.turn('rm a');
  expect([await idsOf(space), await countsOf(space, id)]).toMatchObject([[id], { files: 1 }]);
});

it('leaves out of a turn what was done between a kill and the next start', async () => {
  const space = setUp();
  await space.checkpoints.begin(space.target, 'cut');
  space.sh('rm a; echo theirs > new');
  await space.checkpoints.close();
  // Dates the last heartbeat so that its margin ends now.
  const lastHeartbeat = new Date(Date.now() - 5000);
  fs.utimesSync(join(storeOf(space), 'open.json'), lastHeartbeat, lastHeartbeat);
  space.sh('sleep 0.05; echo mine >> b; echo mine > desk; git add desk; git commit -qm mine');
  await space.restart();
  expect((await space.undo('cut')).kept.shared.first).toEqual(['.git', 'b', 'desk']);
  expect(space.sh('git log --format=%s; git status --short')).toBe('mine\nfirst\n M b\n');
});

it('leaves out of an undo what was done between its kill and the next start', async () => {
  const space = setUp();
  writeMany(space, 600, 'mine');
  const id = await space.turn('rm -r many');
  void space.checkpoints.undo(space.target, [id], (await space.plan(id)).digest, 'undo');
  await vi.waitUntil(() => fs.existsSync(join(space.top, 'many')), WAIT);
  await space.checkpoints.close();
  space.sh('echo mine >> a; echo mine > desk');
  await space.restart();
  await space.undo('undo');
  expect(space.sh('git status --short')).toBe(' M a\n?? desk\n');
});

it('keeps apart the turns of two workspaces that have the same folder', async () => {
  const space = setUp();
  const other = { ...space.target, slug: 'other' };
  const id = await space.turn(async () => {
    await space.checkpoints.begin(other, 'theirs');
    space.sh('rm a');
  }, [other.path]);
  expect(await space.plan(id)).toMatchObject({ files: { total: 1 }, wasFolderShared: true });
});

it.runIf(freeBytes() < 2 ** 43)(
  'refuses a checkout that would fill the disk, and still undoes a turn that made one',
  async () => {
    const space = setUp(REPOSITORY, { limits: { fileBytes: Number.MAX_VALUE, bytes: Number.MAX_VALUE } });
    const id = await space.turn(() => {
      space.sh('rm a; touch sparse');
      fs.truncateSync(join(space.top, 'sparse'), freeBytes());
    });
    expect((await space.undo(id)).kept.skipped.first).toEqual(['sparse']);
    space.sh('mv sparse renamed');
    expect(await space.checkpoints.begin(space.target, 'id')).toMatchObject({ reason: 'no-space' });
  },
);

it.each([
  ['as it starts', (space: Space) => fs.existsSync(join(storeOf(space), 'open.json'))],
  ['while it deletes', (space: Space) => !fs.existsSync(join(space.top, 'new'))],
  ['while it writes', (space: Space) => fs.existsSync(join(space.top, 'many/0/0'))],
])('finishes an undo that was killed %s', async (_when, hasGotThere) => {
  const space = setUp();
  writeMany(space, 600, 'mine');
  const before = readAll(space.top);
  const id = await space.turn('rm -r many a; mkdir a; echo x > a/x; echo x > new; git add -A; git commit -qm all');
  const after = readAll(space.top);
  const { digest } = await space.plan(id);
  void space.checkpoints.undo(space.target, [id], digest, 'undo');
  await vi.waitUntil(() => hasGotThere(space), WAIT);
  await space.restart();
  expect(readAll(space.top)).toEqual(before);
  expect(await space.checkpoints.undo(space.target, [id], digest, 'undo')).toMatchObject({ type: 'undone' });
  await space.undo('undo');
  expect(readAll(space.top)).toEqual(after);
});

it('gives up a hung git at the signal, ends it, and works again afterwards', async () => {
  const space = setUp();
  const pidFile = join(space.base, 'pid');
  replaceGit(space, `echo $$ > ${pidFile}.new; mv ${pidFile}.new ${pidFile}; exec sleep 60`);
  const stop = new AbortController();
  const begun = space.checkpoints.begin(space.target, 'hung', stop.signal);
  await vi.waitUntil(() => fs.existsSync(pidFile), WAIT);
  stop.abort();
  expect(await begun).toMatchObject({ type: 'failed', reason: 'stopped' });
  vi.unstubAllEnvs();
  await vi.waitUntil(() => !/^[^Z\n]/.test(space.sh(`ps -o stat= -p $(cat ${pidFile}) || true`)), WAIT);
  expect(await space.checkpoints.end(space.target, 'hung')).toMatchObject({ reason: 'no-checkpoint' });
  await expectRoundTrip(space, 'rm a');
});

it('says when git is missing', async () => {
  const space = setUp();
  replaceGit(space, '');
  expect(await space.checkpoints.begin(space.target, 'id')).toMatchObject({ type: 'failed', reason: 'no-git' });
});

it.each([{ files: 20 }, { bytes: 100 }])('refuses a checkout over the limit %j', async (limits) => {
  const space = setUp('', { limits });
  writeMany(space, 30, 'text');
  expect(await space.checkpoints.begin(space.target, 'id')).toMatchObject({ type: 'failed', reason: 'too-large' });
});

it.each([{ files: 20 }, { bytes: 100 }])('still undoes a turn that went over the limit %j', async (limits) => {
  const space = setUp('echo one > a', { limits });
  const id = await space.turn(() => {
    space.sh('rm a');
    writeMany(space, 30, 'text');
  });
  expect((await space.undo(id)).kept.skipped.total).toBeGreaterThan(0);
  expect(space.sh('cat a')).toBe('one\n');
});

it('goes on after its folder was deleted', async () => {
  const space = setUp();
  await space.turn('rm a');
  fs.rmSync(space.home.checkpoints, { recursive: true });
  await expectRoundTrip(space, 'rm b');
});

it("leaves Caraka's home out of a workspace that contains it", async () => {
  const space = setUp('echo one > a');
  space.target = { path: space.base };
  expect(await countsOf(space, await space.turn('echo x > home/state.db; echo x >> work/a'))).toMatchObject({
    files: 1,
  });
});

it('forgets the oldest turns, and frees their space', async () => {
  const space = setUp('echo one > a', { limits: { turns: 2, workerIdleMs: { small: 200, large: 200 } } });
  space.write('large', randomBytes(40 * 2 ** 20));
  const ids = [await space.turn('rm large'), await space.turn('echo two > a'), await space.turn('echo three > a')];
  expect(await idsOf(space)).toEqual(ids.slice(1));
  expect(await space.plan(ids[0])).toMatchObject({ reason: 'no-checkpoint' });
  const kibibytes = () => Number.parseInt(shell(space.home.checkpoints, 'du -sk . || true'), 10);
  await vi.waitUntil(() => kibibytes() < 1024, { ...WAIT, interval: 100 });
  await space.undo(ids[1], ids[2]);
  expect(space.sh('cat a')).toBe('one\n');
});

it('deletes the checkpoints of a checkout that has ended or expired', async () => {
  const space = setUp();
  await space.turn('rm a');
  await space.checkpoints.remove(space.target);
  expect(fs.readdirSync(space.home.checkpoints)).toEqual([]);
  await space.turn('rm b');
  await space.checkpoints.close();
  fs.utimesSync(storeOf(space), 0, 0);
  await space.restart();
  expect(fs.readdirSync(space.home.checkpoints)).toEqual([]);
});
