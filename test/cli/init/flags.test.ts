import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { listen } from '../../support/listen.ts';
import { bundle } from '../../support/services.ts';
import { newUser } from './rig.ts';

const modeOf = (path) => statSync(path).mode & 0o777;

describe('caraka init without a terminal', () => {
  it('sets up a gateway with no workspace, and adds none when it is run again', async () => {
    const { init, script, config } = await newUser();
    const { code, output } = await init([...script.flags, '--no-workspace'], script);
    expect(code, output).toBe(0);
    expect(output).toContain('machine add NAME');
    expect((await init(script.flags, script)).code).toBe(0);
    expect(config()).toMatchObject({ workspaces: [], channels: { telegram: { allowFrom: ['1001'] } } });
  });

  it('writes a config and private secrets, installs the pinned adapter, and names a command that works', async () => {
    const { init, script, home, tg, shop, config, configText, secret } = await newUser();
    const { code, output } = await init([...script.flags, '--workspace', '~/code/shop', '--install'], script);

    expect(code, output).toBe(0);
    expect(config()).toMatchObject({
      language: 'en',
      workspaces: [{ slug: 'shop', agent: 'claude-code' }],
      channels: {
        telegram: { botUsername: tg.bot.username, allowFrom: ['1001'], allowChats: ['1001'], apiRoot: tg.apiRoot },
      },
      memory: { provider: 'local' },
    });
    expect(configText()).toContain('path: ~/code/shop');
    expect(secret('telegram.token')).toBe(tg.token);
    expect(output + configText()).not.toContain(tg.token);
    expect([home.root, home.secrets, join(home.secrets, 'telegram.token')].map(modeOf)).toEqual([0o700, 0o700, 0o600]);
    expect(readFileSync(join(home.user, 'npm-args'), 'utf8')).toMatch(/claude-agent-acp@\d/);
    expect(readdirSync(home.agents)).toEqual(['claude-code']);
    expect(tg.calls.map(({ method }) => method)).not.toContain('getUpdates');

    const [, command] = /^ {2}(CARAKA_HOME=\S+ node .+) start$/m.exec(output);
    const env = { PATH: process.env.PATH, HOME: home.user };
    expect(`${execSync(`${command} --version`, { cwd: shop, env })}`).toMatch(/^\d+\.\d+/);
  });

  it('takes a token file with a BOM and CRLF, and says "caraka" when that is on PATH', async () => {
    const { init, script, home, tg, bin, secret } = await newUser({ topics: false });
    writeFileSync(join(home.user, 'bot.token'), `\ufeff${tg.token}\r\n`);
    symlinkSync(bundle('caraka'), join(bin, 'caraka'));
    const { output } = await init([...script.flags, '--token-file', '~/bot.token']);
    expect(secret('telegram.token')).toBe(tg.token);
    expect(output).toMatch(/ caraka start$/m);
    expect(output).toContain('Threaded Mode');
    expect(output).toMatch(/until its adapter is installed:\s.*caraka init --install/);
    expect(existsSync(home.agents)).toBe(false);
  });

  it('pairs nobody where only `people` has the senders, and adds a further id there as a member', async () => {
    const { init, script, home, tg, shop, config } = await newUser();
    mkdirSync(home.root);
    const people = 'people:\n  - { name: lead, role: operator, telegram: "1001" }\n';
    writeFileSync(home.config, `${people}workspaces: [{ slug: shop, path: ${shop} }]\n`);
    const roles = () => config().people.map(({ role, ids }) => [ids.telegram, role]);

    const flags = ['telegram', '--api-root', tg.apiRoot, '--no-install'];
    for (const args of [flags, [...flags, '--allow-from', '1001']]) {
      const { code, output } = await init(args, script);
      expect(code, output).toBe(0);
      expect([roles(), config().channels.telegram.allowFrom]).toEqual([[['1001', 'operator']], []]);
    }

    const { output } = await init([...flags, '--allow-from', '1002'], script);
    expect(output).toContain('1002 is added as a new person');
    expect(Object.fromEntries(roles())).toEqual({ 1001: 'operator', 1002: 'member' });
    expect(config().channels.telegram.allowFrom).toEqual([]);
  });

  it('adds to a config and keeps its comments, with the token on standard input', async () => {
    const { init, script, home, tg, folder, config, configText } = await newUser();
    mkdirSync(home.root);
    const mine = `# Mine\nworkspace:\n  name: shop # the first\n  path: ${folder('old/shop')}\ntelegram:\n  allowFrom: []\n`;
    writeFileSync(home.config, mine);
    const args = [...script.flags, '--allow-from', '230000000000000123', '--token-file', '-', '--workspace', '.'];
    const { code, output } = await init(args, { input: `${tg.token}\n` });
    expect(code, output).toBe(0);
    expect(config().workspaces.map(({ slug }) => slug)).toEqual(['shop', 'shop-2']);
    expect(config().channels.telegram.allowFrom).toEqual(['1001', '230000000000000123']);
    expect(configText()).toMatch(/^# Mine\n.*slug: shop # the first/s);

    const once = configText();
    await init(args, { input: tg.token });
    expect(configText()).toBe(once);

    tg.outage();
    expect((await init(['--workspace', folder('code/My Blog'), '--memory', 'none'])).code).toBe(0);
    expect(config()).toMatchObject({ workspaces: [{}, {}, { slug: 'my-blog' }], memory: { provider: 'none' } });
  });

  const SECRET = '7000000009:AAF-not-the-right-token-at-all-000';
  it.each([
    ['no token', (flags) => flags, {}, 78, /BotFather.*CARAKA_TELEGRAM_TOKEN/s],
    ['a wrong token', (flags) => flags, { CARAKA_TELEGRAM_TOKEN: SECRET }, 78, /TOKEN: Telegram does not know/],
    ['half a token', (flags) => flags, { CARAKA_TELEGRAM_TOKEN: SECRET.slice(11) }, 78, /not a bot token/],
    ['no sender', (flags) => flags.slice(0, 2), {}, 78, /--allow-from ID/],
    ['a phone number as sender', (flags) => [...flags, '--allow-from', '+62812'], {}, 78, /not a phone number/],
    ['a token as a flag', (flags) => [...flags, `--token=${SECRET}`], {}, 2, /Use --token-file/],
    ['a token as the channel', (flags) => [SECRET, ...flags], {}, 2, /not a channel/],
    ['a token as its file', (flags) => [...flags, '--token-file', SECRET], {}, 78, /names no file/],
    ['a missing folder', (flags) => [...flags, '--workspace', '~/nope'], {}, 78, /no folder at \/.*\/user\/nope/],
    ['an unknown agent', (flags) => [...flags, '--agent', 'claud'], {}, 78, /one of: .*claude-code/],
  ])('refuses %s, names the fix and writes nothing', async (_, args, env, exit, message) => {
    const { init, script, wroteNothing } = await newUser();
    const { code, output } = await init(args(script.flags), { env });
    expect(output).toMatch(message);
    expect(output).not.toMatch(/not-the-right-token|\n\s+at /);
    expect([code, wroteNothing()]).toEqual([exit, true]);
  });

  it('does not take the home folder for a workspace unasked', async () => {
    const { init, script, home } = await newUser();
    const { output } = await init(script.flags, { ...script, cwd: home.user });
    expect(output).toContain('--workspace PATH');
  });

  it('says that Telegram cannot be reached without printing the token', async () => {
    const { init, script, tg, wroteNothing } = await newUser();
    tg.outage();
    const { code, output } = await init(script.flags, script);
    expect(output).toMatch(/Cannot reach the Bot API at 127\.0\.0\.1/);
    expect(output).not.toContain(tg.token.split(':')[1]);
    expect([code, wroteNothing()]).toEqual([1, true]);
  });

  it('deletes a webhook only when told to, and keeps what waits behind it', async () => {
    const { init, script, tg } = await newUser();
    tg.updates.webhook.url = 'https://hooks.example/private-part';
    tg.say('a task');
    const refused = await init(script.flags, script);
    expect(refused.output).toMatch(/webhook at hooks\.example\. .*--delete-webhook/);
    expect([refused.code, tg.updates.webhook.url]).toEqual([1, 'https://hooks.example/private-part']);

    const { code } = await init([...script.flags, '--delete-webhook'], script);
    expect([code, tg.updates.webhook.url, tg.updates.pending()]).toEqual([0, '', 1]);
  });

  it('goes through the proxy, and keeps it for the bridge', async () => {
    const { init, script, tg, config } = await newUser();
    const { host, port } = new URL(tg.apiRoot);
    const asked = [];
    const server = createServer().on('connect', (request, client) => {
      asked.push(request.url);
      const far = connect(Number(port), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      for (const end of [client, far]) end.on('error', () => {});
      client.pipe(far).pipe(client);
    });
    const proxy = await listen(server);
    onTestFinished(() => void proxy.close());
    const { code, output } = await init([...script.flags, '--proxy', proxy.url], script);
    expect(code, output).toBe(0);
    expect([asked[0], config().proxy]).toEqual([host, proxy.url]);
  });

  it("checks Titen's key before it keeps it", async () => {
    const { init, script, config, secret, wroteNothing } = await newUser();
    const titen = await listen(
      createServer(({ url, headers }, response) => {
        const known = url === '/v1/principal' && headers.authorization === 'Bearer titen_sk_right';
        response.writeHead(known ? 200 : 401).end('{}');
      }),
    );
    onTestFinished(titen.close);
    const withKey = (key) =>
      init([...script.flags, '--memory-endpoint', titen.url], { env: { ...script.env, CARAKA_TITEN_API_KEY: key } });

    expect((await withKey('titen_sk_wrong')).output).toContain('Titen does not accept this key');
    expect(wroteNothing()).toBe(true);
    await withKey('titen_sk_right');
    expect(config().memory).toEqual({ provider: 'titen', endpoint: titen.url });
    expect(secret('titen.key')).toBe('titen_sk_right');
  });

  it('keeps the config when the install fails, and no part of the adapter', async () => {
    const { init, script, home, config } = await newUser();
    const { code, output } = await init([...script.flags, '--install'], { env: { ...script.env, NPM_FAILS: '1' } });
    expect(output).toMatch(/Could not install.*Everything else is saved.*init --install/s);
    expect([code, readdirSync(home.agents), config().channels.telegram.allowFrom]).toEqual([78, [], ['1001']]);
    expect((await init(['--install'])).code).toBe(0);
    expect(readdirSync(home.agents)).toEqual(['claude-code']);
  });
});

it.each([
  ['ends npm first', 'kill -INT $$'],
  ['misses npm', 'kill -INT $PPID; exec sleep 90'],
])('takes a Ctrl-C that %s for an interruption, and leaves no part of the adapter', async (_, npm) => {
  const { init, script, bin, home } = await newUser();
  writeFileSync(join(bin, 'npm'), `#!/bin/sh\n${npm}\n`);
  const { code } = await init([...script.flags, '--agent', 'claude-code', '--install'], script);
  expect([code, readdirSync(home.agents)]).toEqual([130, []]);
});
