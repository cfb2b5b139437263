// Whether any parser or scanner slows down faster than its input grows: each on runs of every mark that it knows.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { INLINE_CHARS } from '../shared/wire/values.ts';
import { type Subject, subjectsIn } from '../test/shared/fuzz/subjects.ts';
import { above } from './support/figure.ts';
import { STEP_MARGIN_MS } from './support/floors.ts';

/** The longest text that is parsed. A longer one travels as a file. */
const LARGE = INLINE_CHARS;
const SMALL = Math.round(LARGE / 10);

function time({ run }: Subject, [opening, mark]: string[], chars: number) {
  const text = `${opening}${mark?.repeat(chars / mark.length)}x`;
  const start = performance.now();
  run(text);
  return performance.now() - start;
}

const best = (measure: () => number) => Math.min(measure(), measure(), measure());

/** Time that grows too fast shows as the slowest shape at the larger size, so that is the one reported. */
export default async function benchGrowth() {
  const workspace = mkdtempSync(join(tmpdir(), 'caraka-bench-'));
  try {
    return Object.entries(subjectsIn(workspace)).map(([name, subject]) => {
      const { marks, openings } = subject;
      const shapes = marks.map((mark, index) => [openings[index % openings.length] ?? '', mark]);
      const timed = shapes.map((shape) => ({ shape, ms: time(subject, shape, LARGE) }));
      const { shape } = timed.reduce((slowest, next) => (next.ms > slowest.ms ? next : slowest));
      const [small = 0, value = 0] = [SMALL, LARGE].map((chars) => best(() => time(subject, shape, chars)));
      const beside = { value: 10 * small, what: 'a tenth, ten times' };
      const size = `${LARGE / 1024} KB`;
      return above(
        `${name}, slowest of ${shapes.length} hostile shapes, ${size}`,
        value,
        beside,
        2 * beside.value + STEP_MARGIN_MS,
      );
    });
  } finally {
    rmSync(workspace, { recursive: true });
  }
}
