// The review page in Chromium, on a phone's screen, through the real processes.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { startBridgeOn } from '../../conformance/driver.ts';
import { slackPlatform } from '../../conformance/drivers/slack.ts';
import { launchChromium } from '../../services/dashboard/rig.ts';
import { edit, shell } from '../../support/fakes/agent.ts';
import { hasTools } from '../../support/tools.ts';
import { commandFor, newPhone, startReview } from './rig.ts';

const MARKUP = '</code><img src=x onerror=alert(1)><script>alert(2)</script>';
const SECRET = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);

const lines = (count, name = 'step') =>
  Array.from({ length: count }, (_, index) => `export const ${name}${index + 1} = ${index + 1};\n`).join('');

const BEFORE = {
  'README.md': '# Shop\n',
  'assets/logo.png': PIXEL,
  'src/cart.ts': lines(120),
  'src/legacy.ts': 'export const legacy = true;\n',
  'src/old-name.ts': lines(10, 'kept'),
  'src/prices.ts': 'export const vat = 0.1;\nexport const currency = "IDR";\n',
  'src/view.html': '<p>Total</p>\n',
  'test/cart.test.ts': 'it("adds", () => {});\n',
};
const TWELVE_FILES = {
  '.env': 'PASSWORD=quincepassword\n',
  'README.md': `# Shop\n\n${'A long line that must wrap on a phone. '.repeat(8)}${'x'.repeat(200)}\n`,
  'assets/icon.svg': '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(3)"></svg>\n',
  'assets/logo.png': Buffer.concat([PIXEL, Buffer.from('newer')]),
  'src/cart.ts': lines(120).replace('step60 = 60', 'step60 = discount(60)'),
  'src/client.ts': `export const client = connect('${SECRET}');\n`,
  'src/legacy.ts': null,
  'src/new-name.ts': lines(10, 'kept'),
  'src/old-name.ts': null,
  'src/prices.ts': 'export const vat = 0.11;\nexport const currency = "IDR";\n',
  'src/view.html': `<p>Total</p>\n${MARKUP}\n`,
  'test/cart.test.ts': 'it("adds", () => {});\nit("discounts", () => {});\n',
  'test/prices.test.ts': 'it("taxes", () => {});\n',
};

describe.runIf(hasTools('chromium'))('in Chromium', { timeout: 180_000 }, () => {
  let browser;
  let rig;
  let phone;
  const inShop = (path) => join(rig.workspaces[0].path, path);
  const open = (message, launch) => phone.open(rig.local(rig.tg.openApp(message, launch)));
  async function start() {
    rig = await startReview({ workspaces: [{ slug: 'shop', files: BEFORE }] });
  }
  async function openOverview() {
    rig.owner.say('/review');
    return open(await rig.owner.card('Review'));
  }

  beforeAll(async () => {
    browser = await launchChromium();
  });
  beforeEach(async () => {
    phone = await newPhone(browser);
  });
  afterEach(async () => {
    await phone.context.close();
    await rig?.close();
    rig = undefined;
    expect(phone.errors).toEqual([]);
  });
  afterAll(() => browser?.close());

  it('reviews twelve files from their button, sends two comments, undoes a file and decides a card', async () => {
    await start();
    const evidence = await rig.turn('Add discounts', TWELVE_FILES);
    const first = await open(evidence);
    await first.sees('12 files');
    expect(await first.page.getByRole('navigation').getByRole('listitem').count()).toBe(12);
    await first.jumpTo('src/cart.ts');
    await first.comment('src/cart.ts', 'discount(60)', 'Round this down.');
    await first.file('src/cart.ts').getByRole('checkbox').tap();
    await first.jumpTo('src/prices.ts');
    await first.comment('src/prices.ts', 'vat = 0.1;', `Why not 10%? ${MARKUP}`);
    await first.page.close();

    const { page, file, button, sheet, sees, jumpTo } = await open(evidence);
    await button('Files: 1 of 12 read').waitFor();
    expect(await file('src/cart.ts').locator('.diff').isVisible()).toBe(false);
    expect(await (await jumpTo('src/prices.ts')).getByRole('textbox').inputValue()).toBe(`Why not 10%? ${MARKUP}`);

    await button('Undo src/prices.ts').tap();
    await sheet.getByText('src/prices.ts').first().waitFor();
    expect(readFileSync(inShop('src/prices.ts'), 'utf8')).toContain('0.11');
    await sheet.getByRole('button', { name: 'Undo', exact: true }).tap();
    await sheet.waitFor({ state: 'hidden' });
    expect(readFileSync(inShop('src/prices.ts'), 'utf8')).toBe(BEFORE['src/prices.ts']);
    expect(readFileSync(inShop('src/cart.ts'), 'utf8')).toBe(TWELVE_FILES['src/cart.ts']);

    await button('Redo src/prices.ts').waitFor();

    const followUp = rig.agent.script([{ ask: shell('npm test') }, { say: 'Fixed.' }]);
    await button('Send 2 comments').tap();
    await sheet.getByLabel('Anything else').fill(`Then run the tests. ${followUp.prompt}`);
    await button('Send to the agent').tap();
    await sees('Sent to the agent.');
    const { text } = await followUp.event('prompt');
    expect(text).toMatch(/src\/cart\.ts:60: Round this down.*discount\(60\).*src\/prices\.ts:1 .*Why not 10%/s);
    await button('Comment').waitFor();

    await page.getByRole('link', { name: 'Overview' }).tap();
    await page.getByRole('link', { name: 'npm test' }).tap();
    await button('Allow').tap();
    await sees(/Allowed|chose/);
    await rig.owner.sees('Fixed.');
    await rig.owner.sees('Allowed');
    expect(followUp.events('outcome').map(({ outcome }) => outcome)).toEqual(['allow_once']);
    expect(followUp.events('prompt')).toHaveLength(1);
  });

  it('shows each kind of file safely, wraps lines, expands context, and undoes and redoes the turn', async () => {
    await start();
    const { page, button, sheet, sees, jumpTo } = await open(await rig.turn(`Fix ${MARKUP}`, TWELVE_FILES));
    await page.getByRole('heading', { name: 'Fix </code><img' }).waitFor();
    await (await jumpTo('src/view.html')).getByText(MARKUP).waitFor();
    await (await jumpTo('assets/icon.svg')).getByText('alert(3)').waitFor();
    await (await jumpTo('src/new-name.ts')).getByText('Renamed from src/old-name.ts').waitFor();
    await (await jumpTo('src/client.ts')).locator('.row', { hasText: 'connect(' }).waitFor();
    await (await jumpTo('.env')).locator('.remark').waitFor();
    const longLine = (await jumpTo('README.md')).locator('.row', { hasText: 'A long line' });
    expect(await longLine.evaluate((row) => row.scrollWidth)).toBeLessThanOrEqual(390);
    await (await jumpTo('assets/logo.png')).getByAltText('After').waitFor();
    const widths = await page
      .locator('img')
      .evaluateAll((all) => Promise.all(all.map((img) => img.decode().then(() => img.naturalWidth))));
    expect(widths).toEqual([1, 1]);
    expect(await page.content()).not.toMatch(new RegExp(`quincepassword|${SECRET}|<svg xmlns="`));

    const cart = await jumpTo('src/cart.ts');
    expect(await cart.locator('.added mark').allTextContents()).toContainEqual(expect.stringContaining('discount'));
    await cart.locator('[data-expand="up"]').first().tap();
    await cart.locator('[data-line="37"]', { hasText: 'step37 = 37' }).waitFor();
    expect(await cart.locator('[data-line="36"]').count()).toBe(0);

    await button('Undo task').tap();
    await sheet.getByRole('button', { name: 'Undo', exact: true }).tap();
    await sees('This task is undone.');
    expect(existsSync(inShop('src/legacy.ts'))).toBe(true);
    await button('Redo').tap();
    await sheet.getByRole('button', { name: 'Redo', exact: true }).tap();
    await button('Undo task').waitFor();
    expect(existsSync(inShop('src/legacy.ts'))).toBe(false);

    await rig.turn('Change it again', { 'src/prices.ts': 'export const vat = 0.12;\n' });
    await (await jumpTo('src/prices.ts')).getByRole('button', { name: 'Undo' }).tap();
    await sheet.getByText('Nothing was changed').waitFor();
  });

  it('loads a large change as it is scrolled, and carries on after the service and the gateway are killed', async () => {
    await start();
    const small = Array.from({ length: 150 }, (_, index) => [`pages/page${index + 100}.ts`, lines(3, `page${index}x`)]);
    const edits = { 'big.ts': lines(3000), ...Object.fromEntries(small) };
    const { page, file, sees, jumpTo, comment, button } = await open(await rig.turn('Generate pages', edits));
    await sees('151 files');
    expect(await page.locator('.row').count()).toBeLessThan(1000);

    await rig.stop('review', 'SIGKILL');
    await sees('No connection');
    await jumpTo('pages/page249.ts');
    await rig.kill('gateway');
    await rig.start('review');
    await comment('pages/page249.ts', 'page149x3', 'The last line.');
    await page.getByText('No connection').waitFor({ state: 'hidden' });
    await button('Send 1 comment').waitFor();

    await (await jumpTo('big.ts')).locator('.window').last().scrollIntoViewIfNeeded();
    await file('big.ts').locator('[data-line="3000"]', { hasText: 'step3000' }).waitFor();
  });

  it('keeps its place as files load above it', async () => {
    await start();
    const wrapped = Array.from({ length: 60 }, (_, index) => [
      `f${index + 10}.md`,
      `${'word '.repeat(40)}\n`.repeat(12),
    ]);
    const { file, jumpTo } = await open(await rig.turn('Write prose', Object.fromEntries(wrapped)));
    await (await jumpTo('f50.md')).locator('.row').first().waitFor();
    await rig.until('the file above to grow', async () => (await file('f49.md').boundingBox()).height > 800);
    await rig.until('the file to be at the top', async () => Math.abs((await file('f50.md').boundingBox()).y) < 20);
  });

  it('rejects a long request with comments, by keyboard, and follows a tap in the chat', async () => {
    await start();
    const task = rig.agent.script([{ ask: edit('src/tax.ts', lines(200, 'tax')) }, { wait: true }]);
    rig.owner.say(task.prompt);
    const { page, file, button, sees } = await open(await rig.owner.card('tax1'));
    await file('src/tax.ts').getByRole('checkbox').focus();
    for (const key of ['Tab', 'ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await page.keyboard.type('Name this better.');
    await page.keyboard.press('Escape');
    expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Added line 3');
    await button('Send 1 comment').press('Enter');
    task.rewrite([{ say: 'Understood.' }]);
    await button('Reject with comments').press('Enter');
    expect((await task.event('outcome')).outcome).toBe('reject_once');
    await sees('Rejected');
    task.release();
    await rig.until('the note', () =>
      rig.agent.events().find(({ text }) => /tax\.ts\D+3.*Name this better/s.test(text)),
    );
    await rig.settled();

    const next = rig.agent.script([{ ask: edit('src/fees.ts', lines(200, 'fee')) }]);
    rig.owner.say(next.prompt);
    const card = await rig.owner.card('fee1');
    const second = await open(card);
    await second.button('Allow').waitFor();
    rig.owner.tap(card, 'Reject');
    await second.button('Allow').waitFor({ state: 'detached' });
    await second.sees('Rejected');
  });

  it('keeps the overview live, answers a question, and goes back by the back button of the app', async () => {
    await start();
    const { page, app, button, sees } = await openOverview();
    await sees('Nothing waits for you');
    const task = rig.agent.script([{ question: { text: 'Which currency?', options: ['Rupiah', 'Euro'] } }]);
    rig.owner.say(`Price the cart ${task.prompt}`);
    await sees('Price the cart');
    await page.getByRole('link', { name: 'Which currency?' }).tap();
    await button('Rupiah').waitFor();
    const backButton = () => app.events.findLast(({ name }) => name === 'web_app_setup_back_button').is_visible;
    await rig.until('the back button', backButton);
    await page.getByLabel('Or write your own answer').fill('Yen');
    await button('Send answer').tap();
    expect(JSON.stringify((await task.event('answer')).answer)).toContain('Yen');
    await button('Rupiah').waitFor({ state: 'detached' });
    await app.send('back_button_pressed');
    await sees('Nothing waits for you');
    await rig.until('the back button to go', () => !backButton());
  });

  it("follows the app's theme and safe areas, and stays signed in through a reload with old launch data", async () => {
    await start();
    const { page, app, sees } = await openOverview();
    await sees('Recent changes');
    const styleOfBody = (name) => page.evaluate((property) => getComputedStyle(document.body)[property], name);
    expect(await styleOfBody('backgroundColor')).toBe('rgb(239, 239, 243)');
    await app.send('theme_changed', { theme_params: { bg_color: '#17212b', text_color: '#f5f5f5' } });
    await app.send('safe_area_changed', { top: 20, bottom: 34 });
    expect([await styleOfBody('colorScheme'), await styleOfBody('paddingBottom')]).toEqual(['dark', '34px']);
    expect(page.url()).not.toContain('#');
    await page.reload();
    await sees('Recent changes');
    expect(await styleOfBody('backgroundColor')).toBe('rgb(23, 33, 43)');

    const earlier = new URLSearchParams({ tgWebAppData: rig.tg.initData({ authDate: 1 }) });
    const address = page.url();
    await page.goto('about:blank');
    await page.goto(`${address}#${earlier}`);
    await sees('Recent changes');
  });

  it('keeps one draft across two tabs, and never lets a new line of a command pass for a wrapped one', async () => {
    await start();
    const evidence = await rig.turn('Raise the tax', { 'src/prices.ts': TWELVE_FILES['src/prices.ts'] });
    const older = await open(evidence);
    await older.button('Comment').waitFor();
    const newer = await open(evidence);
    await newer.comment('src/prices.ts', 'vat = 0.11', 'Why 11%?');
    await older.page.bringToFront();
    await older.button('Send 1 comment').waitFor();
    await older.file('src/prices.ts').getByRole('checkbox').tap();
    await (await open(evidence)).button('Send 1 comment').waitFor();

    const command = `npm test # ${'and so on '.repeat(12)}${' '.repeat(90)}to the end\ntouch second`;
    rig.owner.say(rig.agent.script([{ ask: shell(command) }]).prompt);
    await rig.owner.card('touch second');
    await older.page.bringToFront();
    await older.page.getByRole('link', { name: 'Overview' }).tap();
    await older.page.getByRole('link', { name: 'npm test' }).tap();
    const shown = await older.page.locator('.request pre').evaluate((pre) => {
      const lefts = [...pre.children].flatMap((line) => {
        const range = new Range();
        range.selectNodeContents(line);
        return [...range.getClientRects()].map(({ left }) => left);
      });
      const atEdge = lefts.filter((left) => left === lefts[0]).length;
      return { atEdge, wraps: lefts.length > 3, ligatures: getComputedStyle(pre).fontVariantLigatures };
    });
    expect(shown).toEqual({ atEdge: 2, wraps: true, ligatures: 'none' });
  });

  it('merges a fork from its card', async () => {
    await start();
    const command = commandFor({ 'docs/fees.md': 'Fees are 2%.\n' }, rig.home.base);
    const task = rig.agent.script([{ ask: shell(command), execute: true }, { say: 'Done.' }]);
    rig.owner.say(`/fork Document the fees ${task.prompt}`);
    rig.owner.tap(await rig.owner.card('cp -R'), 'Allow');
    const { file, button, sheet, sees } = await open(await rig.owner.card('Merge this into'));
    await file('docs/fees.md').getByText('Fees are 2%.').waitFor();
    await button('More options').tap();
    await sheet.getByRole('button', { name: 'Discard' }).waitFor();
    await sheet.getByRole('button', { name: 'Merge' }).tap();
    await sees('Merged into');
    expect(readFileSync(inShop('docs/fees.md'), 'utf8')).toBe('Fees are 2%.\n');
    await rig.owner.sees('Merged into');
  });

  it('signs in once by a link from another channel, in Indonesian, and is wiped by /lock', async () => {
    const slack = await slackPlatform();
    rig = await startReview({ config: { language: 'id' } }, (options) => startBridgeOn({ slack }, options));
    await rig.users.slack.say('!review');
    const link = rig.local(/https:\S+code=\w+/.exec((await rig.users.slack.sees('#code=')).text)[0]);
    expect((await fetch(link)).status).toBe(200);

    const { page, sees } = await phone.open(link);
    await sees('Tidak ada yang menunggu Anda');
    expect(await page.locator('html').getAttribute('lang')).toBe('id');
    await (await phone.open(link)).sees('sudah dipakai');
    await page.bringToFront();
    await rig.users.slack.say('!lock');
    await sees('Anda sudah keluar');
    expect(await page.locator('main').textContent()).not.toContain('Perubahan terbaru');
  });
});
