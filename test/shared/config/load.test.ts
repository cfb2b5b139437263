import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { telegram } from '../../../services/channel-telegram/manifest.ts';
import { SetupError } from '../../../shared/base/errors.ts';
import { accessByChannel } from '../../../shared/config/access.ts';
import { readSecret } from '../../../shared/secrets/secrets.ts';
import { loadConfig, missingFolders, parseConfig } from '../../support/config.ts';
import { makeHome } from '../../support/home.ts';

const home = makeHome();
afterAll(home.remove);

function load(content) {
  writeFileSync(home.config, content);
  return loadConfig(home);
}

/** The error's lines, without the file's name that each begins with. Empty if the config loads. */
function faults(content) {
  try {
    return load(content) && '';
  } catch (error) {
    expect(error).toBeInstanceOf(SetupError);
    return error.message.replaceAll(`${home.config}, `, '');
  }
}

const ONE = 'workspaces: [{ slug: shop, path: /srv/shop }]\n';
const TELEGRAM = `${ONE}telegram:\n  allowFrom: [1]\n`;
const FULL = `version: 1
language: en                  # or id
workspaces:
  - slug: shop
    path: ~/code/shop
    agent: claude-code
  - { slug: blog, path: ../blog, driver: cli }
telegram:
  botUsername: shop_bot
  allowFrom: ["88123456"]
  allowChats:
    - "88123456"
  topics: false
  modes: { "-100123": read-only }
  apiRoot: http://127.0.0.1:8081/
discord: { appId: "140000000000000000", allowFrom: ["230000000000000000"], allowChats: [], threads: true }
whatsapp: { provider: cloud-api, phoneNumberId: "1500000000", allowFrom: ["628123456789"] }
memory: { provider: local }
limits: { messagesPerMinute: 5 }
`;

describe('what loads', () => {
  it('fills in defaults and makes paths absolute', () => {
    const config = load(FULL);
    expect(config).toMatchObject({
      workspaces: [
        { slug: 'shop', path: join(homedir(), 'code/shop'), projectSettings: false },
        { slug: 'blog', path: join(home.base, 'blog'), agent: 'claude-code', driver: 'cli' },
      ],
      channels: { telegram: { topics: false, modes: { '-100123': 'read-only' }, apiRoot: 'http://127.0.0.1:8081' } },
      limits: { messagesPerMinute: 5, runMinutes: 30, cardMinutes: 10 },
    });
    expect([...accessByChannel(config).keys()]).toEqual(
      ['terminal', 'telegram', 'discord', 'whatsapp'].map((name) => `channel-${name}`),
    );
  });

  it.each([
    ['a BOM, CRLF and blank lines', `\ufeff${FULL}\n\n`.replaceAll('\n', '\r\n')],
    ['tabs', FULL.replace(/^( {2})+/gm, (indent) => '\t'.repeat(indent.length / 2))],
    ['no-break spaces', FULL.replaceAll(' ', '\u00a0')],
    ['document markers', `---\n${FULL}...\n`],
    ['no quotes', FULL.replaceAll('"', '')],
    ['quoted numbers', FULL.replace('version: 1', 'version: "1"').replace('Minute: 5', 'Minute: "5"')],
    ['capitals', FULL.replace(': en', ': EN').replace('read-only', 'Read-Only')],
    ['yes and no', FULL.replace('false', 'No').replace('true', 'yes')],
    ['a key with nothing after it', `${FULL}proxy:\nvoice:\n`],
    ['an @ before the name', FULL.replace('shop_bot', '"@shop_bot"')],
    ['a phone number as people write it', FULL.replace('"628123456789"', '+62 812-3456-789')],
  ])('reads the same config from a file with %s', (_, text) => expect(load(text)).toEqual(load(FULL)));

  it('reads JSON, anchors and merges', () => {
    const { channels, ...general } = load(FULL);
    expect(load(JSON.stringify({ ...general, ...channels }, null, '\t'))).toEqual(load(FULL));
    const shared = `workspaces: [&a { slug: 007, path: ~ }, { <<: *a, slug: b }]
telegram: { allowFrom: &me [230000000000000123], allowChats: *me }`;
    expect(load(shared)).toMatchObject({
      workspaces: [{ slug: '007' }, { slug: 'b', path: homedir() }],
      channels: { telegram: { allowChats: ['230000000000000123'] } },
    });
  });

  it('reads a token file with a BOM, CRLF and a final newline', () => {
    home.writeSecret('telegram.token', '\ufeff1:abc\r\n');
    expect(readSecret(home, telegram.secrets.token)).toBe('1:abc');
  });

  it('reads the one-workspace form', () => {
    const text = 'workspace: { name: Café Shop, path: /x }\nagent: { adapter: claude-agent-acp, adapterVersion: 0.63 }';
    expect(load(text)).toEqual(load('workspaces: [{ slug: cafe-shop, path: /x, agent: claude-code }]'));
    expect(load('workspace: { path: /srv/shop }')).toEqual(load(ONE));
  });

  it('keeps every digit of an id that is typed as a number, as a value and as a key', () => {
    const property = fc.property(fc.bigInt({ min: 1n, max: 10n ** 25n }), (id) => {
      const text = `${ONE}telegram: { allowFrom: [${id}], modes: { -${id}: read-only } }`;
      const { allowFrom, modes } = parseConfig(home, text).channels.telegram;
      expect([allowFrom, modes]).toEqual([[`${id}`], { [`-${id}`]: 'read-only' }]);
    });
    fc.assert(property, { seed: 1, numRuns: 50, examples: [[88123456n], [230000000000000123n]] });
  });
});

describe('what is refused', () => {
  it.each(['+88123456', '088123456', '0x1F', '1e3', '88123456.0', '-5', '"@me"'])('%s as a Telegram user', (id) =>
    expect(faults(`${ONE}telegram:\n  allowFrom:\n    - 1\n    - ${id}`)).toMatch(
      /^line 5: telegram\.allowFrom\[1\]: Use a Telegram user id/,
    ),
  );

  it.each([
    [`${ONE}telegram:\n  alowFrom: [1]`, /^line 3: telegram\.alowFrom: Unknown key\. Did you mean allowFrom\?$/],
    [`${ONE}telegram:\n  allow_from: [1]`, /Did you mean allowFrom\?$/],
    [`${ONE}topics: true`, /^line 2: topics: Unknown key\. Check its indentation.* telegram,/],
    [`${ONE}telegram:\n  allowFrom: []`, /^line 3: telegram\.allowFrom: Nobody is allowed/],
    [`${ONE}telegram:\n  topics: true`, /^line 2: telegram\.allowFrom: Nobody is allowed/],
    [`${ONE}telegram:\n  allowFrom: 1`, /^line 3: telegram\.allowFrom: Use a list/],
    [`${ONE}telegram:\n  allowFrom: [“1”]`, /^line 3: telegram\.allowFrom\[0\]: .*curly quotes/],
    [`${TELEGRAM}  modes:\n    007: read-only`, /^line 5: telegram\.modes\.007: .*leading zero/],
    [`${TELEGRAM}  modes:\n    7:`, /^line 5: telegram\.modes\.7: Use one of: assisted, read-only/],
    [`${TELEGRAM}  botUsername: @shop_bot`, /^line 4: telegram\.botUsername: .*in quotes/],
    [`${ONE}whatsapp: { provider: baileys, allowFrom: [08123456789] }`, /^line 2: .*country code/],
    [`${ONE}limits:\n  runMinutes: 30m`, /^line 3: limits\.runMinutes: Use a plain number/],
    [`${ONE}limits:\n  cardMinutes: 0`, /^line 3: limits\.cardMinutes: Use a number above 0/],
    [`${ONE}limits:\n  runMinutes: 99999`, /^line 3: limits\.runMinutes: The most allowed/],
    [`${ONE}${ONE}`, /^line 2: workspaces: This key is set twice/],
    [`${ONE}workspace: { path: /x }`, /^line 2: workspace: This does not go with/],
    ['workspaces:\n  - { slug: a, path: /a }\n  - { slug: A, path: /b }', /^line 3: workspaces\[1\]\.slug: An earlier/],
    ['workspaces:\n  - slug: a\n   path: /a', /^line 3: .*indentation/],
    ['language: id\ntimeZone: UTC', /workspaces: Tambahkan workspace/],
    [`\`\`\`yaml\n${ONE}\`\`\``, /^line 1: .*``` line came along/],
    ['', /^line 1: workspaces: Add a workspace/],
    [Buffer.from(`\ufeff${ONE}`, 'utf16le'), /^line 1: .*Save the file as UTF-8/],
    [Buffer.from('workspace:\n  path: /srv/café', 'latin1'), /^line 2: workspace\.path: .*UTF-8/],
  ])('case %#: %j', (text, message) => expect(faults(text)).toMatch(message));

  it('names every mistake in one error, from the top down', () => {
    const lines = faults(`lang: en\n${ONE}memory: { provider: x }\nversion: 2`).split('\n');
    expect(lines.map((line) => line.split(':')[0])).toEqual(['line 1', 'line 3', 'line 4']);
  });

  it('never repeats a secret, wherever it was pasted', () => {
    const token = '7000000001:AAF0pasted-by-mistake_0123456789abc';
    const lines = FULL.split('\n');
    const pastes = [
      token,
      `token: ${token}`,
      `${token}: x`,
      `- ${token}`,
      `x: *${token}`,
      `x: !${token} 1`,
      `"${token}`,
    ];
    const texts = lines.flatMap((line, index) => [
      lines.with(index, line.replace(/: .*/, `: ${token}`)),
      ...pastes.map((paste) => lines.toSpliced(index, 0, /^ */.exec(line)[0] + paste)),
    ]);
    const messages = texts.map((text) => faults(text.join('\n')));
    expect(messages.filter(Boolean).length).toBeGreaterThan(140);
    expect(messages.join()).not.toContain('pasted');
    expect(faults(`${TELEGRAM}  token: ${token}`)).toContain('Secrets do not go in this file');
  });

  it('answers any damage with a config or a SetupError that has a line', () => {
    const noise = fc.string({ unit: fc.constantFrom(...'\n :-[]{}"#&*!|>?,~1a', '<<: '), maxLength: 4 });
    const damaged = fc
      .tuple(fc.nat(FULL.length), fc.nat(12), noise)
      .map(([at, cut, text]) => FULL.slice(0, at) + text + FULL.slice(at + cut));
    const foreign = fc.jsonValue().map((value) => stringify(value));
    const property = fc.property(fc.oneof(damaged, foreign), (text) => {
      expect(faults(text)).toMatch(/^$|^line \d+: /);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('says to run init when there is no config, and names one that cannot be read', () => {
    rmSync(home.config, { force: true });
    expect(() => loadConfig(home)).toThrow(/no config at .*caraka init/);
    expect(() => loadConfig({ ...home, config: home.root })).toThrow(/Cannot read .*EISDIR/);
  });
});

it('names a missing folder as such, and still loads the other workspaces', () => {
  mkdirSync(join(home.base, 'here'));
  const { workspaces } = load('workspaces:\n  - { slug: a, path: ../here }\n  - { slug: b, path: ../gone }');
  expect(workspaces).toHaveLength(2);
  expect(missingFolders(home)).toEqual([
    expect.stringContaining(`line 3: workspaces[1].path: There is no folder at ${join(home.base, 'gone')}.`),
  ]);
  load('language: en\nworkspace:\n  path: ../gone');
  expect(missingFolders(home)[0]).toContain('line 3: workspace.path: There is no folder');
});

describe("the review page's address", () => {
  const withUrl = (url) => `${ONE}review: { url: "${url}" }\n`;

  it.each([
    ['https://PC.tail1.ts.net:443', 'https://pc.tail1.ts.net/'],
    ['https://example.com:8443/code', 'https://example.com:8443/code/'],
    ['https://example.com/code//', 'https://example.com/code/'],
  ])('%s ends in one slash', (typed, url) => {
    expect(load(withUrl(typed)).review).toEqual({ url, port: 7720 });
  });

  it.each(['http://a.example', 'a.example', 'https://me:pw@a.example', 'https://a.example/?x', 'https://a.example#x'])(
    '%s is refused, with one piece of advice',
    (url) => {
      expect(faults(withUrl(url))).toMatch(/^line 2: review.url: Use a whole address that starts with https:.*$/);
    },
  );
});
