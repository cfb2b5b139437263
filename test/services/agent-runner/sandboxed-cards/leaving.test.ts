import { chmodSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { leaving, sandboxedShop, tool } from './rig.ts';

const manifest = (scripts) => JSON.stringify({ scripts });

function shopWithHooks() {
  const files = {
    'package.json': manifest({ pretest: 'node scripts/lint.js', test: 'make check', deploy: './scripts/deploy.sh' }),
    Makefile: 'check:\n\t@python3 scripts/check.py\n',
    'scripts/lint.js': '',
    'scripts/check.py': '',
    'scripts/deploy.sh': '#!/bin/sh\n. scripts/shared.sh\n./scripts/deploy.sh again\n',
    'scripts/shared.sh': '',
    '.husky/pre-push': 'npm test\n',
    '.husky/_/pre-push': '',
    '.husky/_/pre-commit': '',
  };
  return sandboxedShop(files, ({ path, git }) => {
    for (const name of ['pre-push', 'pre-commit']) chmodSync(`${path}/.husky/_/${name}`, 0o755);
    git('config', 'core.hooksPath', '.husky/_');
  });
}

it('says what leaving means, and is never a read', () => {
  const { request } = sandboxedShop();
  for (const call of [leaving('ls'), leaving('git push'), tool('OtherShell', { command: 'ls' })]) {
    const { sandbox, risk, reason } = request(call);
    expect([sandbox, risk === 'read']).toEqual(['leaves', false]);
    expect(reason).toMatch(/^This runs outside the sandbox/);
    expect(reason).not.toMatch(/hooks|changed/);
  }
  expect(request(leaving('ls'), { askReason: 'A rule in settings.json says that this needs approval.' })).toMatchObject(
    {
      sandbox: 'leaves',
      risk: 'dangerous',
    },
  );
});

it('shows only the command, and rates it as it would without a sandbox', () => {
  const { request } = sandboxedShop();
  const { body, reason, risk, scopes } = request(leaving('git fetch'));
  expect([body.text, risk, scopes]).toEqual(['git fetch', 'ordinary', [expect.objectContaining({ mayLast: true })]]);
  expect(reason).not.toContain('\n');
});

it('says that a confined command still runs, and no grant covers it then', () => {
  const { reason, scopes } = sandboxedShop().request(leaving('git fetch'), { isCommandRunning: true });
  expect([reason, scopes]).toEqual([expect.stringContaining('still be running'), undefined]);
});

it('names what it would destroy', () => {
  const { risk, reason, scopes } = sandboxedShop().request(leaving('git clean -fdx data'));
  expect([risk, scopes]).toEqual(['dangerous', undefined]);
  expect(reason).toMatch('data/orders.csv');
});

it('names the hooks that git would run, and no others', () => {
  const { request, git, write, at } = shopWithHooks();
  const hooksOf = (command) => /Git hooks that run with it: (.*)\./.exec(request(leaving(command)).reason)?.[1];
  expect(hooksOf('cd src && git -c a.b=c push')).toBe('`.husky/pre-push`');
  expect(['git commit -m x', 'git fetch', 'git push --no-verify'].map(hooksOf)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);

  git('config', '--unset', 'core.hooksPath');
  write({ '.git/hooks/pre-commit': '', '.git/hooks/commit-msg': '' });
  chmodSync(at('.git/hooks/pre-commit'), 0o755);
  expect(hooksOf('git commit -m x && git push')).toBe('`.git/hooks/pre-commit`');
});

it.each([
  ['git push', 'scripts/lint.js'],
  ['git push', 'scripts/check.py'],
  ['npm test', 'Makefile'],
  ['cd src; timeout 60 pnpm run deploy', 'scripts/shared.sh'],
  ['bash scripts/deploy.sh', 'scripts/deploy.sh'],
])('of `%s` names %s once it is edited, and no grant covers it then', (command, file) => {
  const { request, write, at, startTurn } = shopWithHooks();
  expect(request(leaving(command)).reason).not.toMatch('changed');
  write({ [file]: '# edited\n' });
  utimesSync(at(file), 1, 1);
  startTurn();
  const { reason, scopes, risk } = request(leaving(command));
  expect(reason).toContain(`may have written: \`${file}\`.`);
  expect([scopes, risk === 'ordinary']).toEqual([undefined, false]);
});

it('names an edited package.json only if one of its scripts would run', () => {
  const { request, write } = shopWithHooks();
  write({ 'package.json': manifest({ postinstall: 'true' }) });
  expect(request(leaving('npm ci')).reason).toContain('`package.json`');
  expect(request(leaving('npm view left')).reason).not.toContain('`package.json`');
});

it('names the settings of a repository that the agent made', () => {
  const { request, git } = sandboxedShop();
  git('init', '-q', 'trial');
  expect(request(leaving('git -C trial fetch')).reason).toContain('`trial/.git/config`');
});

it('offers no lasting grant for a command that runs a hook', () => {
  const { request } = sandboxedShop({}, ({ path }) =>
    writeFileSync(`${path}/.git/hooks/reference-transaction`, 'npm test\n', { mode: 0o755 }),
  );
  const { scopes = [], reason } = request(leaving('git fetch'));
  expect(reason).toContain('reference-transaction');
  expect(scopes.filter(({ kind, mayLast }) => kind === 'command' || mayLast)).toEqual([]);
});
