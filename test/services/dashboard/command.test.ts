// `caraka dashboard` and its access control. The gateway is stopped unless a test starts it.

import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { buildHistory } from '../../../bench/history.ts';
import { sha256 } from '../../../shared/base/ids.ts';
import { currentProcessStamp } from '../../../shared/base/process.ts';
import { servicesFor } from '../../../shared/config/changes.ts';
import { dashboardFile, loginTicket } from '../../../shared/runtime/login-ticket.ts';
import { writeStatus } from '../../../shared/runtime/status.ts';
import { parseConfig } from '../../support/config.ts';
import { startCore } from '../../support/core.ts';
import { makeHome, type TestHome } from '../../support/home.ts';
import { listen, reservePort } from '../../support/listen.ts';
import { until } from '../../support/until.ts';
import { PANELS, runDashboard, signIn } from './rig.ts';

let home: TestHome;
const started = [];
async function start(flags = undefined, env = home.env) {
  started.push(await runDashboard(env, flags));
  return started.at(-1);
}
const statusUnder = (host, url, cookie) =>
  new Promise((resolve) => get(url, { headers: { host, cookie } }, (reply) => resolve(reply.resume().statusCode)));

function configuredHome() {
  const made = makeHome();
  made.writeConfig({ workspaces: [{ slug: 'shop', path: made.user }] });
  return made;
}

beforeEach(() => {
  home = configuredHome();
});
afterEach(async () => {
  await Promise.all(started.splice(0).map((dashboard) => dashboard.stop()));
  home.remove();
});

it('says what to do on every panel before the first start, in Indonesian too, and creates no database', async () => {
  home.writeConfig({ workspaces: [{ slug: 'shop', path: home.user }], language: 'id' });
  const visit = await signIn((await start()).link);
  for (const panel of PANELS)
    expect(await visit.text(panel), panel).toMatch(/lang="id".*class="empty"><strong>\w.*<p>\w/s);
  expect(await visit.text('runs')).toContain('Belum ada tugas');
  expect(existsSync(home.database)).toBe(false);
});

it('is found again after run/ is deleted, and leaves no login file when it stops', async () => {
  const dashboard = await start();
  const file = dashboardFile(home, dashboard.port);
  const before = readFileSync(file, 'utf8');
  rmSync(home.run, { recursive: true });
  await until('the login file', () => existsSync(file));
  expect(readFileSync(file, 'utf8')).toBe(before);
  await dashboard.stop();
  expect(existsSync(file)).toBe(false);
});

describe('with a history', () => {
  const history = configuredHome();
  let dashboard: Awaited<ReturnType<typeof runDashboard>>;
  let visit: Awaited<ReturnType<typeof signIn>>;
  beforeAll(async () => {
    buildHistory(history, { runs: 2500 });
    dashboard = await runDashboard(history.env);
    visit = await signIn(dashboard.link);
  });
  afterAll(async () => {
    await dashboard.stop();
    history.remove();
  });

  it('works while the gateway is stopped, leaves the database as it was, and is no part of the bridge', async () => {
    const digest = () => sha256(readFileSync(history.database, 'latin1'));
    const before = digest();
    for (const panel of PANELS) expect(await visit.text(panel), panel).toContain('The gateway is stopped');
    expect(digest()).toBe(before);
    expect(readdirSync(history.run).filter((file) => file.endsWith('.json'))).toEqual([]);
  });

  it('shows nothing without the cookie, and keeps the cookie to a path that it gives no stranger', async () => {
    const { origin, pathname } = new URL(visit.root);
    expect(visit.setCookie).toContain(`; Path=${pathname.slice(0, -1)}; HttpOnly; SameSite=Strict`);
    expect(pathname).toMatch(/^\/[0-9a-f]{24}\/$/);
    for (const url of [origin, ...[...PANELS, 'changes', 'nowhere'].map((panel) => visit.root + panel)])
      for (const cookie of ['', 'caraka=guess']) {
        const reply = await fetch(url, { headers: { cookie } });
        expect(reply.status, url).toBe(401);
        expect(await reply.text()).not.toContain(pathname);
      }
  });

  it('takes a link once and not late, and prints a fresh one for a dashboard that is running', async () => {
    const { key } = JSON.parse(readFileSync(dashboardFile(history, dashboard.port), 'utf8'));
    const withKey = (ticket) => new URL(`/?key=${ticket}`, visit.root);
    const late = loginTicket(key, Date.now() - 1);
    for (const link of [dashboard.link, withKey(late), withKey(loginTicket('other', Date.now() + 60_000)), withKey('')])
      expect((await fetch(link, { redirect: 'manual' })).status).toBe(401);
    const again = await start(['--port', dashboard.port, '--json'], history.env);
    expect(await again.ended).toBe(0);
    expect((await (await signIn(JSON.parse(again.output.stdout).url)).get('runs')).status).toBe(200);
  });

  it('refuses a foreign Host and every method but GET', async () => {
    for (const host of ['other.test', `127.0.0.1.other.test:${dashboard.port}`, 'localhost.test'])
      expect(await statusUnder(host, visit.root, visit.cookie), host).toBe(403);
    expect(await statusUnder('localhost:9000', visit.root, visit.cookie)).toBe(200);
    for (const method of ['POST', 'PUT', 'DELETE', 'HEAD'])
      expect((await fetch(visit.root, { method, headers: { cookie: visit.cookie } })).status).toBe(405);
  });

  it('bounds a search, says so, and offers the rest', async () => {
    const first = await visit.text('audit?q=gateway.started');
    expect(first).toContain('Searched 20,000 rows');
    const rest = await visit.text(first.match(/rel="next" href="(.*?)"/)[1].replaceAll('&amp;', '&'));
    expect(rest).toContain('<code class="event">gateway.started');
    expect(rest).not.toContain('Searched');
  });

  it('survives any query', async () => {
    const names = ['q', 'before', 'until', 'state', 'kind', 'outcome', 'workspace', 'session', 'run'];
    for (const panel of PANELS)
      for (const value of [`'"><b>%_\\`, '1e999.x', 'constructor', '\0']) {
        const reply = await visit.get(`${panel}?${new URLSearchParams(names.map((name) => [name, value]))}`);
        expect(reply.status, `${panel} ${value}`).toBe(200);
        expect(await reply.text()).not.toContain('"><b>%');
      }
    expect((await visit.get('runs/unknown')).status).toBe(404);
  });
});

it('calls a crashed service restarting while pm2 is there to bring it back, and stopped once it is not', async () => {
  const pidFile = join(home.user, 'pm2.pid');
  const common = { restarts: 0, streak: { since: 0, shortLives: 0 }, pm2Home: home.user };
  writeFileSync(pidFile, `${process.pid}`);
  writeStatus(home, { ...common, ...currentProcessStamp(), name: 'agent-runner', state: 'ready' });
  writeStatus(home, { ...common, ...currentProcessStamp(), birth: 'gone', name: 'gateway', state: 'crashed' });
  const visit = await signIn((await start()).link);
  const page = await visit.text('');
  expect(page).toContain('<span class="badge warn">Restarting</span>');
  expect(page).toContain('The gateway is stopped');
  rmSync(pidFile);
  expect(await visit.text('')).toContain('<span class="badge ">Stopped</span>');
});

it('forgets its cookies when it ends, and prints no link to whoever holds the port next', async () => {
  const first = await start(['--port', `${await reservePort()}`]);
  const visit = await signIn(first.link);
  const staleFile = readFileSync(dashboardFile(home, first.port));
  await first.stop();
  await start(['--port', first.port]);
  expect((await visit.get('')).status).toBe(401);

  const other = await listen(createServer());
  const { port } = new URL(other.url);
  // A crashed dashboard would leave this file behind.
  writeFileSync(dashboardFile(home, port), staleFile);
  const refused = await start(['--port', port]);
  await other.close();
  expect([await refused.ended, refused.link]).toEqual([1, '']);
  expect(refused.output.stderr).toContain(`Another program holds port ${port}`);
});

it('names the cause when the database cannot be read', async () => {
  writeFileSync(home.database, 'not a database, but long enough to look like the start of one');
  const reply = await (await signIn((await start()).link)).get('');
  expect([reply.status, await reply.text()]).toEqual([500, expect.stringMatching(/not a database.*caraka doctor/s)]);
});

it('binds another address only with a warning and an audit row, and as a service waits for its port', async () => {
  const flags = ['--host', '127.0.0.2', '--port', '0'];
  const refused = await start(flags);
  expect([await refused.ended, refused.link]).toEqual([1, '']);
  expect(refused.output.stderr).toContain('audit log first');

  const port = await reservePort();
  const spare = await listen(createServer(), port);
  const core = await startCore({ config: { dashboard: { port } } });
  try {
    await core.start('dashboard', 'degraded');
    await spare.close();
    await core.until('the port to be taken over', () => core.health('dashboard').state === 'ready');
    const joined = await start([], core.env);
    expect(await joined.ended).toBe(0);
    expect(await (await signIn(joined.link)).text('')).toMatch(/dashboard<small>127\.0\.0\.1:\d+/);

    // Only Linux gives the loopback interface more addresses than one.
    const host = process.platform === 'linux' ? '127.0.0.2' : '::1';
    const exposed = await start(['--host', host, '--port', '0'], core.env);
    expect(exposed.output.stderr).toContain('plain HTTP');
    expect(core.audit('dashboard.exposed').map(({ detail }) => JSON.parse(detail).host)).toEqual([host]);
    expect((await (await signIn(exposed.link)).get('')).status).toBe(200);
  } finally {
    await core.close();
  }
});

it('shows the config that is in effect, and not an edit that waits or is broken', async ({ onTestFinished }) => {
  const core = await startCore({ config: { containment: false } });
  onTestFinished(core.close);
  const visit = await signIn((await start(['--port', '0'], core.env)).link);
  const blog = { slug: 'blog', agent: 'scripted', path: core.home.makeWorkspace('blog') };
  core.configure({ workspaces: [...core.workspaces, blog] });
  await core.until('the new workspace', async () => (await visit.text('policy')).includes(blog.path));
  for (const edit of [{ limits: { messagesPerMinute: 777 } }, { workspaces: 3 }]) {
    core.configure(edit);
    const policy = await visit.text('policy');
    expect([policy.includes(blog.path), policy.includes('>777<')]).toEqual([true, false]);
  }
});

it('follows edits of the config while the gateway is stopped, and keeps the last good one', async () => {
  const visit = await signIn((await start()).link);
  home.writeConfig({ workspaces: [{ slug: 'blog', path: home.user }], language: 'id' });
  expect(await visit.text('policy')).toMatch(/Kebijakan.*blog/s);
  home.writeConfig({ workspaces: 3 });
  expect(await visit.text('policy')).toMatch(/Kebijakan.*blog/s);
});

it('prints another link for a second --port 0, unless the running dashboard has a port that others can foresee', async () => {
  const fixed = await start(['--port', `${await reservePort()}`]);
  const first = await start();
  const second = await start();
  expect(first.port).not.toBe(fixed.port);
  expect(second.port).toBe(first.port);
  expect(await second.ended).toBe(0);
  expect((await (await signIn(second.link)).get('')).status).toBe(200);
});

it('joins the process list with a dashboard section, even an empty one', () => {
  const listFor = (text) => servicesFor(parseConfig(home, `workspace: { path: . }\n${text}`));
  expect(listFor('')).not.toContain('dashboard');
  for (const text of ['dashboard:', 'dashboard: {}', 'dashboard: { port: 8080 }'])
    expect(listFor(text), text).toContain('dashboard');
});
