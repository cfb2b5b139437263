// Whether any parser or scanner slows down faster than its input grows: each on runs of every mark that it knows.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { INLINE_CHARS } from '../shared/wire/values.ts';
import { type Subject, subjectsIn } from '../test/fuzz/subjects.ts';

/** The longest text that is parsed. A longer one travels as a file. */
const LARGE = INLINE_CHARS;
const SMALL = Math.round(LARGE / 10);

function time({ run }: Subject, [opening, mark]: string[], chars: number) {
  const text = `${opening}${mark?.repeat(chars / mark.length)}x`;
  const start = performance.now();
  run(text);
  return performance.now() - start;
}

const best = (measure: () => number) => Number(Math.min(measure(), measure(), measure()).toFixed(2));

/** Time that grows too fast shows as the slowest shape at the larger size, so that is the one reported. */
export default async function benchGrowth() {
  const workspace = mkdtempSync(join(tmpdir(), 'caraka-bench-'));
  try {
    return Object.entries(subjectsIn(workspace)).flatMap(([name, subject]) => {
      const { marks, openings } = subject;
      const shapes = marks.map((mark, index) => [openings[index % openings.length] ?? '', mark]);
      const timed = shapes.map((shape) => ({ shape, ms: time(subject, shape, LARGE) }));
      const { shape } = timed.reduce((slowest, next) => (next.ms > slowest.ms ? next : slowest));
      return [SMALL, LARGE].map((chars) => ({
        name: `${name}, slowest of ${shapes.length} hostile shapes, ${Math.round(chars / 1024)} KB`,
        value: best(() => time(subject, shape, chars)),
        unit: 'ms',
      }));
    });
  } finally {
    rmSync(workspace, { recursive: true });
  }
}
