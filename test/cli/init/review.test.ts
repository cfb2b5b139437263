// `caraka init review` while Caraka is not running. test/cli/review.test.ts has the running bridge.
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { planServing } from '../../../cli/init/review/tailscale.ts';
import { startTlsProxy } from '../../support/fakes/tls-proxy.ts';
import { listen, reservePort } from '../../support/listen.ts';
import { hasTools } from '../../support/tools.ts';
import { hasTerminal, KEYS, newUser } from './rig.ts';

/** On a Mac, set-up would find the real Tailscale app, whatever is on PATH. */
const canRun = hasTools('openssl') && process.platform === 'linux';
const proxyTo = (target: string) => ({ Handlers: { '/': { Proxy: target } } });

async function prepare(route: (path: string, page: string) => string | undefined) {
  const user = await newUser();
  user.folder('.caraka');
  user.home.writeConfig({ workspaces: [{ slug: 'shop', path: user.shop }] });
  const port = await reservePort();
  const page = `http://127.0.0.1:${port}`;
  const proxy = await startTlsProxy(user.home.base, (path) => route(path, page));
  onTestFinished(proxy.close);
  const env = { ...proxy.env, PATH: user.bin, FAKE_TAILSCALE: join(user.home.base, 'tailscale.json') };
  const init = (args: string[] = [], more = {}) =>
    user.init(['review', '--port', `${port}`, ...args], { env: { ...env, ...more } });
  return { user, port, page, proxy, env, init };
}

async function startOtherServer(text: string) {
  const { url, close } = await listen(createServer((_, response) => response.end(text)));
  onTestFinished(close);
  return url;
}

describe.runIf(canRun)("with the user's own proxy", () => {
  const underPrefix = (path: string, page: string) => (path.startsWith('/code/') ? page + path.slice(5) : undefined);

  it('saves an address that leads to the page, and doctor checks it again', async () => {
    const { user, port, proxy, env, init } = await prepare(underPrefix);
    expect(await init(['--url', `${proxy.url}/code`])).toMatchObject({
      code: 0,
      output: expect.stringMatching(/Start Caraka/),
    });
    expect(user.config().review).toEqual({ url: `${proxy.url}/code/`, port });
    expect((await init()).output).toContain(`${proxy.url}/code/ leads to the review page.`);

    const doctor = async () =>
      JSON.parse((await user.run(['doctor', '--json'], { env })).output).checks.find(({ check }) => check === 'review');
    expect(await doctor()).toMatchObject({ status: 'ok' });
    user.home.writeConfig({ workspaces: [], review: { url: proxy.url, port } });
    expect(await doctor()).toMatchObject({ status: 'warn', message: expect.stringContaining('HTTP 404') });
  });

  it('says what is wrong with any other address or port, and saves nothing', async () => {
    const otherCaraka = await startOtherServer('caraka-review 0b9c6c1e-5d53-4a0e-9d56-3f0f6f7a2c11');
    const { user, page, proxy, init } = await prepare((path) => otherCaraka + path);
    const before = user.configText();
    for (const [args, advice, environment] of [
      [[], 'give the HTTPS address of your own proxy with --url'],
      [['--url', page], '--url: Use a whole address that starts with https://'],
      [['--url', proxy.url], `answers (HTTP 200), but not with the review page. Its proxy must forward it to ${page}`],
      [['--url', proxy.url], 'no certificate that a phone would accept', { NODE_EXTRA_CA_CERTS: undefined }],
      [['--url', `https://127.0.0.1:${await reservePort()}`], '(ECONNREFUSED). Check that its proxy is running.'],
      [['--url', proxy.url, '--port', new URL(otherCaraka).port], '(EADDRINUSE). Choose another'],
      [['--url', proxy.url, '--agent', 'codex'], '--agent does not go with `init review`'],
    ] as [string[], string, object?][]) {
      const { code, output } = await init(args, environment);
      expect(output).toContain(advice);
      expect(code).not.toBe(0);
    }
    expect(user.configText()).toBe(before);
  });

  it.runIf(hasTerminal)('asks again in a terminal, unless the user vouches for the address', async () => {
    const { user, port, page, proxy } = await prepare(underPrefix);
    installTailscale(user, join(user.home.base, 'unused.json'), {});
    const terminal = user.inTerminal(['init', 'review', '--port', `${port}`], proxy.env);
    await terminal.answer(/How should your phone reach/, KEYS.down + KEYS.enter);
    await terminal.sees(new RegExp(`forward an HTTPS address to ${page}`));
    await terminal.answer(/Which address\?/, `${proxy.url}/first${KEYS.enter}`);
    await terminal.answer(/HTTP 404[\s\S]*Save it anyway\?/);
    await terminal.answer(/first\/ is not saved[\s\S]*Which address\?/, `${proxy.url}/second${KEYS.enter}`);
    await terminal.answer(/HTTP 404[\s\S]*Save it anyway\?/, 'y');
    expect((await terminal.ended).code).toBe(0);
    expect(user.config().review.url).toBe(`${proxy.url}/second/`);
  });
});

function installTailscale({ bin }: { bin: string }, stateFile: string, state: object) {
  const script = `#!/bin/sh\nexec '${process.execPath}' '${resolve('test/support/fakes/tailscale.mjs')}' "$@"\n`;
  writeFileSync(join(bin, 'tailscale'), script, { mode: 0o755 });
  writeFileSync(stateFile, JSON.stringify({ calls: [], ...state }));
}

describe.runIf(canRun)('with Tailscale', () => {
  const STATUS = { BackendState: 'Running', Self: { DNSName: '127.0.0.1.' }, CertDomains: ['127.0.0.1'] };

  /** The user already serves every port below the loopback proxy's, which then acts as Tailscale's own. */
  async function prepareTailnet() {
    const rig = await prepare((path) => {
      const target = read().served.Web[site]?.Handlers['/'].Proxy;
      return target && target + path;
    });
    const { host: site, port: httpsPort } = new URL(rig.proxy.url);
    const ports = [443, ...Array.from({ length: Number(httpsPort) - 8443 }, (_, index) => 8443 + index)];
    const served = {
      TCP: Object.fromEntries(ports.map((port) => [port, { HTTPS: true }])),
      Web: { '127.0.0.1:443': proxyTo('http://127.0.0.1:3000') },
    };
    const read = () => JSON.parse(readFileSync(rig.env.FAKE_TAILSCALE, 'utf8'));
    const reset = (state = {}) =>
      installTailscale(rig.user, rig.env.FAKE_TAILSCALE, { status: STATUS, served, ...state });
    const changes = () => read().calls.filter((call) => !call.endsWith('status --json'));
    reset();
    return { ...rig, site, httpsPort, served, read, reset, changes };
  }

  it('serves the page on a free port, once, and leaves what the user serves', async () => {
    const { user, port, page, proxy, site, httpsPort, served, init, read, changes } = await prepareTailnet();
    const configBefore = user.configText();
    for (const _ of ['first', 'again']) {
      writeFileSync(user.home.config, configBefore);
      expect(await init()).toMatchObject({ code: 0, output: expect.stringContaining('to your tailnet only') });
    }
    expect(user.config().review).toEqual({ url: `${proxy.url}/`, port });
    expect(changes()).toEqual([`serve --bg --https=${httpsPort} ${page}`]);
    expect(read().served.Web).toEqual({ ...served.Web, [site]: proxyTo(page) });
  });

  it('stops serving again if the address fails its check', async () => {
    const { user, served, init, read, changes } = await prepareTailnet();
    expect((await init([], { NODE_EXTRA_CA_CERTS: undefined })).code).toBe(78);
    expect(changes()).toHaveLength(2);
    expect(read().served.Web).toEqual(served.Web);
    expect(user.config().review).toBeUndefined();
  });

  it('names the next step when Tailscale is not ready, and never exposes another program', async () => {
    const { user, page, init, reset, changes } = await prepareTailnet();
    const funnel = { Web: { '127.0.0.1:443': proxyTo(page) }, AllowFunnel: { '127.0.0.1:443': true } };
    for (const [state, advice] of [
      [{ isDaemonDown: true }, 'Tailscale failed: failed to connect to local tailscaled'],
      [{ status: { BackendState: 'NeedsLogin', Self: { DNSName: '' }, CertDomains: null } }, 'Run `tailscale up`'],
      [{ status: { ...STATUS, CertDomains: null } }, 'Turn on MagicDNS and HTTPS certificates'],
      [{ isOperatorMissing: true }, 'sudo tailscale set --operator=$USER'],
      [{ served: funnel }, 'to the whole internet'],
    ] as const) {
      reset(state);
      expect(await init()).toMatchObject({ code: 78, output: expect.stringContaining(advice) });
    }
    reset();
    expect((await init(['--port', new URL(await startOtherServer('private')).port])).code).toBe(78);
    expect(changes()).toEqual([]);
    expect(user.config().review).toBeUndefined();
  });
});

it.each([
  ['nothing', null, 443],
  ['a TCP forward', { TCP: { 443: {} } }, 8443],
  ['a command in a terminal', { TCP: { 443: {} }, Foreground: { a1: { TCP: { 8443: {} } } } }, 8444],
  ['a funnel with nothing behind it', { AllowFunnel: { 'pc.ts.net:443': true } }, 8443],
  ['the page over plain HTTP', { TCP: { 80: {} }, Web: { 'pc.ts.net:80': proxyTo('http://127.0.0.1:7720') } }, 443],
])('picks a free port when Tailscale serves %s', (_, served, httpsPort) => {
  expect(planServing(served, 'pc.ts.net', 7720)).toEqual({ state: 'free', httpsPort });
});
