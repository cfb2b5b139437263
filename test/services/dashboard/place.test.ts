// In Chromium at a phone's width, a page keeps the reader's place through live updates, filters and links.
import { createServer } from 'node:http';
import fc from 'fast-check';
import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { buildHistory } from '../../../bench/history.ts';
import { type Bridge, startBridge } from '../../support/bridge.ts';
import { shell } from '../../support/fakes/agent.ts';
import { listen } from '../../support/listen.ts';
import { hasTools } from '../../support/tools.ts';
import { launchChromium, runDashboard } from './rig.ts';

describe.runIf(hasTools('chromium'))('in Chromium', () => {
  let bridge: Bridge;
  let dashboard: Awaited<ReturnType<typeof runDashboard>>;
  let browser: Browser;
  let page: Page;
  let root: string;
  const scriptErrors = [];
  const freshLink = async () => (await runDashboard(bridge.env, ['--port', dashboard.port])).link;
  const focusedHref = () => page.evaluate(() => document.activeElement.getAttribute('href'));
  const focusedTop = () => page.evaluate(() => document.activeElement.getBoundingClientRect().top);
  const untilInView = (selector: string) =>
    bridge.until(`${selector} to be in view`, () =>
      page.evaluate((wanted) => {
        const box = document.querySelector(wanted)?.getBoundingClientRect();
        return box?.height > 0 && box.top >= 0 && box.top < innerHeight;
      }, selector),
    );

  /** Runs a task with a card, which adds a row at the top of every list. Resolves once the page shows its end. */
  async function addRows() {
    const { owner, agent } = bridge;
    const task = agent.script([{ ask: shell('rm a') }, { say: 'Over.' }]);
    owner.say(task.prompt);
    owner.tap(await owner.card('rm a'), 'Allow');
    await owner.sees('Over.');
    const newestRow = bridge.db().prepare('SELECT max(id) FROM audit').pluck().get();
    await bridge.until('the page to catch up', async () => {
      return Number.parseInt(await page.locator('#live').getAttribute('data-revision'), 10) >= Number(newestRow);
    });
  }

  beforeAll(async () => {
    browser = await launchChromium();
    bridge = await startBridge({
      prepare: (home) => buildHistory(home, { runs: 300, days: 20 }),
    });
    dashboard = await runDashboard(bridge.env);
    const context = await browser.newContext({ viewport: { width: 390, height: 800 } });
    page = await context.newPage();
    await page.goto(dashboard.link);
    await page.getByRole('navigation').waitFor();
    root = page.url();
    await page.close();
  });
  beforeEach(async () => {
    page = await page.context().newPage();
    page.on('pageerror', (error) => scriptErrors.push(error.message));
  });
  afterEach(async () => {
    await page.close();
    expect(scriptErrors.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    await dashboard?.stop();
    await bridge?.close();
  });

  it.each(['sessions', 'runs', 'approvals', 'audit'])(
    'keeps the focused row of %s where it is on the screen, and has the focus on it after Back',
    async (panel) => {
      await page.goto(root + panel);
      const link = page.locator('tbody a').nth(12);
      await link.evaluate((element) => element.scrollIntoView({ block: 'center' }));
      await link.focus();
      const [href, top] = [await focusedHref(), await focusedTop()];
      await addRows();
      expect(await focusedHref()).toBe(href);
      await bridge.until('the row to be where it was', async () => Math.abs((await focusedTop()) - top) < 2);

      await page.keyboard.press('Enter');
      await page.waitForURL(new URL(href, root).href);
      await page.goBack();
      expect(await focusedHref()).toBe(href);
      await untilInView(':focus');
    },
  );

  it('shows a new card while text is selected, and keeps the selection', async () => {
    const { owner, agent } = bridge;
    await page.goto(root);
    await page.evaluate(() => getSelection().selectAllChildren(document.querySelector('.band')));
    owner.say(agent.script([{ ask: shell('rm selected') }, { say: 'Over.' }]).prompt);
    const card = await owner.card('rm selected');
    try {
      await page.getByRole('link', { name: 'rm selected' }).waitFor();
      expect(await page.evaluate(() => `${getSelection()}`)).toBe('Last 14 days');
    } finally {
      owner.tap(card, 'Allow');
      await owner.sees('Over.');
    }
  });

  it('patches any content into exactly the new content', async () => {
    const { content } = fc.letrec<{ content: string }>((tie) => ({
      content: fc
        .array(
          fc.oneof(
            { maxDepth: 3 },
            fc.constantFrom('a', 'b', ' '),
            fc
              .tuple(
                fc.constantFrom('div', 'span'),
                fc.constantFrom('', 'data-key=1', 'data-key=2', 'class=c'),
                tie('content'),
              )
              .map(([tag, attribute, inner]) => `<${tag} ${attribute}>${inner}</${tag}>`),
          ),
          { maxLength: 5 },
        )
        .map((parts) => parts.join('')),
    }));
    await page.goto(`${root}policy`);
    const patch = await page.evaluateHandle(`import('/assets/patch.js')`);
    const mismatches = await patch.evaluate(
      ({ patchNode }, pairs) => {
        const parse = (innerHTML) => Object.assign(document.createElement('div'), { innerHTML });
        return pairs.filter(([before, after]) => {
          const node = parse(before);
          patchNode(node, parse(after));
          return !node.isEqualNode(parse(after));
        });
      },
      fc.sample(fc.tuple(content, content), { seed: 1, numRuns: 300 }),
    );
    expect(mismatches).toEqual([]);
  });

  it('keeps the other filters when one that came from a link is taken off', async () => {
    await page.goto(`${root}sessions`);
    await page.locator('tbody a').last().click();
    await page.getByRole('searchbox').fill('claude');
    await page.getByLabel('Any state').selectOption('done');
    await page.waitForURL(/q=claude&state=done.*session=/);
    await page.locator('.chip').click();
    await page.waitForURL((url) => !url.searchParams.has('session'));
    expect(page.url()).toContain('q=claude&state=done');
    expect(await page.getByRole('searchbox').inputValue()).toBe('claude');
  });

  it('leads to a card that comes after the first page of a long run', async () => {
    const { owner, agent } = bridge;
    const task = agent.script([{ wait: true }, { ask: shell('rm late') }, { say: 'Over.' }]);
    owner.say(task.prompt);
    await task.event('wait');
    bridge.alter(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 320)
      INSERT INTO audit (id, at, event, actor, run, detail, hash)
      SELECT newest + i, at, 'request.allowed', 'caraka', (SELECT id FROM runs ORDER BY seq DESC),
        '{"name":"Read a.txt","by":"read"}', ''
      FROM n, (SELECT max(id) AS newest, at FROM audit)`);
    task.release();
    owner.tap(await owner.card('rm late'), 'Allow');
    await owner.sees('Over.');
    await page.goto(`${root}approvals`);
    await page.getByRole('link', { name: 'rm late' }).click();
    await page.waitForURL(/#card-/);
    await untilInView('article:target');
    expect(await page.locator('article:target pre').textContent()).toBe('rm late');
    await page.getByRole('link', { name: 'From the start' }).click();
    await page.getByText('Task received').waitFor();
  });

  it('signs in from a link that is clicked on another site', async () => {
    const link = await freshLink();
    const site = await listen(
      createServer((_, reply) => reply.writeHead(200, { 'Content-Type': 'text/html' }).end(`<a href="${link}">Go</a>`)),
    );
    const stranger = await browser.newPage();
    try {
      // To a browser, localhost and 127.0.0.1 are different sites.
      await stranger.goto(site.url.replace('127.0.0.1', 'localhost'));
      await stranger.getByRole('link').click();
      await stranger.waitForURL(root);
      expect(await stranger.locator('h1').textContent()).toBe('Overview');
    } finally {
      await stranger.context().close();
      await site.close();
    }
  });

  // This test comes last, since it stops the dashboard.
  it('says within sight that a scrolled page is no longer live', async () => {
    await page.goto(`${root}audit`);
    await page.evaluate(() => scrollTo(0, 2000));
    await dashboard.stop();
    await page.getByRole('alert').waitFor();
    await untilInView('[role=alert]');
  });
});
