// Chromium on the dashboard of a running bridge, with the content security policy in force.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { buildHistory } from '../../../bench/history.ts';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { edit, shell } from '../../support/fakes/agent.ts';
import { listen, reservePort } from '../../support/listen.ts';
import { hasTools } from '../../support/tools.ts';
import { launchChromium, PANELS, runDashboard } from './rig.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const COMMAND = `curl '</pre><script>alert(2)</script>'`;
const NOTE = '<b hx-get="/x" hx-trigger="load">tabs</b> & spaces';
const [LATE_IN_PROMPT, ANSWER] = ['quinceprompt', 'quinceanswer'];
/** What htmx logs when a search takes the place of a request in flight. A request that fails logs other errors too. */
const SUPERSEDED = ['htmx:afterRequest', 'htmx:sendAbort'];

describe.runIf(hasTools('chromium'))('in Chromium', () => {
  let bridge: Bridge;
  let dashboard: Awaited<ReturnType<typeof runDashboard>>;
  let browser: Browser;
  let page: Page;
  let root: string;
  const errors = [];
  const see = (text, within = 'main') =>
    page.locator(within).getByText(text).filter({ visible: true }).first().waitFor();
  const open = (name) => page.getByRole('navigation').getByRole('link', { name }).click();

  beforeAll(async () => {
    browser = await launchChromium();
  });
  beforeEach(async () => {
    bridge = await startBridge({
      workspaces: [{ slug: 'shop', files: { 'a.txt': 'old\n' } }],
      config: { memory: { provider: 'local' } },
      prepare: (home) => buildHistory(home, { runs: 120, days: 20 }),
    });
    dashboard = await runDashboard(bridge.env, ['--port', `${await reservePort()}`]);
    page = await (await browser.newContext()).newPage();
    page.on('console', (message) => {
      if (['error', 'warning'].includes(message.type()) && !SUPERSEDED.includes(message.text()))
        errors.push(message.text());
    });
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('request', (request) => new URL(request.url()).port === dashboard.port || errors.push(request.url()));
    const reply = await page.goto(dashboard.link);
    expect(reply.headers()['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';(?!.*unsafe)/);
    await page.getByRole('navigation').waitFor();
    root = page.url();
  });
  afterEach(async () => {
    await page?.context().close();
    await dashboard?.stop();
    await bridge?.close();
    expect(errors.splice(0)).toEqual([]);
  });
  afterAll(() => browser?.close());

  /** Gives a task full of markup, opens its page while it runs, and stays there until it has ended. */
  async function followRun() {
    const { owner, agent } = bridge;
    await see('Nothing waits for you');
    const task = agent.script([{ ask: edit('a.txt', 'new', 'old') }, { ask: shell(COMMAND) }, { say: ANSWER }]);
    owner.say(`${MARKUP} ${'and so on '.repeat(12)}${LATE_IN_PROMPT} ${task.prompt}`);
    const first = await owner.card();
    await see(MARKUP);
    await page.getByRole('link', { name: 'Edit a.txt' }).click();
    await see('Undecided');
    owner.tap(first, 'Allow');
    owner.tap(await owner.card(), 'Reject');
    await see('Answer delivered');
  }

  it('follows a run live, with its coloured diff and who decided, and shows markup as text', async () => {
    const { owner } = bridge;
    await followRun();
    expect(await page.locator('h1').textContent()).toContain(MARKUP);
    expect(await page.locator('article pre').last().textContent()).toBe(COMMAND);
    const verdicts = await page.locator('article footer').allTextContents();
    expect(verdicts).toEqual(
      ['Allowed', 'Rejected'].map((word) => expect.stringContaining(`${word} by telegram:${owner.id}`)),
    );
    // Reads the lines in one step, since a live update may replace the elements that a locator has found.
    const lines = await page.evaluate(() =>
      [...document.querySelectorAll('.diff :is(.removed, .added)')].map((line) => [
        getComputedStyle(line.firstChild, '::after').content + line.textContent,
        getComputedStyle(line).backgroundColor,
      ]),
    );
    expect(lines.map(([text]) => text)).toEqual(['"−"1old', '"+"1new']);
    expect(lines[0][1]).not.toBe(lines[1][1]);
  });

  it('opens every panel at both widths and in both themes, and none shows a prompt or an answer', async () => {
    await followRun();
    const run = page.url();
    bridge.owner.say(`/remember ${NOTE}`);
    const shown = {
      Sessions: MARKUP,
      Runs: MARKUP,
      Approvals: COMMAND,
      Audit: COMMAND,
      Policy: 'Operator',
      Memory: NOTE,
    };
    for (const [name, text] of Object.entries(shown)) {
      await open(name);
      await see(text);
    }
    await see('From a prompt and its answer');

    const backgrounds = new Set();
    for (const url of [...PANELS.map((panel) => root + panel), run]) {
      await page.goto(url);
      expect(await page.locator('main :is(img, script, b[hx-get])').count(), url).toBe(0);
      expect(await page.content(), url).not.toMatch(new RegExp(`${LATE_IN_PROMPT}|${ANSWER}`));
      for (const [width, colorScheme] of [
        [360, 'dark'],
        [1280, 'light'],
      ] as const) {
        await page.setViewportSize({ width, height: 800 });
        await page.emulateMedia({ colorScheme });
        expect(await page.evaluate(() => document.documentElement.scrollWidth), url).toBeLessThanOrEqual(width);
        backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
      }
    }
    expect(backgrounds.size).toBe(2);
  });

  it('searches, filters and pages from the keyboard, and a live update keeps the focus', async () => {
    await page.goto(`${root}runs`);
    await page.getByRole('link', { name: 'Older' }).press('Enter');
    await see('Newest');
    await page.waitForLoadState();
    await page.keyboard.press('/');
    await page.keyboard.type('refunds');
    await page.getByLabel('Any state').selectOption('done');
    await page.waitForURL(/runs\?q=refunds&state=done/);
    const rows = page.locator('tbody tr');
    await bridge.until('the filtered rows', async () => {
      const texts = await rows.allTextContents();
      return texts.length && texts.every((text) => /refunds.*Done/s.test(text));
    });

    const link = rows.getByRole('link').nth(2);
    const href = await link.getAttribute('href');
    await link.focus();
    const revision = await page.locator('#live').getAttribute('data-revision');
    bridge.owner.say('/status');
    await page.locator(`#live:not([data-revision="${revision}"])`).waitFor();
    expect(await page.evaluate(() => document.activeElement.getAttribute('href'))).toBe(href);
    expect(await link.textContent()).toContain('refunds');
  });

  it('puts off a live update while a link is pressed, so that the click counts', async () => {
    await page.goto(`${root}runs`);
    await page.locator('tbody a').first().hover();
    await page.mouse.down();
    const revision = await page.locator('#live').getAttribute('data-revision');
    const updated = page.waitForRequest(`${root}runs`);
    bridge.owner.say('/status');
    await updated;
    await page.locator('#live:not(.htmx-request)').waitFor();
    expect(await page.locator('#live').getAttribute('data-revision')).toBe(revision);
    await page.mouse.up();
    await page.waitForURL(/runs\/[\w-]+$/);
  });

  it('sends no cookie to another port of the same host', async () => {
    const other = await listen(createServer((request, reply) => reply.end(request.headers.cookie ?? 'no cookie')));
    const tab = await page.context().newPage();
    expect(await (await tab.goto(other.url)).text()).toBe('no cookie');
    await tab.close();
    await other.close();
  });

  it('says when the dashboard has gone, and takes no page from what holds the port next', async () => {
    await page.goto(root);
    await dashboard.stop();
    await see('no longer live');
    const asked = [];
    const next = createServer((request, reply) => {
      asked.push(request.url.split('/').at(-1));
      reply.writeHead(200, { 'Content-Type': 'text/event-stream' }).end('retry: 10\ndata: guess 1\n\n');
    });
    await once(next.listen(dashboard.port, '127.0.0.1'), 'listening');
    await bridge.until('the page to have heard from it', () => asked.length > 2);
    await see('no longer live');
    await page.close();
    next.close().closeAllConnections();
    expect(asked.filter((path) => path !== 'changes' && !path.endsWith('.svg'))).toEqual([]);
    // The browser reports the connections that broke.
    errors.length = 0;
  });
});
