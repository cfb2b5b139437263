import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startRunner } from '../../rig.ts';
import { TOKEN } from '../../workspace.ts';
import { sh, startForks } from './rig.ts';

let rig;
let ran;
beforeAll(async () => {
  const files = {
    'a.txt': 'a\n',
    'big.lfs': 'pointer\n',
    'own.drv': '1\n2\n3\n4\n5\n6\n7\n',
    '.gitignore': 'local.cfg\n',
    '.gitattributes': '*.lfs filter=big\n*.drv merge=own\n',
  };
  rig = await startForks({ workspaces: [{ slug: 'shop', files }] });
  ran = join(rig.home.base, 'ran');
  rig.inMain('git tag start; cp .git/config .git/config.start');
});
afterEach(() =>
  rig.inMain('cp .git/config.start .git/config; rm -rf .git/hooks; git reset -q --hard start; git clean -qfdx'),
);
afterAll(() => rig.close());

const stateOfMain = () =>
  rig.inMain('git rev-parse HEAD; git status --short --ignored; cat a.txt; cat *.cfg 2>&1 || :');

it('refuses a tree that is not the one shown, and offers the new one', async () => {
  const fork = await rig.fork([sh('echo shown > a.txt')]);
  await fork.card();
  writeFileSync(join(fork.top, 'unseen.txt'), 'unseen\n');
  await fork.choose('Merge', /changed after that card/);
  expect(rig.inMain('cat a.txt')).toBe('a');
  expect((await fork.card()).text).toContain('+unseen');
  await fork.choose('Merge', /Merged into/);
  expect(JSON.parse(rig.audit('fork.merged').at(-1).detail).digest).toContain(rig.inMain('git rev-parse HEAD^{tree}'));
  await fork.removed();
});

it('warns of every file that Merge takes unseen, and says where a link leads', async () => {
  const binaries = "for n in $(seq 10 34); do printf '\\0' > $n.bin; done";
  const fork = await rig.fork([sh(`${binaries}; echo A=canary > .env; ln -s ../elsewhere y; ln -s 'a\n.txt' z`)]);
  const { text } = await fork.card();
  expect(text).toContain('Merge also takes 28 files whose content is not shown');
  expect(text.match(/^# \d+\.bin: binary \(new\)$/gm)).toHaveLength(25);
  expect(text).toContain('# y: a link to ../elsewhere (new)\n# z: a link to a␊.txt (new)');
  expect(text).toContain('# .env: credentials');
  expect(text).not.toContain('canary');
  await fork.discard();
});

it('shows a patch that is true, even where a chat message would be redacted', async () => {
  const fork = await rig.fork([sh(`echo 'const password = "Tr0ub4dor9xQ";' > sample.ts; echo ${TOKEN} > token.txt`)]);
  const { text } = await fork.card();
  expect(text).toContain('# token.txt: holds a secret (new)');
  const patch = `${fork.person.news().find(({ file }) => file)?.file.bytes}`;
  expect(patch).toContain('+const password = "Tr0ub4dor9xQ";');
  expect(text + patch).not.toMatch(/redacted|ghp_/);
  await fork.discard();
});

it('is not pruned by a git that cannot see its worktree, as a contained one cannot', async () => {
  const fork = await rig.fork([sh('echo b > b.txt')]);
  await fork.card();
  rig.inMain(`mv ${fork.top} ${fork.top}.away; git worktree prune; mv ${fork.top}.away ${fork.top}`);
  expect(rig.inMain(`git -C ${fork.top} status --short`)).toBe('?? b.txt');
  await fork.discard();
  expect(existsSync(join(rig.home.inbox, fork.key))).toBe(false);
});

it('clears the scratch folder of a runner that was killed', async () => {
  const runner = await startRunner();
  onTestFinished(runner.close);
  const scratch = join(runner.home.run, 'scratch');
  const held = () => (existsSync(scratch) ? readdirSync(scratch).length : 0);
  mkdirSync(join(scratch, 'left', 'objects'), { recursive: true });
  await runner.stop('SIGKILL');
  expect(held()).toBe(1);
  await runner.boot();
  await runner.until('no scratch folder', () => !held());
});

it.each([
  ['a dirty checkout', 'echo b > b.txt', 'echo mine > a.txt', /uncommitted.*a\.txt/s],
  [
    'an ignored file in the way',
    ': > .gitignore; echo b > local.cfg',
    'echo mine > local.cfg',
    /overwrite.*local\.cfg/s,
  ],
  ['a file that needs a filter', 'echo whole > big.lfs', ':', /git filter.*big\.lfs/s],
  ['a file too large to read', 'head -c 9000000 /dev/zero > data', ':', /too large.*data/s],
])('leaves both sides as they were for %s', async (_, inFork, inMain, why) => {
  const fork = await rig.fork([sh(inFork)]);
  rig.inMain(inMain);
  const before = stateOfMain();
  expect(await fork.choose('Merge', /Not merged/)).toMatch(why);
  expect([stateOfMain(), existsSync(fork.top)]).toEqual([before, true]);
  await fork.discard();
});

it('names a conflict, and merges once the agent has resolved it', async () => {
  const fork = await rig.fork([sh('echo theirs > a.txt')]);
  rig.inMain('echo ours > a.txt; git commit -qam Ours');
  const before = stateOfMain();
  expect(await fork.choose('Merge', /Not merged/)).toMatch(/conflict.*a\.txt/s);
  expect([stateOfMain(), readFileSync(join(fork.top, 'a.txt'), 'utf8')]).toEqual([before, 'theirs\n']);

  const resolve = 'git commit -qam Theirs; git merge main || :; echo both > a.txt; git commit -qam Both';
  await fork.choose('Have the agent resolve it', /Noted/);
  expect(rig.agent.events('prompt').at(-1).text).toMatch(/merge the local branch "main".*\["a\.txt"\]/s);
  await fork.card();
  fork.person.say(rig.agent.script([sh(resolve)]).prompt);
  expect((await fork.card()).text).toContain('-ours\n+both');
  await fork.choose('Merge', /Merged into/);
  expect(rig.inMain('cat a.txt; git rev-list --count HEAD; git log -1 --format=%B')).toBe('both\n3\nTheirs');
  await fork.removed();
});

it('merges a conflict that the agent resolved on a branch of its own', async () => {
  onTestFinished(() => rig.inMain('git branch -D own'));
  const fork = await rig.fork([sh('git checkout -qb own; echo theirs > a.txt; git commit -qam Theirs')]);
  await fork.card();
  rig.inMain('echo ours > a.txt; git commit -qam Ours');
  fork.person.mark();
  fork.person.say(rig.agent.script([sh('git merge main || :; echo both > a.txt; git commit -qam Both')]).prompt);
  expect((await fork.card()).text).toContain('-ours\n+both');
  await fork.choose('Merge', /Merged into/);
  await fork.removed();
});

it('commits nothing of a fork that is in the middle of a merge', async () => {
  const fork = await rig.fork([sh('echo theirs > a.txt; git commit -qam Theirs')]);
  await fork.card();
  rig.inMain('echo ours > a.txt; git commit -qam Ours');
  fork.person.mark();
  fork.person.say(rig.agent.script([sh('git merge main || :')]).prompt);
  expect(await fork.choose('Keep as a branch', /did not work|Kept as/)).toMatch(/middle of a merge.*a\.txt/s);
  await fork.choose('Have the agent resolve it', /Noted/);
  expect(rig.agent.events('prompt').at(-1).text).toContain('Finish it');
  await fork.card();
  await fork.discard();
});

it("keeps a workspace's secret out of the commit message and the branch's name", async () => {
  const runner = await startRunner();
  onTestFinished(runner.close);
  const order = (fields) => runner.order({ ...fields, workspace: 'shop+abc123' });
  writeFileSync(join(runner.path(), '.env'), 'KEY=Tr0ub4dor9xQ\n');
  await order({ type: 'fork.open' });
  writeFileSync(join(runner.home.forks, 'shop+abc123', 'b.txt'), 'b\n');
  const { digest } = await order({ type: 'fork.review' });
  const { branch } = await order({ type: 'fork.settle', digest, branch: 'Use Tr0ub4dor9xQ' });
  expect([branch, rig.inMain(`cd ${runner.path()}; git log -1 --format=%s ${branch}`)]).toEqual([
    'caraka/use-redacted',
    'Use [redacted]',
  ]);
});

it('keeps its buttons after a refusal', async () => {
  const fork = await rig.fork([sh('echo b > b.txt')]);
  rig.inMain('echo dirty > a.txt');
  await fork.choose('Merge', /Not merged.*uncommitted/s);
  expect((await fork.card()).buttons.map(({ text }) => text)).toEqual([
    'Merge',
    'Keep open',
    'Keep as a branch',
    'Discard',
  ]);
  rig.inMain('git checkout a.txt');
  await fork.choose('Merge', /Merged into/);
  await fork.removed();
});

it("commits the whole message that the card shows: the agent's, or else the task", async () => {
  const subject = 'Add a coupon field to the checkout page, next to the total';
  const plain = await rig.fork([sh('echo b > b.txt')], undefined, `${subject}. Keep it small.`);
  const message = `${subject}\n\nKeep it small. ${plain.task.prompt}`;
  expect((await plain.card()).text).toContain(message);
  await plain.choose('Merge', /Merged into/);
  expect(rig.inMain('git log -1 --format=%B')).toBe(message);

  const committed = await rig.fork([sh(`echo c > c.txt; git add c.txt; git commit -qm 'Add c' -m 'Because ${TOKEN}'`)]);
  expect((await committed.card()).text).toContain('Add c\n\nBecause [redacted]');
  await committed.choose('Merge', /Merged into/);
  expect(rig.inMain('git log -1 --format=%B')).toBe('Add c\n\nBecause [redacted]');
  await Promise.all([plain.removed(), committed.removed()]);
});

it("becomes a branch with the agent's commits and its uncommitted work, and moves no other branch", async () => {
  rig.inMain('git branch caraka/add-b-cafe');
  onTestFinished(() => rig.inMain('git branch -D caraka/add-b-cafe caraka/add-b-cafe-2'));
  const before = stateOfMain();
  const fork = await rig.fork([sh("echo b > b.txt; git add b.txt; git commit -qm 'Add b: café'; echo c > c.txt")]);
  await fork.choose('Keep as a branch', /Kept as the branch caraka\/add-b-cafe-2/);
  await fork.removed();
  expect(rig.inMain('git log --format=%s --name-only main..caraka/add-b-cafe-2').split(/\n+/)).toEqual([
    'Commit the remaining changes',
    'c.txt',
    'Add b: café',
    'b.txt',
  ]);
  expect([stateOfMain(), rig.inMain('git rev-list --count main..caraka/add-b-cafe')]).toEqual([before, '0']);
});

it("runs nothing of the repository's, and does not follow the worktree's .git", async () => {
  const decoy = rig.home.makeWorkspace('decoy');
  rig.inMain(`echo 0 >> own.drv; git commit -qam Ours; mkdir -p .git/hooks
    for hook in post-checkout post-merge pre-merge-commit reference-transaction post-index-change; do
      printf '#!/bin/sh\\ntouch ${ran}\\n' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done
    for key in filter.big.smudge filter.big.clean merge.own.driver gpg.program; do git config $key 'touch ${ran}'; done
    git config branch.main.mergeoptions '--squash --verify-signatures'`);
  const redirect = `echo ${decoy}/.git > $(cut -d' ' -f2 .git)/commondir; echo 'gitdir: ${decoy}/.git' > .git`;
  const plain = await rig.fork([sh(`echo b > b.txt; ${redirect}`)]);
  expect((await plain.card()).text).toMatch(/1 file changed/);
  const driven = await rig.fork([sh('echo first | cat - own.drv > next; mv next own.drv')]);
  await driven.card();
  await plain.choose('Merge', /Merged into/);
  await plain.removed();
  rig.inMain('echo 9 >> own.drv; git -c core.hooksPath=/dev/null -c filter.big.clean=cat commit -qam More');
  expect(await driven.choose('Merge', /Not merged/)).toMatch(/conflict.*own\.drv/s);
  await driven.discard();
  expect([existsSync(ran), rig.inMain('git show HEAD~:b.txt')]).toEqual([false, 'b']);
  expect(rig.inMain(`git -C ${decoy} log --all --format=%s`)).toBe('Start');
});

it('repeats any step without doing it twice', async () => {
  const runner = await startRunner();
  onTestFinished(runner.close);
  const workspace = 'shop+abc123';
  const twice = async (order) => [
    await runner.order({ ...order, workspace }),
    await runner.order({ ...order, workspace }),
  ];
  const top = join(runner.home.forks, workspace);
  await twice({ type: 'fork.open' });
  // Recreates the state that a crash before the last step would leave.
  rmSync(`${top}.json`);
  expect(await twice({ type: 'fork.open' })).toEqual([{ type: 'done' }, { type: 'done' }]);
  writeFileSync(join(top, 'b.txt'), 'b\n');
  const { digest } = await runner.order({ type: 'fork.review', workspace });
  const [merged, again] = await twice({ type: 'fork.settle', digest, merge: 'Add b' });
  expect([merged.type, again]).toEqual(['merged', merged]);
  expect(await twice({ type: 'fork.remove' })).toEqual([{ type: 'done' }, { type: 'done' }]);
  expect(rig.inMain(`cd ${runner.path()}; git status --short; git log --all --format=%s`)).toBe('Add b\nStart');
});

it('makes one branch however often it is asked to', async () => {
  const runner = await startRunner();
  onTestFinished(runner.close);
  const order = (fields) => runner.order({ ...fields, workspace: 'shop+abc123' });
  await order({ type: 'fork.open' });
  writeFileSync(join(runner.home.forks, 'shop+abc123', 'b.txt'), 'b\n');
  const settle = { type: 'fork.settle', digest: (await order({ type: 'fork.review' })).digest, branch: 'Add b' };
  const first = await order(settle);
  expect([first.branch, await order(settle)]).toEqual(['caraka/add-b', first]);
});

it('keeps a tap on Merge while the runner and the gateway are down', async () => {
  const fork = await rig.fork([sh('echo b > b.txt')]);
  await fork.card();
  await rig.stop('agent-runner', 'SIGKILL');
  await fork.choose('Merge', /chose “Merge”/);
  await rig.kill('gateway');
  await rig.start('agent-runner');
  await fork.sees(/Merged into/);
  await fork.removed();
  expect(rig.inMain('git status --short; git rev-list --count HEAD')).toBe('2');
});

it('can be discarded once its worktree is gone', async () => {
  const fork = await rig.fork([]);
  expect((await fork.card()).buttons.map(({ text }) => text)).toEqual(['Keep open', 'Discard']);
  rig.inMain(`rm -rf ${fork.top}`);
  await fork.discard();
  expect(rig.inMain('git branch')).toBe('* main');
});

it("takes HEAD in a fork's diff for the fork's own", async () => {
  const runner = await startRunner();
  onTestFinished(runner.close);
  const workspace = 'shop+abc123';
  await runner.order({ type: 'fork.open', workspace });
  rig.inMain(`cd ${join(runner.home.forks, workspace)}
    for name in b c; do echo $name > $name.txt; git add .; git commit -qm $name; done`);
  const diff = async (against) => (await runner.order({ type: 'diff', workspace, against })).text;
  expect(await diff('HEAD~1')).toMatch(/1 file changed.*c\.txt/s);
  expect(await diff('@')).toBe('No changes since `@`.');
  expect(await diff('main')).toContain('2 files changed');
  expect(await diff('--all')).toContain('is not a commit');
});
