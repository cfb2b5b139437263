import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createChoiceQueue } from '../../cli/chat/choices.ts';
import { renderCard, renderMessage } from '../../cli/chat/look.ts';
import { version } from '../../package.json';
import { parseMinutes } from '../../shared/base/duration.ts';
import { parse } from '../../shared/markdown/parse.ts';
import { nextCrashBackoff } from '../../shared/runtime/restarts.ts';
import { makeHome } from '../support/home.ts';
import { bundle } from '../support/services.ts';
import { launch } from './fixture.ts';

const seeded = { seed: 7, numRuns: 200 };

describe('durations', () => {
  it.each([
    ['30m', 30],
    ['1h', 60],
    ['1h30m', 90],
    ['90s', 1.5],
    ['45 min', 45],
    [' 1 Hour 5 minutes ', 65],
    ['0,5 jam', 30],
  ])('reads %j', (text, minutes) => expect(parseMinutes(text)).toBe(minutes));

  it.each(['', '30', 'm', '0m', '-5m', '1h30', '5 miles', '30m please', '1e3m', `${'9'.repeat(400)}m`])(
    'refuses %j',
    (text) => expect(parseMinutes(text)).toBeUndefined(),
  );

  it('adds up any hours and minutes', () => {
    const sums = (hours, minutes) => parseMinutes(`${hours}h ${minutes}m`) === hours * 60 + minutes;
    fc.assert(fc.property(fc.nat(99), fc.integer({ min: 1, max: 999 }), sums), seeded);
  });
});

describe('pauses between restarts', () => {
  /** The pause before each of `count` processes that run for `livedMs` and die in `state`. */
  function pauses(count, state, livedMs) {
    let previous: Parameters<typeof nextCrashBackoff>[0];
    let now = 0;
    return Array.from({ length: count }, () => {
      const streak = nextCrashBackoff(previous, now);
      const pause = streak.since - now;
      previous = { state, streak };
      now = streak.since + livedMs;
      return pause;
    });
  }

  it.each(['crashed', 'starting'])('grow, up to a limit, for one that keeps dying while %s', (state) => {
    expect(pauses(7, state, 50)).toEqual([0, 0, 0, 0, 250, 500, 1000]);
    expect(pauses(2000, state, 50).at(-1)).toBe(15_000);
  });

  it('stay short for one that keeps being killed', () => expect(Math.max(...pauses(1000, 'ready', 50))).toBe(250));

  it('do not happen after a long life or a clean stop', () =>
    expect(new Set([...pauses(20, 'crashed', 60_000), ...pauses(20, 'stopped', 50)])).toEqual(new Set([0])));
});

describe('the terminal', () => {
  it('never shows a control character', () => {
    const unit = fc.constantFrom(...'\x1b\x9b\x07\r\b\u202e\u2066[m`*|->#\n\t a', '```', '&#27;', 'http://a.b/');
    const safe = (text) =>
      !/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u.test(
        renderMessage(parse(text)) + renderCard(parse(text), [{ label: text, data: '' }]),
      );
    fc.assert(fc.property(fc.string({ unit, maxLength: 60, size: 'max' }), safe), seeded);
  });

  it('keeps a request on offer until it is closed, and shows every other one in its turn', () => {
    const step = fc.record({ id: fc.nat(5), close: fc.boolean() });
    const property = fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      let lastShown = '';
      const choices = createChoiceQueue(({ messageId }) => {
        lastShown = messageId;
      });
      const open = new Set<string>();
      for (const { id, close } of steps) {
        if (close) choices.close(`${id}`);
        else
          choices.offer({ messageId: `${id}`, buttons: [{ label: 'No', data: '', style: 'danger' }], content: null });
        open[close ? 'delete' : 'add'](`${id}`);
        expect(choices.current?.messageId).toBe([...open][0]);
        if (open.size) expect(lastShown).toBe([...open][0]);
      }
    });
    fc.assert(property, seeded);
  });
});

describe('the command', () => {
  it('gives its version, help in the language of the config, and 2 for a misuse', async ({ onTestFinished }) => {
    const home = makeHome();
    onTestFinished(home.remove);
    const caraka = (...words) => launch([bundle('caraka'), ...words], home.env).done;
    expect(await caraka('--version')).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
    expect(await caraka('strat')).toMatchObject({ code: 2, stderr: expect.stringContaining('start') });
    expect(await caraka('start')).toMatchObject({ code: 78, stderr: expect.stringContaining('init') });
    home.writeConfig({ language: 'id' });
    expect((await caraka('help', 'start')).stdout).toMatch(/latar belakang[\s\S]*Contoh:/);
  });

  // Each poll opens two files, so the third opening begins the second poll and the fourth is in the middle of it.
  it.for([3, 4])(
    'follows a log that is rotated before opening %i, with each line once',
    async (at, { onTestFinished }) => {
      const home = makeHome();
      const path = join(home.logs, 'gateway.log');
      const line = (n) =>
        `${JSON.stringify({ time: new Date(n), level: 'info', service: 'gateway', message: `line${n}` })}\n`;
      // Long, as a rotated log is: the new file may be given its inode, and is then told apart by size.
      writeFileSync(`${path}.1`, line(0).repeat(100));
      writeFileSync(path, line(1));
      const preload = join(home.base, 'rotate.cjs');
      writeFileSync(
        preload,
        `const fs = require('node:fs');
      const [open, [at, path, before, after]] = [fs.openSync, ${JSON.stringify([at, path, line(2), line(3)])}];
      let opened = 0;
      fs.openSync = (file, flags, ...rest) => {
        if (flags === 'r' && file.startsWith(path) && ++opened === at) {
          fs.appendFileSync(path, before);
          fs.renameSync(path, path + '.1');
          fs.appendFileSync(path, after);
        }
        return open(file, flags, ...rest);
      };`,
      );
      const words = 'ctl logs gateway -f -n 1'.split(' ');
      const { child, done, prints } = launch(['--require', preload, bundle('caraka'), ...words], home.env);
      onTestFinished(home.remove);
      onTestFinished(() => void child.kill());
      await prints(/line3/);
      appendFileSync(path, line(4));
      await prints(/line4/);
      child.kill();
      expect((await done).stdout.match(/line\d/g)).toEqual(['line1', 'line2', 'line3', 'line4']);
    },
  );
});
