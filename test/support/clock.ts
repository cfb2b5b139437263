// Moves the wall clock of services, so that no test has to race a short deadline.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeAtomically } from '../../shared/base/files.ts';

export function createClock(aheadMs = 0) {
  const folder = mkdtempSync(join(tmpdir(), 'ck-clock-'));
  const TEST_CLOCK = join(folder, 'offset');
  const set = (ms: number) => writeAtomically(TEST_CLOCK, String(ms), { flush: false });
  set(aheadMs);
  return {
    /** For the services' environment. */
    env: { TEST_CLOCK, NODE_OPTIONS: `--require "${fileURLToPath(new URL('clock.cjs', import.meta.url))}"` },
    /** Puts their clock this far ahead of the real one. The gateway looks at it after its next commit. */
    set,
    /** Once the services have ended. */
    remove: () => rmSync(folder, { recursive: true }),
  };
}
