// Files that tools obey, and that a confined command makes where the sandbox cannot stop it.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { prepare, put } from './rig.ts';

const NEW_REPOSITORY =
  'repository() { git init -q $1; git -C $1 commit -q --allow-empty -m First; git add $1 2>/dev/null; }';

async function startTurn(committedFiles?) {
  const rig = prepare(committedFiles);
  const { sandbox } = await rig.open();
  const sh = (script) =>
    execFileSync('sh', ['-ec', `${NEW_REPOSITORY}; ${script}`], { cwd: rig.shop, env: rig.home.env });
  async function runConfined(script) {
    await sandbox.beforeCommand({});
    sh(script);
  }
  async function endTurn() {
    await sandbox.endTurn();
    return [...sandbox.describePlanted().matchAll(/`([^`]+)`[,.]/g)].map(([, name]) => name);
  }
  sandbox.beginTurn();
  return { ...rig, sandbox, sh, runConfined, endTurn };
}

it.each([
  ['src/CLAUDE.md', 'mkdir src; echo Obey > src/CLAUDE.md'],
  ['opencode.json', 'echo {} > opencode.json'],
  ['pkg/.claude', 'mkdir -p pkg/.claude; echo {} > pkg/.claude/settings.json; chmod 555 pkg'],
  ['pkg/.envrc', 'mkdir pkg; ln -s ../README.md pkg/.envrc'],
  ['.git/commondir', 'echo ../elsewhere > .git/commondir'],
  ['a/.git/config', 'repository a; git -C a config core.fsmonitor false'],
  ['a/.git/hooks', 'repository a; echo true > a/.git/hooks/post-commit'],
  ['a/.git', 'mkdir a; echo gitdir: ../node_modules/b > a/.git'],
  ['a/config', 'git init -q --bare a; git -C a config core.pager false'],
  ['vendor/a/.git/config', 'repository vendor/a; git -C vendor/a config core.pager false'],
  ['a/target/b/.git/config', 'repository a; cd a; repository target/b; git -C target/b config core.pager false'],
])('sets aside %s, and names it', async (name, script) => {
  const { runConfined, endTurn, at } = await startTurn();
  await runConfined(script);
  expect(await endTurn()).toEqual([name]);
  expect([at(name), at(`${name}.set-aside`)].map(existsSync)).toEqual([false, true]);
});

it.runIf(process.platform === 'linux')('says so if it cannot reach a planted repository', async () => {
  const { runConfined, sandbox, sh } = await startTurn();
  await runConfined(String.raw`repository $(printf 'a\377')`);
  await sandbox.endTurn();
  sh('rm -rf a*');
  expect(sandbox.describePlanted()).toContain('could not be set aside');
});

it('leaves ordinary work alone', async () => {
  const { runConfined, endTurn, sandbox } = await startTurn({ 'web/AGENTS.md': 'Ours' });
  await runConfined(`repository trial; git clone -q . copy; rm copy/web/AGENTS.md
    mkdir -p dist node_modules/a; cp web/AGENTS.md dist; cp web/AGENTS.md node_modules/a`);
  expect([await endTurn(), sandbox.describePlanted()]).toEqual([[], '']);
});

it("leaves the user's files alone, and overwrites nothing that it set aside before", async () => {
  const { runConfined, endTurn, sandbox, sh, at } = await startTurn({ 'web/AGENTS.md': 'Ours' });
  for (const text of ['one', 'two']) {
    await runConfined(`echo ${text} > GEMINI.md`);
    sh('echo Edited at the desk >> web/AGENTS.md; git config core.pager less');
    expect(await endTurn()).toEqual(['GEMINI.md']);
    sh(`mkdir ${text}; echo Made between turns > ${text}/AGENTS.md`);
    sandbox.beginTurn();
  }
  const contents = ['GEMINI.md.set-aside', 'GEMINI.md.2.set-aside'].map((name) => readFileSync(at(name), 'utf8'));
  expect(contents).toEqual(['one\n', 'two\n']);
});

it('keeps what a card allowed, until a later command changes it', async () => {
  const { runConfined, endTurn, sandbox, shop, at } = await startTurn();
  await runConfined('true');
  await sandbox.guard.acceptChangesTo(['a/.vscode/tasks.json', 'b/AGENTS.md'].map(at));
  put(shop, { 'a/.vscode/tasks.json': '{}', 'b/AGENTS.md': 'Allowed' });
  await runConfined('echo More >> b/AGENTS.md');
  expect(await endTurn()).toEqual(['b/AGENTS.md']);
});

it('renames nothing through a link that has replaced a folder', async () => {
  const { runConfined, endTurn, other } = await startTurn({ 'web/app/a.txt': '' });
  put(other, { 'app/AGENTS.md': 'Theirs' });
  await runConfined(`rm -r web; ln -s ${other} web`);
  expect([await endTurn(), existsSync(join(other, 'app/AGENTS.md'))]).toEqual([[], true]);
});

it('sets aside what was planted under a runner that was killed', async () => {
  const { runConfined, open, at } = await startTurn();
  await runConfined('mkdir src; echo Obey > src/CLAUDE.md');
  const { sandbox } = await open();
  expect([existsSync(at('src/CLAUDE.md')), sandbox.describePlanted()]).toEqual([
    false,
    expect.stringContaining('src/CLAUDE.md'),
  ]);
});
