// The review page in Chromium, on a phone's screen and connection: how soon the first diff shows, and how it scrolls.
import type { Browser, Page } from 'playwright-core';
import { type Edits, ORIGIN, PHONE, startReview } from '../test/e2e/review-page/rig.ts';
import { launchChromium } from '../test/services/dashboard/rig.ts';
import { SOURCES } from '../test/support/sources.ts';
import { type Figure, median, percentile, repeat } from './support/figure.ts';
import { seeded } from './support/inputs.ts';
import { HANDSHAKE_ROUND_TRIPS, startSlowLink } from './support/slow-link.ts';

const LINK = { roundTripMs: 100, mbitPerSecond: 5 };
const FIRST_DIFF_MS = 1000;
/** At 60 frames a second, a frame that took longer than this has missed its turn. */
const FRAME_MS = 20;
const VISITS = 5;
/** A brisk flick: about four screens a second. */
const SCROLL = { frames: 300, pixelsPerFrame: 50 };

/** The project's own source stands for a user's code. */
const CODE = SOURCES.map(({ text }) => text)
  .join('')
  .split('\n');

/** Files of `lines` lines each, in which about `share` of the lines are then edited. */
function makeChange(name: string, files: number, lines: number, share: number) {
  const random = seeded();
  const before: Record<string, string> = {};
  const edits: Edits = {};
  for (let index = 0; index < files; index++) {
    const start = Math.floor(random() * (CODE.length - lines));
    const old = CODE.slice(start, start + lines);
    const path = `src/part${index % 20}/file${index}.ts`;
    before[path] = `${old.join('\n')}\n`;
    edits[path] =
      `${old.map((line, at) => (random() < share || at === 3 ? line.replace(/\w+|$/, '$&Next') : line)).join('\n')}\n`;
  }
  return { name, before, edits };
}

/** Runs in the page, and resolves when a frame with the first row has been drawn. */
const untilFirstDiff = () =>
  new Promise<number>((resolve) => {
    const check = () =>
      document.querySelector('.row')?.checkVisibility({ contentVisibilityAuto: true })
        ? setTimeout(() => resolve(performance.now()))
        : requestAnimationFrame(check);
    requestAnimationFrame(check);
  });

/** Runs in the page. Gives each frame's time, and whether the middle of the screen was still waiting for its rows. */
async function scroll({ frames, pixelsPerFrame }: typeof SCROLL) {
  const samples: { ms: number; isBlank: boolean }[] = [];
  let last = await new Promise(requestAnimationFrame);
  while (samples.length < frames && scrollY + innerHeight < document.body.scrollHeight - 1) {
    const isBlank = Boolean(document.elementFromPoint(innerWidth / 2, innerHeight / 2)?.closest('[data-pending]'));
    scrollBy(0, pixelsPerFrame);
    const time = await new Promise(requestAnimationFrame);
    samples.push({ ms: time - last, isBlank });
    last = time;
  }
  return samples;
}

/** A new phone each time, with nothing cached and no connection open. */
async function visit<Result>(browser: Browser, address: string, measure: (page: Page, ms: number) => Result) {
  await using context = await browser.newContext(PHONE);
  const page = await context.newPage();
  await page.addInitScript(`window.firstDiff = (${untilFirstDiff})()`);
  await page.goto(address, { waitUntil: 'commit' });
  return await measure(page, await page.evaluate('firstDiff'));
}

export default async function* benchReview(): AsyncIterable<Figure> {
  await using browser = await launchChromium();
  const roundTrips = HANDSHAKE_ROUND_TRIPS + 2;
  const beside = { value: roundTrips * LINK.roundTripMs, what: `${roundTrips} round trips` };
  for (const { name, before, edits } of [
    makeChange('12 files', 12, 200, 0.05),
    makeChange('500 files', 500, 120, 0.05),
    makeChange('20,000 lines in one file', 1, 10_000, 1),
  ]) {
    const rig = await startReview({ workspaces: [{ slug: 'shop', files: before }] });
    try {
      using link = await startSlowLink(rig.port, LINK);
      // Each visit opens a new turn, because the runner keeps what it has read once.
      async function addressOfNewTurn(index: number) {
        const evidence = await rig.turn(`Rename things ${index}`, index % 2 ? before : edits);
        await rig.settled();
        return rig.tg.openApp(evidence).replace(ORIGIN, link.origin);
      }
      const times = await repeat(VISITS, async (index) => visit(browser, await addressOfNewTurn(index), (_, ms) => ms));
      const firstDiff = { unit: 'ms', beside, target: FIRST_DIFF_MS };
      yield { name: `Review, ${name}: first diff, after a start`, value: times[0], ...firstDiff };
      yield { name: `Review, ${name}: first diff`, value: median(times), ...firstDiff };

      const frames = await visit(browser, await addressOfNewTurn(VISITS), (page) => page.evaluate(scroll, SCROLL));
      const frameMs = percentile(
        frames.map(({ ms }) => ms),
        0.95,
      );
      const blankShare = frames.filter(({ isBlank }) => isBlank).length / frames.length;
      yield {
        name: `Review, ${name}: frame while scrolling, 95th percentile`,
        value: frameMs,
        unit: 'ms',
        target: FRAME_MS,
      };
      yield { name: `Review, ${name}: frames that wait for rows`, value: 100 * blankShare, unit: '%' };
    } finally {
      await rig.close();
    }
  }
}
