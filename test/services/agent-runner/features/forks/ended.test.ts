// What a merge cannot carry over, and what is kept of a fork that has ended.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { sh, startForks } from './rig.ts';

const CHECK_OUT = 'git -c protocol.file.allow=always submodule -q update --init';
const NESTED = 'git init -q app; cd app; echo app > a.txt; git add .; git commit -qm App; cd ..';

let rig;
let library;
beforeAll(async () => {
  const files = { '.gitignore': 'node_modules\n*.pyc\n*.local\n' };
  rig = await startForks({ workspaces: [{ slug: 'shop', files }] });
  library = rig.home.makeWorkspace('library', { 'lib.txt': 'one\n', '.gitignore': '*.db\n' });
  rig.inMain(`git -c protocol.file.allow=always submodule -q add ${library} lib; git commit -qm Library; git tag start
    cd ${library}; echo two > lib.txt; git commit -qam Two`);
});
afterEach(() => rig.inMain('git reset -q --hard start'));
afterAll(() => rig.close());

/** The archive's folder and ref, read from the fork's closing message. */
function keptBy(farewell) {
  const [, files = '', commits] = /7 days.* (\/\S+), .* (refs\/\S+)\./s.exec(farewell) ?? [];
  return { read: (name) => readFileSync(join(files, name), 'utf8'), files, commits };
}

it.each([
  ['an edit in a submodule', `${CHECK_OUT}; echo mine > lib/lib.txt`, 'lib'],
  ['a commit that only its submodule has', `${CHECK_OUT}; git -C lib commit -q --allow-empty -m Mine`, 'lib'],
  ['a file in a submodule that is not checked out', 'echo mine > lib/new.txt', 'lib'],
  ['a nested repository', NESTED, 'app'],
  ['a nested repository that was committed', `${NESTED}; git add app; git commit -qm Link`, 'app'],
  ['a clone that is no submodule', 'git clone -q $(git config submodule.lib.url) app; git add app', 'app'],
])('warns of %s, and does not merge', async (_, script, name) => {
  const fork = await rig.fork([sh(`echo b > b.txt; ${script}`)]);
  expect((await fork.card()).text).toMatch(new RegExp(`Merge will refuse.*repository of its own.*\\b${name}\\b`, 's'));
  expect(await fork.choose('Merge', /Not merged|Merged into/)).toMatch(new RegExp(`Not merged.*\\b${name}\\b`, 's'));
  expect([rig.inMain('git status --short; git log -1 --format=%s'), existsSync(fork.top)]).toEqual(['Library', true]);
  await fork.discard();
});

it('merges a submodule that was moved to a commit of its remote', async () => {
  const fork = await rig.fork([sh(`${CHECK_OUT}; git -C lib checkout -q origin/main`)]);
  expect((await fork.card()).text).not.toContain('refuse');
  await fork.choose('Merge', /Merged into/);
  expect(rig.inMain('git rev-parse HEAD:lib')).toBe(rig.inMain(`git -C ${library} rev-parse HEAD`));
  await fork.removed();
});

it('names the ignored files that Merge leaves behind, and keeps them with the commits', async () => {
  const fork = await rig.fork([
    sh(`${CHECK_OUT}; echo b > b.txt; git add b.txt; git commit -qm 'Step one'
      mkdir -p node_modules/a __pycache__; touch node_modules/a/1.js node_modules/2.js __pycache__/a.pyc
      echo canary > z.local; echo rows > lib/data.db`),
  ]);
  const { text } = await fork.card();
  expect(text).toMatch(/Git ignores these.*z\.local\W+lib\/data\.db\W+__pycache__\/\W+node_modules\/\s/s);
  expect(text).not.toMatch(/canary|\.js|\.pyc/);
  const kept = keptBy(await fork.choose('Merge', /Merged into/));
  await fork.removed();
  expect([kept.read('z.local'), kept.read('lib/data.db')]).toEqual(['canary\n', 'rows\n']);
  expect(rig.inMain(`git gc -q --prune=now; git log -1 --format=%s ${kept.commits}`)).toBe('Step one');
});

it('names ignored files where there is nothing else', async () => {
  const fork = await rig.fork([sh('echo notes > notes.local')]);
  expect((await fork.card()).text).toMatch(/nothing to merge\s+Git ignores these.*notes\.local/s);
  await fork.discard();
});

it('keeps all of a discarded fork, where no contained agent looks', async () => {
  const fork = await rig.fork([
    sh(`${CHECK_OUT}; git -C lib commit -q --allow-empty -m Inner; ${NESTED}; echo draft > draft.txt
      git commit -q --allow-empty -m Branch; git checkout -q --detach HEAD~; git commit -q --allow-empty -m Detached`),
  ]);
  const { read, files, commits } = keptBy(await fork.choose('Discard', /Discarded/));
  await fork.removed();
  rig.inMain('git reflog expire --expire=now --all; git gc -q --prune=now');
  const subject = (revision, where = '.') => rig.inMain(`git -C ${where} log -1 --format=%s ${revision}`);
  expect([read('draft.txt'), subject('HEAD', `${files}/app`)]).toEqual(['draft\n', 'App']);
  expect([subject(commits), subject(`${commits}-branch`)]).toEqual(['Detached', 'Branch']);
  expect(subject('HEAD', `${files}/.. --git-dir=modules/lib --work-tree=files/lib`)).toBe('Inner');
  expect(rig.inMain('git branch; git worktree list | wc -l')).toMatch(/^\* main\s+1$/);

  const look = rig.agent.script([sh(`cat ${files}/draft.txt || echo hidden`)]);
  rig.person().say(look.prompt);
  const contained = rig.health('agent-runner').containment.state === 'on';
  expect((await look.event('ran')).text).toMatch(contained ? /^hidden$/m : /^draft$/m);
});
