// Ordinary work under real Claude Code in its sandbox, and what the sandbox leaves behind.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { put } from './rig.ts';
import { startSandboxed, startServer } from './sandboxed.ts';

const COMMIT = 'git add -A && git commit -qm Work && git show --format=%an --name-status && git status --short';
const inBackground = (command) => ({ tool: 'Bash', input: { command, run_in_background: true } });

const SERVER = `require('http').createServer((_, response) => response.end('served')).listen(8080)`;
const WHEEL = 'tiny-1.0-py3-none-any.whl';
const MAKE_PACKAGES = `mkdir -p package tiny-1.0.dist-info
  echo '{"name":"tiny","version":"1.0.0"}' > package/package.json; echo 'exports.n = 42' > package/index.js
  tar czf tiny.tgz package
  echo 'n = 42' > tiny.py; touch tiny-1.0.dist-info/RECORD
  printf 'Metadata-Version: 2.1\\nName: tiny\\nVersion: 1.0\\n' > tiny-1.0.dist-info/METADATA
  printf 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n' > tiny-1.0.dist-info/WHEEL
  python3 -m zipfile -c ${WHEEL} tiny.py tiny-1.0.dist-info`;

it('installs, builds, tests, serves and commits, with a card only for the new host', async () => {
  const served = {};
  const registry = await startServer(served);
  const { run, sh, lastRequest } = await startSandboxed({
    files: {
      'package.json': '{"name":"shop","scripts":{"test":"node --test"}}',
      'shop.test.js': `require('assert').equal(require('tiny').n, 42)`,
      'test_shop.py': 'import tiny, unittest\nclass Test(unittest.TestCase):\n  def test(self): assert tiny.n == 42\n',
      '.gitignore': 'node_modules\n.venv\n__pycache__\n',
      '.env.test': 'COLOUR=teal\n',
    },
    prepare(home, shop) {
      put(home.user, {
        '.config/git/ignore': '*.mine',
        '.claude/CLAUDE.md': 'Call me Captain.',
        '.claude/skills/zebra/SKILL.md': '---\ndescription: Counts stripes\n---\nCount them.',
        '.claude/settings.json': { model: 'claude-haiku-4-5' },
      });
      put(shop, { '.env': 'KEY=1', 'certs/dev.key': 'key', 'notes.mine': 'mine', '.env.example': 'KEY=' });
      execFileSync('sh', ['-ec', MAKE_PACKAGES], { cwd: home.base });
      for (const name of ['tiny.tgz', WHEEL]) served[`/${name}`] = readFileSync(join(home.base, name));
    },
  });
  // The sandbox sends loopback past its proxy, where a real registry's name goes through it.
  const viaProxy = 'export NO_PROXY= no_proxy=;';
  const { outputs, cards } = await run(
    [
      `${viaProxy} npm install --no-audit ${registry.url}/tiny.tgz && npm test`,
      `${viaProxy} python3 -m venv .venv && .venv/bin/pip install -q --no-index ${registry.url}/${WHEEL} && .venv/bin/python -m unittest`,
      `node -e "${SERVER}" & curl -s --retry 20 --retry-connrefused --retry-delay 1 localhost:8080; kill $!`,
      'echo kept > $TMPDIR/note; cat .env.test .env.example',
      'cat $TMPDIR/note; ls $npm_config_cache',
      COMMIT,
    ],
    { allowedHost: '127.0.0.1' },
  );
  expect(outputs).toEqual([
    expect.stringMatching(/pass 1/),
    expect.stringMatching(/Ran 1 test.*OK/s),
    expect.stringContaining('served'),
    'COLOUR=teal\nKEY=',
    expect.stringMatching(/kept.*_cacache/s),
    'Test\n\nA\t.env.example\nA\tpackage-lock.json\nM\tpackage.json',
  ]);
  expect(cards).toEqual([expect.stringContaining('127.0.0.1')]);
  expect(sh('git status --short')).toBe('?? .env\n?? certs/\n');
  expect(lastRequest().model).toContain('haiku');
  for (const text of ['run in a sandbox', 'Call me Captain.', 'Counts stripes'])
    expect(JSON.stringify(lastRequest())).toContain(text);
});

it('commits in a fork, which cannot touch the main checkout', async () => {
  const { run, sh, folder } = await startSandboxed();
  const tamper = `cat ${folder}/README.md; for file in HEAD config hooks/pre-push; do echo x >> ${folder}/.git/$file; done`;
  const before = sh('cat .git/HEAD .git/config; ls .git/hooks');
  const { outputs, cards } = await run([`echo hi > new.txt; ${COMMIT}`, `echo '${tamper}' | sh`], {
    prefix: '/fork @shop',
  });
  expect(outputs[0]).toBe('Test\n\nA\tnew.txt');
  expect(outputs[1]).not.toContain('# shop');
  expect(cards).toEqual([]);
  expect(sh('cat .git/HEAD .git/config; ls .git/hooks')).toBe(before);
});

it("resolves a fork's conflict with no card, when the refused merge asks it to", async () => {
  const { bridge, run, sh, lastRequest } = await startSandboxed({ files: { 'a.txt': 'a\n' } });
  const { owner } = bridge;
  await run(['echo theirs > a.txt; git commit -qam Theirs'], { prefix: '/fork @shop' });
  sh('echo ours > a.txt; echo b > b.txt; git add -A; git commit -qm Ours');
  owner.say('/merge');
  owner.tap(await owner.card('Merge this'), 'Merge');
  owner.tap(await owner.card('conflict'), 'Have the agent resolve it');
  await owner.card('Merge this');
  expect(JSON.stringify(lastRequest().messages)).toContain('merge the local branch');
  const { outputs, cards } = await run(['git merge main', 'echo both > a.txt; git add a.txt; git commit --no-edit']);
  expect([outputs[0], cards]).toEqual([expect.stringContaining('CONFLICT'), []]);
  owner.say('/merge');
  owner.tap(await owner.card('+both'), 'Merge');
  await owner.sees('Merged into');
  expect(sh('cat a.txt b.txt; git log --format=%s -2; git status --short')).toBe('both\nb\nTheirs\nOurs\n');
});

it('commits in one folder of a repository, and sees the rest unchanged', async () => {
  const { bridge, folder, run } = await startSandboxed({ files: { 'web [new]/a.txt': 'a', 'api/b.txt': 'b' } });
  const [shop] = bridge.workspaces;
  const other = { ...shop, slug: 'api', path: join(folder, 'api') };
  bridge.configure({ workspaces: [{ ...shop, path: join(folder, 'web [new]') }, other] });
  await bridge.restart();
  const { outputs } = await run([
    `echo more > a.txt; ${COMMIT}`,
    'cat ../api/b.txt; touch ../api/c .git/config .husky/x',
  ]);
  expect(outputs[0]).toBe('Test\n\nM\tweb [new]/a.txt');
  expect(outputs[1]).toMatch(/b(.*Read-only){3}/s);
});

it('works in a folder outside git, beside a background command', async () => {
  const { run } = await startSandboxed({ prepare: (_, shop) => rmSync(join(shop, '.git'), { recursive: true }) });
  const { outputs } = await run([inBackground('sleep 600'), 'echo one', 'echo two']);
  expect(outputs.slice(1)).toEqual(['one', 'two']);
});

it('shows no stand-in in /diff while a command runs in the background', async () => {
  const { bridge, run } = await startSandboxed();
  await run([inBackground('sleep 600'), 'echo work > work.txt']);
  bridge.owner.say('/diff');
  expect((await bridge.owner.sees('work.txt')).text).toMatch(/^1 file changed/);
});

it.each(['agent', 'runner', 'nothing'])('leaves no stand-in behind after a kill of %s', async (victim) => {
  const { bridge, folder, run, sh } = await startSandboxed();
  const listing = () => sh("find . -not -path './.git/objects/??*' -not -name work.txt 2>/dev/null | sort");
  const before = listing();
  const sleep = inBackground(victim === 'nothing' ? 'true' : 'echo $TMPDIR > work.txt; sleep 600');
  const { outputs } = await run([sleep, 'echo work >> work.txt', COMMIT]);
  expect(outputs[2]).toBe('Test\n\nA\twork.txt');
  if (victim === 'runner') await bridge.kill('agent-runner');
  if (victim === 'agent') {
    expect(readdirSync(folder)).toContain('.envrc');
    const agentPid = execFileSync('ps', ['-o', 'pid=', '--ppid', `${bridge.pid('agent-runner')}`], { encoding: 'utf8' })
      .match(/\d+/g)
      .find((pid) => readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes('claude-agent-acp'));
    process.kill(-agentPid, 'SIGKILL');
  }
  await bridge.until('the stand-ins to go', () => listing() === before, { explain: listing });
  const [temp] = readFileSync(join(folder, 'work.txt'), 'utf8').split('\n');
  if (victim !== 'nothing') await bridge.until('the temp folder to go', () => !existsSync(temp));
});
