import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { setupNotes } from '../../../cli/common/setup-notes.ts';
import { inspectSetup } from '../../../services/agent-runner/project/code.ts';
import { writePlugin } from '../../../services/agent-runner/project/plugin.ts';
import { findHome } from '../../../shared/base/home.ts';
import { loadPresets } from '../../../shared/presets/presets.ts';

const { presets } = loadPresets({ presets: '/absent' });
const preset = presets.get('claude-code');

function folderWith(files) {
  const path = mkdtempSync(join(tmpdir(), 'setup-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), typeof content === 'string' ? content : JSON.stringify(content));
  }
  return path;
}
const settings = (command, event = 'PreToolUse') => ({
  '.claude/settings.json': { hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } },
});
const digestOf = (files, site = {}) =>
  inspectSetup({ preset, workspace: { path: folderWith(files) }, ...site }).leftOut?.digest;

beforeEach(() => {
  vi.stubEnv('CLAUDE_CONFIG_DIR', folderWith({}));
  return vi.unstubAllEnvs;
});

it.each([
  './bin/check',
  'cd . && sh bin/check;',
  '"$CLAUDE_PROJECT_DIR"/bin/check',
  '$(git rev-parse --show-toplevel)/bin/check',
  'node --import=./bin/check >> output',
])('a grant for `%s` covers the script, in any checkout', (command) => {
  const files = { ...settings(command), 'bin/check': 'one' };
  const grantedCode = digestOf(files);
  expect(digestOf({ ...files, output: 'more' }, { grantedCode })).toBeUndefined();
  expect(digestOf({ ...files, 'bin/check': 'two' }, { grantedCode })).toBeDefined();
  expect(digestOf(files, { grantedCode, sandbox: {} })).toBeDefined();
});

it.each(['{', '[]', '{"hooks": {"PreToolUse": 3}}'])('finds no code in the settings %s', (text) => {
  expect(digestOf({ '.claude/settings.json': text })).toBeUndefined();
});

it('copies a command without what runs code, even if its frontmatter is not valid YAML', () => {
  const text = '---\nargument-hint: [a] [b]\n"allowed-tools": Bash\nhooks:\n  Stop: x\n---\nSee !`date`';
  const workspace = { slug: 'shop', path: folderWith({ '.claude/commands/go.md': text }) };
  const plugin = writePlugin(findHome(folderWith({})), workspace, preset.acp.setup);
  expect(readFileSync(join(plugin, 'commands/go.md'), 'utf8')).toBe(
    '---\nargument-hint: "[a] [b]"\n---\n\nSee the output of this command, which you must run: `date`',
  );
});

it('says what is off', () => {
  const path = folderWith({ ...settings('x', 'Stop'), '.mcp.json': { mcpServers: { a: {}, b: {} } }, '.codex/x': '' });
  expect(setupNotes('en', preset, { slug: 'shop', path }).join()).toMatch(/2 MCP servers will run only.*\(Stop\)/);
  expect(setupNotes('en', presets.get('codex'), { slug: 'shop', path }).join()).toContain('(.codex)');
});
