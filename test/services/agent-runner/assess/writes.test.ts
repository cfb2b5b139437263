// An ordinary write empties no file, and changes nothing that an agent or a CI service obeys.
import { describe, expect, it } from 'vitest';
import { loadPresets } from '../../../../shared/presets/presets.ts';
import { expectRisks, makeWorkspace } from './workspace.ts';

const { root, write, git, judge, risk } = makeWorkspace();
const writing = (file_path, content = 'x') => ({ name: 'Write', rawInput: { file_path, content } });
const discards = { risk: 'dangerous', reason: expect.stringContaining('discard') };

describe('an edit in place', () => {
  it.each([
    'd',
    "'1,$d'",
    '1d',
    '2,9999d',
    "'/./d'",
    "'/^/d'",
    "'/cart/!d'",
    "'/cart/,$d'",
    "-E '/cart|/d'",
    "-E '/(cart)?/d'",
    'q',
    '-n s/a/b/',
    '--quiet 5p',
    "'s/.*//'",
    "'s/^.*$/x/'",
    "'s/[^#]//g'",
    "'s/\\S//g'",
    "'/.*/s///'",
    "'s/a/b/;d'",
    '-e s/a/b/ -e d',
  ])('that can empty the file is dangerous: sed -i %s', (script) =>
    expect(judge(`sed -i ${script} README.md`)).toEqual(discards),
  );

  it.each([
    's/old/new/g',
    "'s|a;d|b|'",
    "'s/^version = .*/version = 2/'",
    "'s/[[:space:]]*$//'",
    "'s/^/# /'",
    "'12s/.*/x/'",
    "'/console\\.log/d'",
    '12d',
  ])('of chosen lines or words is ordinary: sed -i %s', (script) =>
    expect(risk(`sed -i ${script} README.md`)).toBe('ordinary'),
  );

  it.each([
    'cat > README.md <<END\n$(cat README.md)\nEND',
    'cat > README.md <<END < /dev/null\ntext\nEND',
    'cat > README.md > other.md <<END\ntext\nEND',
    writing('README.md', ''),
    { kind: 'edit', content: [{ type: 'diff', path: `${root}/README.md`, oldText: 'text\n', newText: '' }] },
  ])('by another route is dangerous if it can empty the file: %j', (call) => expect(judge(call)).toEqual(discards));

  it('may make an empty file, or take a part out of one', () => {
    expect(risk(writing('src/__init__.py', ''))).toBe('ordinary');
    const content = [{ type: 'diff', path: `${root}/README.md`, oldText: 'ex', newText: '' }];
    expect(risk({ kind: 'edit', content })).toBe('ordinary');
  });
});

it('takes no tracked file for output, whatever its name', () => {
  for (const path of ['build/release.sh', 'target/a.txt', 'test/expected.out', 'README.md.bak']) write(path);
  const commands = [
    'echo > build/release.sh',
    'ls | tee build/release.sh',
    'cp README.md build/release.sh',
    'ls > test/expected.out',
    'sed -i.bak s/a/b/ README.md',
    'tsc --outDir build',
    'go build -o build/release.sh',
    './gradlew clean',
    'mvn clean',
  ];
  const all = (verdict) => Object.fromEntries(commands.map((command) => [command, verdict]));
  expectRisks(risk, all('ordinary'));
  git('add', 'build', 'target', 'test', 'README.md.bak');
  expectRisks(risk, all('dangerous'));
});

it.each([
  'Jenkinsfile',
  'ci/Jenkinsfile.release',
  '.travis.yml',
  'azure-pipelines.yml',
  'bitbucket-pipelines.yml',
  '.buildkite/pipeline.yml',
  '.drone.yml',
  '.woodpecker/test.yaml',
  '.forgejo/workflows/ci.yml',
  '.github/actions/setup/action.yml',
  '.gitlab/ci/test.yml',
  'cloudbuild.yaml',
  'buildspec.yml',
])('lets %s be read but not changed', (path) =>
  expect([risk(`cat ${path}`), risk(writing(path)), risk(`echo x >> ${path}`)]).toEqual([
    'read',
    'dangerous',
    'dangerous',
  ]),
);

it('lets no file be changed that a bundled preset names', () => {
  const named = [...loadPresets({ presets: '' }).presets.values()]
    .flatMap(({ settingsFiles, acp }) =>
      [settingsFiles, acp?.overriddenBy ?? [], acp?.instructions?.files ?? []].flat(),
    )
    .filter((path) => !/^[~$]/.test(path));
  expect(named).toEqual(expect.arrayContaining(['kilo.json', '.github/mcp.json', 'AGENTS.md']));
  expect(named.filter((path) => risk(writing(path)) !== 'dangerous')).toEqual([]);
  expectRisks(risk, { 'cat AGENTS.md': 'read', 'cat .mcp.json': 'dangerous', 'touch src/kilo.ts': 'ordinary' });
});
