import { symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { TOKEN } from '../workspace.ts';
import { sandboxedShop, tool } from './rig.ts';

const read = (file_path) => tool('Read', { file_path }, 'read');
const write = (file_path, content = 'new\n') => tool('Write', { file_path, content }, 'edit');
const edit = (path, oldText, newText) => ({
  ...tool('Edit', { file_path: path, old_string: oldText, new_string: newText }, 'edit'),
  content: [{ type: 'diff', path, oldText, newText }],
});

describe('a tool that is not confined', () => {
  it('stays inside if it acts only in the workspace or on its own session', () => {
    const { request, at } = sandboxedShop();
    const calls = [
      ...[
        'README.md',
        'config/local.yml',
        'test.log',
        '.git/HEAD',
        '.claude/settings.json',
        'src/secrets/store.ts',
      ].map((name) => read(at(name))),
      ...['src/new.js', 'README.md', 'notes.txt', 'package.json', 'dist/app.js', 'new.db'].map((name) =>
        write(at(name)),
      ),
      write(at('README.md'), ''),
      write(at('src/sample.js'), `const token = '${TOKEN}';`),
      edit(at('config/local.yml'), '5', '9'),
      tool('Grep', { pattern: 'cart' }, 'search'),
      tool('Glob', { pattern: '**/*.js' }, 'search'),
      tool('Agent', { description: 'Look', prompt: 'Look around' }, 'think'),
      tool('TaskCreate', { subject: 'Fix', description: 'Fix it' }, 'think'),
      tool('TaskStop', { task_id: 'b1' }),
      tool('Skill', { skill: 'simplify' }),
    ];
    expect(calls.filter((call) => request(call).sandbox !== 'inside')).toEqual([]);
  });

  it('gets a card if it acts elsewhere, or would show a credential', () => {
    const { request, at, root } = sandboxedShop();
    symlinkSync(root, at('up'));
    symlinkSync('.env', at('colour.txt'));
    const calls = [
      ...['.env', 'colour.txt', '.git/config', 'up/clock', '../clock'].map((name) => read(at(name))),
      read(`${at('up')}/../README.md`),
      ...[at('up/new.txt'), `${root}/new.txt`, '~/new.txt'].map((path) => write(path)),
      { ...write(at('a.txt')), locations: [{ path: `${root}/new.txt` }] },
      tool('Write', { file_path: at('a.txt'), content: '', cwd: root }, 'edit'),
      tool('Grep', { pattern: 'COLOUR', glob: '.env' }, 'search'),
      tool('WebFetch', { url: 'https://example.com', prompt: 'Read it' }, 'fetch'),
      tool('Agent', { description: 'Look', prompt: 'Look around', isolation: 'remote' }, 'think'),
      tool('mcp__files__write', { path: at('a.txt') }, 'edit'),
    ];
    const isAsked = ({ risk, sandbox, reason }) => risk !== 'read' && !sandbox && reason.includes('does not confine');
    expect(calls.filter((call) => !isAsked(request(call)))).toEqual([]);
  });

  it('gets a card to change a file that tools obey, through a link too', () => {
    const { request, at } = sandboxedShop();
    symlinkSync('.git/hooks', at('shortcut'));
    const names = [
      '.husky/pre-push',
      '.git/config',
      '.claude/settings.json',
      'src/CLAUDE.md',
      '.github/workflows/ci.yml',
    ];
    for (const name of [...names, 'tools/hooks/pre-commit', 'shortcut/pre-commit', '.envrc']) {
      const { risk, reason, sandbox, scopes } = request(write(at(name)));
      expect([risk, sandbox, scopes], name).toEqual(['dangerous', undefined, undefined]);
      expect(reason).toMatch(/obeys outside the sandbox|credentials/);
    }
  });

  it('gets a card to replace or empty an ignored file from before the turn, and shows none of it', () => {
    const { request, at } = sandboxedShop();
    for (const call of [write(at('config/local.yml')), edit(at('config/local.yml'), 'pool: 5', '')])
      expect(request(call)).toMatchObject({
        risk: 'dangerous',

        reason: expect.stringMatching('/undo'),
      });
    expect(request(write(at('config/local.yml'))).sandbox).toBeUndefined();
    expect(request(write(at('config/local.yml'))).body.text).not.toContain('pool');
  });

  it("may read the saved output of this workspace's commands, and do nothing else there", () => {
    const { request, root, path, write: put } = sandboxedShop();
    const folder = `projects/${path.replace(/\W/g, '-')}/session/tool-results`;
    put({ [`../${folder}/b1.txt`]: 'output' });
    symlinkSync(`${root}/clock`, `${root}/${folder}/link.txt`);
    const calls = [
      read(`${root}/${folder}/b1.txt`),
      read(`${root}/${folder}/link.txt`),
      read(`${root}/projects/-other/session/tool-results/b1.txt`),
      write(`${root}/${folder}/b1.txt`),
    ];
    expect(calls.map((call) => request(call).sandbox)).toEqual(['inside', undefined, undefined, undefined]);
  });

  it('may use the part of the temp folder that commands use', () => {
    const { request, root } = sandboxedShop();
    const calls = ['claude-0/notes.txt', 'agent/setup.sh', 'claude-0/../agent/setup.sh'].map((name) =>
      write(`${root}/temp/${name}`),
    );
    expect(calls.map((call) => request(call).sandbox)).toEqual(['inside', undefined, undefined]);
  });

  it('leaves the card of a plan as it is', () => {
    const { request } = sandboxedShop();
    const plan = tool('ExitPlanMode', { plan: 'Fix the cart.' }, 'switch_mode');
    expect(request(plan)).toEqual(request(plan, { spec: {} }));
  });
});

describe('a request for a host', () => {
  const asker = () => {
    const { request } = sandboxedShop();
    return (host) => request(tool('SandboxNetworkAccess', { host }));
  };

  it('shows the name as it is dialled, and can be granted for good', () => {
    const ask = asker();
    for (const [asked, host, warning] of [
      ['Registry.NPMjs.org.', 'registry.npmjs.org', /your code\.$/],
      ['gіthub.com', 'xn--gthub-n2e.com', /imitate/],
      ['0x7f.1', '127.0.0.1', /this machine/],
      ['[0:0::1]', '::1', /this machine/],
      ['192.168.1.4', '192.168.1.4', /local network/],
      ['localhost', 'localhost', /this machine/],
    ]) {
      const request = ask(asked);
      const scopes = [{ kind: 'host', value: host, mayLast: true }];
      expect(request).toMatchObject({ form: 'host', risk: 'unknown', title: host, body: { text: host }, scopes });
      expect(request.reason).toMatch('send data there');
      expect(request.reason).toMatch(warning);
    }
  });

  it('cannot be granted if the name is not valid or holds a secret', () => {
    const ask = asker();
    const hosts = ['', '*.example.com', 'a.com\0.b.com', 'a.com@b.com', 'a.com/b', 'a%2ecom', 'a..com', 'a\u200b.com'];
    for (const host of [...hosts, `${'a'.repeat(64)}.com`, `${TOKEN}.example.com`]) {
      const request = ask(host);
      expect([request.form, request.risk, request.scopes], host).toEqual(['host', 'dangerous', undefined]);
      expect(JSON.stringify(request).toLowerCase()).not.toContain(TOKEN.toLowerCase());
    }
  });

  it("cannot be granted if it is a cloud's metadata service, however that is spelled", () => {
    const ask = asker();
    for (const host of ['169.254.169.254', '0xa9.254.169.254', 'Metadata.Google.Internal.', '[fd00:ec2::254]']) {
      const { risk, scopes, reason } = ask(host);
      expect([risk, scopes, reason], host).toEqual(['dangerous', undefined, expect.stringContaining('credentials')]);
    }
  });

  it('grants only the plain name that the card shows', () => {
    const ask = asker();
    const name = fc.string({ unit: fc.constantFrom(...'aZ09.-_:/@%[] \0\nßіＡ。\u202e'), maxLength: 12 });
    const isShown = (host) => {
      const { scopes, body, sandbox } = ask(host);
      expect(sandbox).toBeUndefined();
      if (!scopes) return;
      expect(scopes[0].value).toMatch(/^[a-z\d_.:-]+$/);
      expect([body.text, ask(scopes[0].value).body.text]).toEqual([scopes[0].value, scopes[0].value]);
    };
    fc.assert(fc.property(name, isShown), { seed: 1, numRuns: 500 });
  });
});
