// The diff view in Chromium, at the width of a phone.
import { readFileSync } from 'node:fs';
import { createTwoFilesPatch } from 'diff';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { drawRows } from '../../../shared/web/diff/draw.ts';
import { readDiff } from '../../../shared/web/diff/rows.ts';
import { launchChromium } from '../../services/dashboard/rig.ts';
import { hasTools } from '../../support/tools.ts';

const CSS = ['theme', 'parts', 'diff/diff'].map((name) => readFileSync(`shared/web/${name}.css`, 'utf8')).join('');
const everyColour = (change: string) =>
  `const unchangedEnoughToBeMarked = { with: more, than, a, third, of, the, line };${change}`;
const fileWith = (change: string) =>
  `${'\n'.repeat(60)}${everyColour(change)}\n\t  ${'wrapped '.repeat(12)}${'x'.repeat(3000)}\n`;
const [before, after] = ['let a=f(1,"s",isNaN)//c', 'var b=g(2,`t`,isFinite)/*d*/'].map(fileWith);
const diff = readDiff({ path: 'a.js', patch: createTwoFilesPatch('a', 'a', before, after), after });

describe.runIf(hasTools('chromium'))('the diff view', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  async function open(colorScheme: 'light' | 'dark', surface = '') {
    const page = await browser.newPage({ colorScheme, viewport: { width: 390, height: 800 } });
    const rows = drawRows(diff, { language: 'en', isInteractive: true });
    const theme = surface && `:root { --surface: ${surface} }`;
    await page.setContent(`<!doctype html><style>${CSS}${theme}</style><div class="diff">${rows}</div>`);
    return page;
  }

  it('wraps a long line two columns deeper than its indent, and needs no scrolling sideways', async () => {
    const page = await open('light');
    const { overflow, columns } = await page.evaluate(() => {
      const text = [...document.querySelectorAll('.row code')].at(-1).firstChild as Text;
      const boxAt = (offset: number) => {
        const range = new Range();
        range.setStart(text, offset);
        range.setEnd(text, offset + 1);
        return range.getBoundingClientRect();
      };
      const first = boxAt(3);
      const wrapped = Array.from({ length: 90 }, (_, n) => boxAt(3 + n)).find(({ top }) => top > first.top);
      return { overflow: document.body.scrollWidth - innerWidth, columns: (wrapped.left - first.left) / first.width };
    });
    expect(overflow).toBe(0);
    expect(columns).toBeCloseTo(2, 1);
  });

  // The last is the lightest surface of a chat app's usual dark themes.
  it.each([
    ['light', ''],
    ['dark', ''],
    ['dark', '#212121'],
  ] as const)('has text that contrasts in %s %s', async (scheme, surface) => {
    const page = await open(scheme, surface);
    const contrasts = await page.evaluate(() => {
      const canvas = new OffscreenCanvas(1, 1).getContext('2d');
      function luminanceOf(layers: string[]) {
        for (canvas.fillStyle of layers) canvas.fillRect(0, 0, 1, 1);
        const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map(
          (value) => ((value / 255 + 0.055) / 1.055) ** 2.4,
        );
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
      }
      const backgroundsOf = (element) =>
        element ? [...backgroundsOf(element.parentElement), getComputedStyle(element).backgroundColor] : [];
      return [...document.querySelectorAll('.diff :is(span, code, mark, button, summary)')].map((element) => {
        const ratio = luminanceOf([getComputedStyle(element).color]) / luminanceOf(backgroundsOf(element));
        const name = `${element.closest('div').className} ${element.closest('mark') ? 'marked ' : ''}${element.className}`;
        return { name, contrast: Math.max(ratio, 1 / ratio) };
      });
    });
    for (const side of ['added', 'removed'])
      for (const colour of ['keyword', 'string', 'value', 'name', 'type', 'comment'])
        expect(contrasts.map(({ name }) => name)).toContain(`row ${side} marked ${colour}`);
    expect(contrasts.filter(({ contrast }) => contrast < 4.5)).toEqual([]);
  });
});
