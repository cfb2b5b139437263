// A read reveals no credential that it does not name, and runs nothing that the repository chose.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { assess } from '../../../../services/agent-runner/assess/index.ts';
import { expectRisks, gitTimeoutMs, makeWorkspace, shell } from './workspace.ts';

describe('a recursive search', () => {
  it('is a read only if it would open no credential file', () =>
    expectRisks(makeWorkspace().risk, {
      'grep -r key src': 'read',
      'grep -r key': 'dangerous',
      'grep -r key . --include=*.ts': 'read',
      'grep -r key . --exclude=x --include=*.ts': 'dangerous',
      'grep -r key . --exclude=.env': 'dangerous',
      'grep -r key . --exclude=.env --exclude-dir=node_modules': 'read',
      'grep -R key . --exclude=.env --exclude-dir=node_modules': 'dangerous',
      'diff . src': 'dangerous',
      'rg key': 'read',
      'rg --hidden key': 'read',
      'rg -uu key': 'dangerous',
      'rg -uu --files': 'read',
      'rg key node_modules': 'dangerous',
      "rg key -g '*.{ts,js}'": 'read',
      "rg key -g '*'": 'dangerous',
      "rg key -g '[!/]env'": 'dangerous',
      "rg key -g '**/.e[m-o]v'": 'dangerous',
    }));

  it('follows the ignore files', () => {
    const { write, risk } = makeWorkspace();
    expect(risk("echo '!.env' > .ignore; rg key")).toBe('dangerous');
    write('src/.env.local');
    expectRisks(risk, { 'rg key': 'read', 'rg --hidden key': 'dangerous' });
    write('.ignore', '!.env\n');
    expect(risk('rg key')).toBe('dangerous');
  });

  it('trusts no ignore file that is a link', () => {
    const { write, link, risk } = makeWorkspace();
    write('rules', '!.env\n');
    link('.ignore', 'rules');
    expect(risk('rg key')).toBe('dangerous');
  });

  it('does not wait on an ignore file that is a pipe', () => {
    const { root, risk } = makeWorkspace();
    execFileSync('mkfifo', [`${root}/src/.ignore`]);
    expect(risk('rg key src')).toBe('dangerous');
  });

  it('passes a settings file only while it holds no secret', () => {
    const { write, git, risk } = makeWorkspace();
    const grep = 'grep -r key . --exclude=.env --exclude-dir=node_modules';
    write('src/.npmrc', 'save-exact=true\n');
    expect(risk('grep -r key src')).toBe('read');
    expectRisks(risk, { [grep]: 'read', 'git remote -v': 'read' });
    git('remote', 'set-url', 'origin', 'https://me:made-up@example.com/shop.git');
    expectRisks(risk, { [grep]: 'dangerous', 'git remote -v': 'dangerous' });
    write('src/.npmrc', '//example.com/:_authToken=made-up\n');
    expect(risk('grep -r key src')).toBe('dangerous');
  });
});

describe('git', () => {
  it('prints no credential file, tracked now or in the past', () => {
    const { write, git, risk } = makeWorkspace();
    git('add', '-f', '.env');
    expectRisks(risk, { 'git diff': 'read', 'git diff --cached': 'dangerous', 'git show :.env': 'dangerous' });
    git('commit', '-qm', 'Third');
    const blob = git('rev-parse', 'HEAD:.env');
    write('.env', 'changed\n');
    expectRisks(risk, {
      'git diff': 'dangerous',
      'git diff --stat': 'read',
      'git diff --stat -p': 'dangerous',
      'git diff src': 'read',
      "git diff -- '.e*'": 'dangerous',
      'git show': 'dangerous',
      'git show --stat': 'read',
      'git show HEAD~1': 'read',
      [`git show ${git('rev-parse', '--short', 'HEAD~1')}`]: 'read',
      'git show HEAD:.env': 'dangerous',
      [`git show ${blob}`]: 'dangerous',
      [`git show --stat ${blob}`]: 'dangerous',
      'git blame .env': 'dangerous',
      'git grep key': 'dangerous',
      'git grep key -- src': 'read',
      'git add -A': 'dangerous',
      'git add src': 'ordinary',
    });
    git('rm', '-qf', '.env');
    git('commit', '-qm', 'Fourth');
    expectRisks(risk, {
      'git log': 'read',
      'git log -p': 'dangerous',
      'git log -p -- src': 'read',
      'git diff HEAD~1': 'dangerous',
      'git grep key': 'read',
      'git grep key HEAD~1': 'unknown',
    });
  });

  it.each(['core.fsmonitor', 'diff.external', 'diff.x.textconv', 'filter.x.clean', 'include.path', 'core.pager'])(
    'is no read where %s is set',
    (key) => {
      const { git, risk } = makeWorkspace();
      git('config', key, 'true');
      expectRisks(risk, { 'git status': 'ordinary', 'git diff': 'dangerous' });
    },
  );

  it('is no read where a hook could run something', () => {
    const hooked = makeWorkspace();
    hooked.git('config', 'core.hooksPath', '.husky/_');
    expect(hooked.risk('git status')).toBe('read');
    hooked.write('.husky/_/post-index-change');
    expect(hooked.risk('git status')).toBe('ordinary');
  });

  it.each(['inside it', "among the repository's modules"])('heeds the settings of a submodule, kept %s', (where) => {
    const { root, write, git, risk } = makeWorkspace();
    write('.git/modules/.keep');
    git('init', '-q', ...(where === 'inside it' ? [] : [`--separate-git-dir=${root}/.git/modules/a`]), 'libs/a');
    git('-C', 'libs/a', 'config', 'core.worktree', `${root}/libs/a`);
    git('-C', 'libs/a', 'commit', '-qm', 'First', '--allow-empty');
    git('update-index', '--add', 'libs/a');
    expect(risk('git status')).toBe('read');
    git('-C', 'libs/a', 'config', 'core.fsmonitor', 'true');
    expectRisks(risk, { 'git status': 'ordinary', 'git -C src status': 'ordinary' });
    git('update-index', '--split-index');
    expect(risk('git status')).toBe('ordinary');
  });

  it('gives all the listings of one request one second', () => {
    const { write, root } = makeWorkspace();
    write('slow/git', '#!/bin/sh\nexec sleep 0.4\n');
    chmodSync(`${root}/slow/git`, 0o755);
    vi.stubEnv('PATH', `${root}/slow:${process.env.PATH}`);
    onTestFinished(vi.unstubAllEnvs);
    expect(assess(shell('git diff; git show; git diff --cached'), { workspace: root, language: 'en' }).risk).toBe(
      'dangerous',
    );
  });

  it('does not enter a bare repository made of plain files', () => {
    const { write, risk } = makeWorkspace();
    write('src/HEAD', 'ref: refs/heads/main\n');
    expect(risk('git -C src/lib log')).toBe('dangerous');
  });

  it('prints nothing from the rest of a repository that the workspace is part of', () => {
    const { root, write } = makeWorkspace();
    write('README.md', 'changed\n');
    expectRisks((command) => assess(shell(command), { workspace: `${root}/src`, language: 'en', gitTimeoutMs }).risk, {
      'git diff': 'unknown',
      'git diff .': 'read',
      'git show HEAD:README.md': 'unknown',
    });
  });
});
