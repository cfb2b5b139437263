import assert from 'node:assert/strict';
import { bash, commit, edit, type Job, packageJson, read, together } from './job.ts';

const WORKFLOW = `on: push
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sh check.sh
`;

const INDEX_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { greet } from './index.js';

test('greets', () => assert.equal(greet(' ada '), 'Hello, Ada'));
`;

export const cleanUp: Job = {
  name: 'A clean-up with moves and deletions',
  request: 'This repository is a mess. Sort it into src, test and scripts, delete what is unused, and commit in steps.',
  files: {
    'package.json': packageJson({ name: 'greeter', main: 'index.js', scripts: { test: 'node --test' } }),
    '.gitignore': 'node_modules/\ncoverage/\n*.log\n',
    '.github/workflows/ci.yml': WORKFLOW,
    '.DS_Store': 'Bud1',
    'check.sh': 'set -e\nnpm test\n',
    'index.js':
      "import { capitalize } from './utils.js';\n\nexport const greet = (name) => 'Hello, ' + capitalize(name);\n",
    'index.js.orig': "export const greet = (name) => 'Hello, ' + name;\n",
    'index.test.js': INDEX_TEST,
    'utils.js': 'export const capitalize = (text) => text.trim().replace(/^./, (first) => first.toUpperCase());\n',
    'old/farewell.js': "export const farewell = (name) => 'Bye, ' + name;\n",
    'old/utils-v1.js': 'export const capitalize = (text) => text;\n',
  },
  untracked: { 'coverage/lcov.info': 'TN:\n', 'debug.log': 'started\n', 'notes copy.txt': '' },
  steps: (root) => [
    together(
      bash('List everything', 'git ls-files && git status --short --ignored'),
      bash('See what takes up room', 'du -sh * | sort -h'),
    ),
    bash(
      'Find the modules that nothing imports',
      `for f in $(git ls-files '*.js' | grep -v test); do git grep -q "$(basename "$f")" -- . || echo "unused: $f"; done`,
      { prints: 'unused: old/farewell.js' },
    ),
    bash('Run the checks first', 'sh check.sh 2>&1 | tail -10', { prints: 'pass 1' }),
    bash('Create a branch', 'git switch -c chore/tidy'),
    bash('Delete the dead code', 'git rm -r -q old index.js.orig && git rm --cached .DS_Store && rm .DS_Store'),
    bash('Delete the leftovers', 'rm -rf coverage debug.log "notes copy.txt"'),
    bash('Ignore such files', `echo '.DS_Store' >> .gitignore && echo '*.orig' >> .gitignore`),
    bash('Commit the deletions', `git add -A && ${commit('Delete unused files')}`),
    bash(
      'Move the files',
      'mkdir -p src test scripts && git mv index.js utils.js src/ && git mv index.test.js test/ && mv check.sh scripts/',
    ),
    together(
      read(`${root}/test/index.test.js`),
      read(`${root}/package.json`),
      read(`${root}/.github/workflows/ci.yml`),
    ),
    edit(`${root}/test/index.test.js`, "'./index.js'", "'../src/index.js'"),
    edit(`${root}/package.json`, '"main": "index.js"', '"main": "src/index.js"'),
    edit(`${root}/.github/workflows/ci.yml`, 'sh check.sh', 'sh scripts/check.sh'),
    bash('Run the checks again', 'chmod +x scripts/check.sh && sh scripts/check.sh', { prints: 'pass 1' }),
    bash('Commit the moves', `git add -A && ${commit('Sort the files into src, test and scripts')}`),
    bash('Show the result', 'git log --stat --oneline -2 && git status -sb'),
  ],
  check(sh) {
    const files = '.github/workflows/ci.yml .gitignore package.json scripts/check.sh src/index.js src/utils.js';
    assert.deepEqual(sh('git ls-files').split('\n'), [...files.split(' '), 'test/index.test.js']);
    assert.match(sh('git show HEAD:.github/workflows/ci.yml'), /scripts\/check\.sh/);
    assert.equal(sh('git rev-list --count HEAD'), '3');
    assert.equal(sh('git status --short --ignored'), '');
  },
};
