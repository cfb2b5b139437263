import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { expectRoundTrip, REPOSITORY, readAll, readDisk, readGit, setUp, shell } from './support.ts';

const WITH_REMOTE = `${REPOSITORY}; git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin main`;
const commit = (name: string) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name}`;
const subjects = ({ first }) => first.map(({ subject }) => subject);
const hasReftable = () => shell('/', 'git init -h 2>&1 || true').includes('ref-format');

describe('files', () => {
  it('says what it restores, and restores it outside git too', async () => {
    const space = setUp(
      'echo one > a; echo two > b; mkdir empty; mkdir -p locked; echo x > locked/x; chmod 555 locked',
    );
    const work =
      'echo more >> a; rm b; echo new > c; rmdir empty; chmod 755 locked; echo y > locked/x; chmod 500 locked';
    const plan = await expectRoundTrip(space, work, () => readDisk(space.top));
    expect(plan.files.first).toEqual([
      { path: 'a', action: 'revert' },
      { path: 'b', action: 'recreate' },
      { path: 'c', action: 'delete' },
      { path: 'locked/x', action: 'revert' },
    ]);
  });

  it('restores bytes exactly, whatever git would convert, and large files too', async () => {
    const space = setUp(`${REPOSITORY}; git config core.autocrlf true; echo '* text eol=lf ident' > .gitattributes`);
    space.write('crlf', 'a\r\nb\n$Id: x $\r\n');
    space.write('.GIT/odd\n"name', 'x');
    space.write('large', Buffer.alloc(9 * 2 ** 20, 'ab'));
    const read = () => shell(space.top, 'cksum crlf large .GIT/* 2>&1 || true');
    await expectRoundTrip(space, 'echo x > crlf; echo x >> large; rm -r .GIT', read);
    expect(await space.checkpoints.changesOf(space.target, ['turn-1'])).toMatchObject({ files: 3 });
  });

  it('writes through no link and no hard link', async () => {
    const space = setUp(`${REPOSITORY}; mkdir d ../outside; echo mine > d/f; echo theirs > ../outside/f`);
    const before = readAll(space.top);
    const outside = readDisk(join(space.base, 'outside'));
    await space.undo(await space.turn('rm -r d a b; ln -s ../outside d; ln -s ../outside/f a; ln ../outside/f b'));
    expect(readAll(space.top)).toEqual(before);

    const id = await space.turn('rm d/f');
    space.sh('rmdir d; ln -s ../outside d');
    expect(await space.plan(id)).toMatchObject({ type: 'collision', paths: { first: ['d/f'] } });
    expect(readDisk(join(space.base, 'outside'))).toEqual(outside);
  });

  it('restores a file that the turn made unreadable', async () => {
    const space = setUp();
    const before = readAll(space.top);
    await space.undo(await space.turn('chmod 000 a'));
    expect(readAll(space.top)).toEqual(before);
  });

  it('brings back a workspace that was deleted whole', async () => {
    const space = setUp();
    const before = readAll(space.top);
    await space.undo(await space.turn('rm -rf ../work'));
    expect(readAll(space.top)).toEqual(before);
  });

  it('leaves a file that is over the limit, and names it', async () => {
    const space = setUp('seq 1000 > big; echo one > a', { limits: { fileBytes: 1000 } });
    const plan = await space.undo(await space.turn('echo x >> big; seq 2000 > new; echo x >> a; mkfifo pipe'));
    expect(plan.kept.skipped.first).toEqual(['big', 'new', 'pipe']);
    expect(space.sh('ls; cat a')).toBe('a\nbig\nnew\npipe\none\n');
  });
});

describe('ignored files', () => {
  const IGNORING = `${REPOSITORY}; printf '.env\\nout/\\n' > .gitignore; echo key > .env; mkdir out; echo 1 > out/kept; echo 1 > out/built; git add -f out/kept`;

  it('restores a tracked file that a rule matches, and reports the ignored ones', async () => {
    const space = setUp(IGNORING);
    const plan = await space.undo(await space.turn('echo 2 > out/kept; echo 2 > out/built; rm .env'));
    expect(space.sh('cat out/kept out/built')).toBe('1\n2\n');
    expect(plan.kept.ignored.first).toEqual(['.env']);
  });

  it('keeps files that the turn stopped ignoring, and restores those that it began to ignore', async () => {
    const space = setUp(`${IGNORING}; echo mine > notes`);
    const plan = await expectRoundTrip(
      space,
      'echo notes > .gitignore; echo theirs > notes; git add -A; git commit -qm all',
    );
    expect(plan.files.first.map(({ path }) => path)).toEqual(['.gitignore', 'notes']);
  });

  it('keeps one that the turn moved to a name that is not ignored', async () => {
    const space = setUp(IGNORING);
    const plan = await space.undo(await space.turn('mv .env settings; echo x >> a'));
    expect([space.sh('cat settings'), plan.kept.ignored.first]).toEqual(['key\n', ['.env', 'settings']]);
  });

  it('keeps what the turn moved in from an ignored folder or from outside', async (context) => {
    const space = setUp(`${IGNORING}; echo mine > ../report; sleep 0.05`);
    context.skip(!fs.statSync(space.top).birthtimeMs, 'This file system records no creation times.');
    await space.undo(
      await space.turn('mv out old; mv .env settings; echo more >> settings; mv ../report .; cp a copy'),
    );
    expect(space.sh('cat old/built settings report; ls old out; test ! -e copy')).toBe(
      '1\nkey\nmore\nmine\nold:\nbuilt\n\nout:\nkept\n',
    );
  });

  it('never overwrites or deletes one', async () => {
    const space = setUp(`${IGNORING}; echo mine > notes`);
    await space.undo(await space.turn('mkdir new; echo 1 > new/code; echo key > new/.env'));
    expect(space.sh('ls -A new')).toBe('.env\n');
    const id = await space.turn('rm notes');
    space.sh('echo notes >> .gitignore; echo secret > notes');
    expect(await space.plan(id)).toMatchObject({ type: 'collision', paths: { first: ['notes'] } });
  });

  it('covers a folder that the repository around it ignores', async () => {
    const space = setUp(`${REPOSITORY}; echo '*' > .gitignore; mkdir project; echo 1 > project/f`, {
      subfolder: 'project',
    });
    await expectRoundTrip(space, 'echo 2 > f');
  });
});

describe('later changes', () => {
  it('keeps later edits, staging, stashes and branches', async () => {
    const later = 'echo later >> b; git stash -q -- b; echo staged > s; git add s; git branch other main';
    const space = setUp(`${REPOSITORY}; git checkout -qb work`);
    const id = await space.turn(`echo x >> a; git stash -q; ${commit('c')}; echo y >> a`);
    space.sh(later);
    await space.undo(id);
    expect(
      space.sh(
        'git status --short; git log --format=%s; git branch; git stash show --name-only; git stash list | wc -l',
      ),
    ).toMatch(/^A {2}s\nfirst\n {2}main\n {2}other\n\* work\nb\n *1\n$/);
  });

  it('changes nothing where they collide, and says where', async () => {
    const space = setUp();
    const id = await space.turn(`echo x >> a; echo x >> b; ${commit('c')}`);
    const { digest } = await space.plan(id);
    space.sh(`echo later >> a; ${commit('d')}`);
    const before = readAll(space.top);
    expect(await space.checkpoints.undo(space.target, [id], digest, 'undo')).toEqual({
      type: 'collision',
      paths: { first: ['a', 'refs/heads/main'], total: 2 },
    });
    expect(readAll(space.top)).toEqual(before);
  });

  it('sees an edit made between two turns', async () => {
    const space = setUp();
    const first = await space.turn('echo 1 >> a');
    space.sh('echo desk >> a');
    expect(await space.plan(first, await space.turn('echo 2 >> a'))).toMatchObject({ type: 'collision' });
  });

  it('does only the plan that was shown, and only once', async () => {
    const space = setUp();
    const id = await space.turn('echo x >> a; echo x >> b');
    const shown = await space.plan(id);
    space.sh('git checkout -q b');
    const { type, plan } = await space.checkpoints.undo(space.target, [id], shown.digest, 'undo');
    expect([type, plan.files.total]).toEqual(['outdated', 1]);
    const answer = await space.checkpoints.undo(space.target, [id], plan.digest, 'undo');
    space.sh('echo x >> a');
    expect(await space.checkpoints.undo(space.target, [id], plan.digest, 'undo')).toEqual(answer);
    expect(space.sh('cat a')).toBe('one\nx\n');
  });

  it('waits for a turn and for a running git command', async () => {
    const space = setUp();
    const id = await space.turn(commit('c'));
    space.sh('touch .git/index.lock');
    expect(await space.plan(id)).toMatchObject({ type: 'collision', paths: { first: ['.git/index.lock'] } });
    await space.checkpoints.begin(space.target, 'next');
    expect(await space.plan(id)).toMatchObject({ type: 'failed', reason: 'busy' });
  });
});

describe('git', () => {
  const CONFLICT =
    'git checkout -qb x; echo x > a; git commit -qam x; git checkout -q main; echo m > a; git commit -qam m';

  it.each([
    [
      'staged hunks and an intent to add',
      'echo s >> a; git add a; echo u >> a; echo n > n; git add -N n',
      'git commit -qam all',
    ],
    ['a merge in progress', `${CONFLICT}; git merge x || true`, 'echo r > a; git commit -qam merged'],
    ['a rebase in progress', `${CONFLICT}; git rebase x || true`, 'echo r > a; git add a; git rebase --continue'],
    ['the state before a conflict', CONFLICT, 'git rebase x || true'],
    ['a split index', 'git update-index --split-index', commit('c')],
    [
      'a branch that was deleted and pruned',
      CONFLICT,
      'git branch -D x; git reflog expire --expire=now --all; git gc -q --prune=now',
    ],
  ])('restores %s', async (_name, usersWork, work) => {
    const space = setUp(`${REPOSITORY}; ${usersWork}`);
    await expectRoundTrip(space, work);
  });

  it('restores an unborn branch, with SHA-256 too', async () => {
    const space = setUp('git init -qb main --object-format=sha256; echo one > a; git add a');
    const plan = await expectRoundTrip(space, commit('c'));
    expect(plan).toMatchObject({
      refs: { first: [{ name: 'refs/heads/main', action: 'delete' }] },
      restoresIndex: true,
    });
    expect(subjects(plan.commits)).toEqual(['c']);
  });

  it('brings back commits that git pruned after the turn', async () => {
    const space = setUp(`${REPOSITORY}; ${CONFLICT}`);
    const id = await space.turn('git branch -D x');
    space.sh('git reflog expire --expire=now --all; git gc -q --prune=now');
    await space.undo(id);
    expect(space.sh('git show x:a')).toBe('x\n');
  });

  it('removes a repository that the turn made, unless it has later commits', async () => {
    const space = setUp('echo one > a');
    const id = await space.turn(`${REPOSITORY}; git clone -q . nested`);
    space.sh('touch b; git update-index --refresh');
    const undo = await space.undo(id);
    expect(space.sh('ls -A')).toBe('a\n');
    const redo = await space.undo(undo.id);
    space.sh('git checkout -qb later; git commit -q --allow-empty -m later; git checkout -q main');
    expect(await space.plan(redo.id)).toMatchObject({ type: 'collision' });
  });

  it('leaves the branch on its pushed commits, and takes back the rest', async () => {
    const space = setUp(WITH_REMOTE);
    const before = readDisk(space.top);
    const plan = await space.undo(await space.turn(`${commit('c')}; git push -q; ${commit('d')}`));
    expect([subjects(plan.commits), subjects(plan.kept.pushedCommits)]).toEqual([['d'], ['c']]);
    expect(space.sh('git log --format=%s; git diff --stat main origin/main')).toBe('c\nfirst\n');
    expect(readDisk(space.top)).toEqual(before);
  });

  it('keeps a new branch that was pushed, and takes back a pull', async () => {
    const space = setUp(
      `${WITH_REMOTE}; git clone -qb main ../remote ../other; cd ../other; ${commit('theirs')}; git push -q`,
    );
    await space.undo(await space.turn(`git pull -q; git checkout -qb fix; ${commit('c')}; git push -q origin fix`));
    expect(space.sh('git log --format=%s; git log -1 --format=%s fix; git status --short')).toBe('first\nc\n');
  });

  it('restores a submodule and a nested repository', async () => {
    const submodule =
      'git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib; git commit -qm lib';
    const space = setUp(`${REPOSITORY}; ${submodule}; git clone -q ../lib nested; echo mine >> lib/b`);
    const read = () => [readAll(space.top), readGit(join(space.top, 'lib')), readGit(join(space.top, 'nested'))];
    await expectRoundTrip(space, `(cd lib; ${commit('c')}); git commit -qam bump; cd nested; ${commit('d')}`, read);
  });

  it('restores a workspace that is a subfolder, and no file outside it', async () => {
    const space = setUp(`${REPOSITORY}; mkdir web; echo 1 > web/f; echo '*.log' > .gitignore`, { subfolder: 'web' });
    await expectRoundTrip(space, `echo 2 > f; ${commit('c')}`);
    await space.undo(await space.turn('echo 3 > f; echo x > ../a; echo x > test.log'));
    expect(space.sh('cat f ../a test.log')).toBe('2\nx\nx\n');
  });

  it('leaves git alone if another workspace in the working tree committed during the turn', async () => {
    const space = setUp(`${REPOSITORY}; mkdir web api; echo 1 > api/f; git add api`, { subfolder: 'web' });
    const api = join(space.top, 'api');
    const plan = await space.undo(await space.turn('echo 1 > f; git commit -qm theirs', [api]));
    expect([plan.kept.shared.first, space.sh('ls; git log --format=%s')]).toEqual([['../.git'], 'theirs\nfirst\n']);
    await space.undo(await space.turn(`echo 2 > ../api/f; ${commit('own')}`, [api]));
    expect(space.sh('git log --format=%s; git status --short')).toBe('theirs\nfirst\n M ../api/f\n');
  });

  it.runIf(hasReftable())('restores a reftable whole, unless it holds the branches of other worktrees', async () => {
    const space = setUp(REPOSITORY.replace('init', 'init --ref-format=reftable'));
    const plan = await expectRoundTrip(space, `echo x >> a; git stash -q; git checkout -qb idea; ${commit('c')}`);
    expect(plan.refs.first).toEqual([{ name: '.git/reftable/', action: 'revert' }]);
    space.sh('git worktree add -qb side ../side');
    await space.undo(await space.turn(`rm a; cd ../side; ${commit('theirs')}`));
    expect(space.sh('git status --short; git log -1 --format=%s side')).toBe('theirs\n');
  });

  it.each(['main', 'linked', 'fork'])("leaves another checkout's work alone, from the %s one", async (own) => {
    const space = setUp(`${REPOSITORY}; git worktree add -qb side ../side`);
    const side = join(space.base, 'side');
    if (own !== 'main') space.target = { path: side };
    if (own === 'fork') space.target.fork = { key: 'side', top: side, gitDir: join(space.top, '.git') };
    const other = own === 'main' ? side : space.top;
    const id = await space.turn(() => {
      space.sh(`echo x >> a; git stash -q; ${commit('c')}; git checkout -qb mine; ${commit('d')}`);
      shell(other, `echo y >> b; git stash -qm theirs; ${commit('e')}; git tag release`);
    });
    const othersFiles = readDisk(other);
    const plan = await space.undo(id);
    expect(plan.kept.shared.first).toEqual(['refs/tags/release']);
    expect(space.sh('git log --format=%s; git status --short; git branch --list mine')).toBe('first\n');
    expect(shell(other, 'git log --format=%s; git status --short; git tag; git stash list')).toMatch(
      /^e\nfirst\nrelease\n.*theirs\n$/,
    );
    expect(readDisk(other)).toEqual(othersFiles);
  });
});

describe('a damaged .git', () => {
  const USERS_WORK = `${WITH_REMOTE}; git gc -q; ${commit('local')}; echo s >> a; git stash -q; echo staged >> b; git add b`;

  it.each([
    'rm -rf .git',
    'rm -rf .git; git init -qb other; git add .; git commit -qm anew',
    'rm -rf .git; ln -s ../remote .git',
    'rm -rf .git; echo "gitdir: ../remote" > .git',
    'rm -rf .git/objects/* .git/refs/*',
    'for file in $(find .git -type f); do chmod u+w $file; echo junk > $file; done',
  ])('is a working repository again after: %s', async (work) => {
    const space = setUp(USERS_WORK);
    const read = () => [
      readAll(space.top),
      space.sh('git fsck --no-dangling; git remote -v'),
      readDisk(join(space.base, 'remote')),
    ];
    const before = read();
    await space.undo(await space.turn(work));
    expect(read()).toEqual(before);
  });

  it('keeps the unpushed commits of a history that is over the limit', async () => {
    const history =
      'for n in 1 2 3; do head -c 100000 /dev/urandom > big; git add big; git commit -qm big; done; git rm -q big; git commit -qm small; git tag old HEAD~';
    const space = setUp(
      `${WITH_REMOTE}; ${history}; git push -q --tags origin main; ${commit('local')}; echo s >> a; git stash -q; echo staged >> b; git add b; git gc -q`,
      {
        limits: { historyBytes: 100_000 },
      },
    );
    const read = () => [readDisk(space.top), space.sh('git log -2 --format=%H; git diff --cached; git stash show -p')];
    const before = read();
    await space.undo(await space.turn('rm -rf .git'));
    expect(read()).toEqual(before);
    space.sh('git fsck --no-dangling --no-reflogs; git fetch -q --unshallow; git show old:big >/dev/null');
  });

  it('runs nothing that the repository names, and waits on no pipe in it', async () => {
    const space = setUp();
    const run = `touch ${space.base}/ran`;
    const settings = [
      'core.fsmonitor',
      'filter.x.clean',
      'filter.x.smudge',
      'diff.external',
      'core.pager',
      'gpg.program',
    ];
    const id = await space.turn(`${commit('c')}; echo '* filter=x' > .gitattributes
      printf '#!/bin/sh\\n${run}' > .git/hooks/reference-transaction; chmod +x .git/hooks/*
      ${settings.map((key) => `git config ${key} '${run}'`).join('; ')}; mkfifo .gitignore; rm .git/info/exclude; mkfifo .git/info/exclude`);
    expect(await space.checkpoints.diffOf(space.target, [id])).toMatchObject({ type: 'diff' });
    await space.undo(id);
    expect(fs.existsSync(join(space.base, 'ran'))).toBe(false);
    expect(space.sh('cat .git/config')).not.toContain('touch');
  });

  it('does not take another repository for its own because a .git file names it', async () => {
    const space = setUp(`mkdir ../other; (cd ../other; ${REPOSITORY}); echo 'gitdir: ../other/.git' > .git`);
    await space.undo(await space.turn(`echo x > f; cd ../other; ${commit('c')}`));
    expect(space.sh('ls; git -C ../other log --format=%s')).toBe('c\nfirst\n');
  });
});
