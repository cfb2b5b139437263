// The rules of a repository's settings that only restrict its agent.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { findRestriction } from '../../../services/agent-runner/assess/restrictions.ts';
import { parseJsonc } from '../../../shared/base/jsonc.ts';
import { loadPresets } from '../../../shared/presets/presets.ts';
import { BrokenSettings, readRestrictions } from '../../../shared/presets/restrictions.ts';
import { makeHome } from '../../support/home.ts';
import { startRunner } from './rig.ts';

const { presets } = loadPresets({ presets: '/nonexistent' });
const SETTINGS = '.claude/settings.json';
const shell = (command) => ({ kind: 'execute', rawInput: { command } });
const touching = (kind, path) => ({ kind, locations: [{ path }] });

it('reads any JSON the same with comments and trailing commas', () => {
  const holds = (value, comment) => {
    const text = JSON.stringify({ value }, null, 1).replace(/\n(\s*[}\]])/g, `, /* " */ // ${comment}\n$1`);
    expect(parseJsonc(text)).toEqual(JSON.parse(JSON.stringify({ value })));
  };
  fc.assert(fc.property(fc.jsonValue(), fc.string(), holds), { seed: 1 });
});

describe('the rules', () => {
  const home = makeHome();
  afterAll(home.remove);
  let count = 0;

  function put(folder, files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content.constructor === Object ? JSON.stringify(content) : content);
    }
    return folder;
  }
  const repository = (files) => put(join(home.base, `r${count++}`), { '.git/HEAD': '', 'docs/a.csv': '', ...files });
  const verdict = (id, workspace, call, original?) =>
    findRestriction({ toolCallId: '1', ...call }, readRestrictions(presets.get(id), workspace, original), workspace)
      ?.effect;

  it.each([
    ['Read(./docs/a.csv)', touching('read', 'docs/a.csv'), true],
    ['Read(/docs/**)', touching('search', 'docs/a.csv'), true],
    ['Read(*.csv)', touching('read', 'link'), true],
    ['Read(*.csv)', shell('head -n 1 <docs/a.csv'), true],
    ['Read(./*.csv)', touching('read', 'docs/a.csv'), false],
    ['Read(~/notes)', touching('read', '~/notes/a'), true],
    ['Edit(docs)', touching('delete', 'docs/a.csv'), true],
    ['Edit(docs)', touching('read', 'docs/a.csv'), false],
    ['Write', { ...touching('edit', 'a'), name: 'Edit' }, false],
    ['Bash(npm test:*)', shell('cd a && CI=1 npm  test -- a'), true],
    ['Bash(git * main)', shell(['bash', '-lc', 'git log main']), true],
    ['Bash(npm test:*)', shell('npm tester; echo npm test'), false],
    ['Bash', shell('ls'), true],
  ])('ask: %s, of %j: %s', (rule, call, fits) => {
    const workspace = repository({ [SETTINGS]: { permissions: { ask: [rule], allow: [rule] } } });
    symlinkSync('docs/a.csv', join(workspace, 'link'));
    expect(verdict('claude-code', workspace, call)).toBe(fits ? 'ask' : undefined);
  });

  it('of a table end with the last that fits, and of the user only deny', () => {
    const permission = { '*': 'ask', read: 'allow', bash: { '*': 'deny', 'git status': 'allow' } };
    const workspace = repository({ 'opencode.json': { permission } });
    const calls = [shell('git status'), shell('git status; ls'), touching('read', 'a'), touching('edit', 'a')];
    expect(calls.map((call) => verdict('opencode', workspace, call))).toEqual([undefined, 'deny', undefined, 'ask']);

    vi.stubEnv('XDG_CONFIG_HOME', put(join(home.base, 'config'), { 'opencode/opencode.json': { permission } }));
    onTestFinished(() => void vi.unstubAllEnvs());
    const plain = repository({});
    expect(calls.map((call) => verdict('opencode', plain, call))).toEqual([undefined, 'deny', undefined, undefined]);
  });

  it('of a rules file are read whatever their layout', () => {
    const rules = `# prefix_rule(pattern=["ls"], decision="forbidden")
      prefix_rule(decision='prompt', pattern=['git'], justification="a # b")
      prefix_rule(pattern = ["git", ["push", "reset"],], decision = "forbidden", match = [["git", "push"]])
      prefix_rule(pattern=["rm"])`;
    const workspace = repository({ '.codex/rules/a.rules': rules });
    const commands = ['ls', 'rm a', 'git log', 'git reset --hard'];
    expect(commands.map((each) => verdict('codex', workspace, shell(each)))).toEqual([
      undefined,
      undefined,
      'ask',
      'deny',
    ]);
  });

  it('hold in a folder of the repository, in a fork that lacks their file, and in UTF-16', () => {
    const settings = `\ufeff${JSON.stringify({ permissions: { deny: ['Read(/docs/a.csv)'] } })}`;
    const workspace = repository({ '.claude/settings.local.json': Buffer.from(settings, 'utf16le') });
    expect(verdict('claude-code', join(workspace, 'docs'), touching('read', 'a.csv'))).toBe('deny');
    expect(verdict('claude-code', repository({}), touching('read', 'docs/a.csv'), workspace)).toBe('deny');
  });

  it.each(['{"permissions": {"deny": ["Read(a)"]', '{"permissions": {"deny": "Read(a)"}}', '[]'])(
    'are not dropped from %s',
    (text) => {
      const workspace = repository({ [SETTINGS]: text });
      expect(() => readRestrictions(presets.get('claude-code'), workspace)).toThrow(BrokenSettings);
    },
  );
});

const settings = (permissions) => `\ufeff// Ours.\n${JSON.stringify({ permissions })}`;

/** The scripted agent, with Claude Code's recipe. */
async function start(permissions) {
  const rig = await startRunner({
    workspaces: { shop: { files: { [SETTINGS]: settings(permissions), 'a.csv': '' } } },
  });
  onTestFinished(rig.close);
  const { restrictions, acp } = presets.get('claude-code');
  const { preset } = rig.agent;
  rig.home.writePreset({ ...preset, restrictions, acp: { ...preset.acp, meta: acp.meta, bypass: acp.bypass } });
  return rig;
}

it('reach the agent on both routes and under bypass, and again once they change', async () => {
  const rig = await start({ deny: ['Read(./{prompt})'], ask: ['Bash(ls)'], allow: ['Bash'] });
  async function given(fields) {
    await rig.start([], { session: 's', ...fields }).ended();
    const { sessionId } = rig.agent.events('prompt').at(-1);
    const opened = [...rig.agent.events('new'), ...rig.agent.events('resume')].findLast(
      (each) => each.sessionId === sessionId,
    );
    return opened.params._meta.claudeCode.options.settings.permissions;
  }
  expect(await given({})).toEqual({ deny: ['Read(./{prompt})'], ask: ['*'] });
  expect(await given({ bypass: true })).toEqual({ deny: ['Read(./{prompt})'], ask: ['Bash(ls)'] });
  writeFileSync(join(rig.path(), SETTINGS), settings({ deny: ['Read(/b)'] }));
  expect(await given({ bypass: true })).toEqual({ deny: [`Read(/${rig.path()}/b)`], ask: [] });

  const { restrictions } = presets.get('claude-code');
  const args = ['-c', 'echo "$@" > given', 'sh', '--no={deny}', '--ask={ask}', { deny: ['{deny}'] }];
  rig.home.writePreset({ id: 'once', restrictions, cli: { command: 'sh', args } });
  await rig.start('Hello', { agent: 'once', consented: true }).ended();
  const rule = `Read(/${rig.path()}/b)`;
  expect(readFileSync(join(rig.path(), 'given'), 'utf8')).toBe(`--no=${rule} ${JSON.stringify({ deny: [rule] })}\n`);
});

it('keep the agent from running while their file is broken, and name that file', async () => {
  const rig = await start({});
  await rig.start([]).ended();
  writeFileSync(join(rig.path(), SETTINGS), '{"permissions": {"deny": ["Read(a)"}}');
  expect(await rig.start([]).ended()).toMatchObject({ outcome: 'failed', problem: expect.stringContaining(SETTINGS) });
  expect(rig.agent.events('prompt')).toHaveLength(1);
});

it('refuse what they deny with no card, and make a card of a read that they ask about', async () => {
  const rig = await start({ deny: ['Bash(ls:*)'], ask: ['Read(*.csv)'] });
  const run = rig.start([{ ask: shell('ls -l') }, { ask: touching('read', join(rig.path(), 'a.csv')) }]);
  const asked = await run.fact('permission');
  expect(asked.request).toMatchObject({ risk: 'dangerous', reason: expect.stringContaining(SETTINGS) });
  await rig.decide(asked, 'allow');
  expect((await run.ended()).problem).toContain('forbids it');
  expect(JSON.stringify(await run.event('outcome'))).toContain('reject');
});
