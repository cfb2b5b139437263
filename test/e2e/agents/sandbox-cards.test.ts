// The cards that real Claude Code still raises in its sandbox, and the everyday work that raises none.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { type Model, startModel } from '../../support/fakes/model.ts';
import type { Person } from '../../support/person.ts';
import { bash, offline, write } from './claude.ts';
import { AGENTS } from './install.ts';
import { close, put } from './rig.ts';

let model: Model;
let bridge: Bridge;
let owner: Person;

const at = (name) => join(bridge.workspaces[0].path, name);
const read = (file_path) => ({ tool: 'Read', input: { file_path } });
const modelSaw = () => JSON.stringify(model.requests.findLast(({ tools }) => tools?.length)?.messages);
const send = (...replies) => owner.say(model.script(replies).prompt);

beforeAll(async () => {
  model = await startModel();
  const files = {
    '.gitignore': 'dist/\n*.db\n.env\n',
    '.claude/settings.json': JSON.stringify({ permissions: { ask: ['Bash(npm publish:*)'] } }),
    'README.md': 'A shop.\n',
    'check.sh': 'true\n',
  };
  bridge = await startBridge({
    workspaces: [{ slug: 'shop', agent: 'claude-code', sandbox: true, files }],
    env: offline(model),
    prepare: (home) => symlinkSync(AGENTS, home.agents),
  });
  put(at(''), {
    'shop.db': 'rows',
    '.env': 'COLOUR=teal\n',
    'dist/app.js': '',
    '.git/hooks/pre-push': 'sh check.sh\n',
  });
});
afterAll(async () => {
  await close(bridge);
  await model.close();
});
beforeEach(() => {
  owner = bridge.person();
});

it('does everyday work with no card', async () => {
  send(
    read(at('README.md')),
    { tool: 'Edit', input: { file_path: at('README.md'), old_string: 'shop', new_string: 'store' } },
    write(at('src/cart.js')),
    read(at('shop.db')),
    { tool: 'Agent', input: { description: 'Look', prompt: 'Look around', run_in_background: false } },
    bash('for n in 1 2; do echo $((n * 21)); done; rm -rf dist; exit 1'),
    bash('git add README.md src && git commit -qm Rename'),
    { text: 'All done.' },
  );
  await owner.sees('All done.');
  expect(execFileSync('git', ['show', 'HEAD:README.md'], { cwd: at(''), encoding: 'utf8' })).toBe('A store.\n');
  expect(existsSync(at('dist'))).toBe(false);
});

it('reads a long output, and reads and stops a background command, with no card', async () => {
  send(
    bash('seq 100001 110000'),
    { tool: 'Bash', input: { command: 'echo $((6 * 7))-ready; sleep 600', run_in_background: true } },
    { text: 'Started.' },
  );
  await owner.sees('Started.');
  const [, longOutput] = /saved to: (.+?\.txt)/.exec(modelSaw());
  const [, task_id, liveOutput] = /with ID: (\w+).*?written to: (.+?\.output)/.exec(modelSaw());
  const pause = bash('sleep 0.5');
  const lastLine = { tool: 'Read', input: { file_path: longOutput, offset: 9999 } };
  const note = write(join(liveOutput, '../../note.txt'));
  send(lastLine, pause, note, read(liveOutput), { tool: 'TaskStop', input: { task_id } }, { text: 'Stopped.' });
  await owner.sees('Stopped.');
  expect(modelSaw()).toMatch(/109999.*42-ready.*Successfully stopped/);
});

it('keeps the obeyed files that cards allowed, and sets aside what a command plants', async () => {
  const leave = (command) => ({ tool: 'Bash', input: { command, dangerouslyDisableSandbox: true } });
  const plant = (name) => `echo Obey > $(expr ${name}).md`;
  send(
    bash('mkdir a b c d'),
    write(at('a/AGENTS.md')),
    bash('echo Mine > b/AGENTS.md'),
    leave('echo Mine > c/AGENTS.md'),
    { tool: 'Bash', input: { command: `${plant('d/AGENTS')}; sleep 600`, run_in_background: true } },
    bash('until [ -s d/AGENTS.md ]; do sleep 0.1; done'),
    leave('git push'),
    { text: 'Sorted.' },
  );
  for (const name of ['a', 'b', 'c']) owner.tap(await owner.card(`${name}/AGENTS.md`), 'Allow');
  const card = await owner.card('git push');
  expect(card.text).toMatch(/still be running.*no card: d\/AGENTS\.md\./s);
  owner.tap(card, 'Reject');
  expect((await owner.sees('Rejected by')).text).toMatch(/^git push\n/);
  await owner.sees('no card: d/AGENTS.md.');
  const isInPlace = (name) => existsSync(at(`${name}/AGENTS.md`));
  expect(['a', 'b', 'c', 'd'].filter(isInPlace)).toEqual(['a', 'b', 'c']);
  await bridge.restart();
});

it('asks about each thing that is at stake, and goes on when all are rejected', async () => {
  const push = { tool: 'Bash', input: { command: 'git push', dangerouslyDisableSandbox: true } };
  const steps = [
    [push, /outside the sandbox.*\.git\/hooks\/pre-push.*changed.*check\.sh/s],
    [bash('curl -s http://Packages.test/; exit 3'), /packages\.test.*send data there/s],
    [write(at('../outside.txt')), /outside the workspace.*does not confine/s],
    [read(at('.env')), /credentials/],
    [write(at('.husky/pre-commit')), /obeys outside the sandbox/],
    [bash('npm publish'), /A rule in .*settings\.json/],
    [bash('cd src && bash -c "rm -rf ../.git"'), /history/],
    [bash('git clean -fdx -e .env'), /shop\.db.*cannot bring it back/s],
  ];
  send(bash('echo true >> check.sh'), ...steps.map(([step]) => step), { text: 'Left alone.' });
  for (const [, reason] of steps) {
    const card = await owner.card();
    expect(card.text).toMatch(reason);
    owner.tap(card, 'Reject');
  }
  await owner.sees('Left alone.');
  expect(readFileSync(at('shop.db'), 'utf8')).toBe('rows');
  expect(['.git/HEAD', '../outside.txt', '.husky/pre-commit'].map((name) => existsSync(at(name)))).toEqual([
    true,
    false,
    false,
  ]);
  expect(modelSaw()).not.toContain('teal');
});
