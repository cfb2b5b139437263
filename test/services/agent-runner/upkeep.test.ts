// The old files that the real runner deletes when it starts.
import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { endedForksFolder, FORK_RECOVERY_DAYS } from '../../../shared/base/forks.ts';
import { startRunner } from './rig.ts';

it('clears a fork that ended over a week ago, and keeps a newer one', async () => {
  const runner = await startRunner();
  onTestFinished(runner.close);
  await runner.stop();
  const [newer, old] = [FORK_RECOVERY_DAYS - 1, FORK_RECOVERY_DAYS + 1].map((days) => {
    const folder = join(endedForksFolder(runner.home), `shop+00000${days}`);
    const endedAt = new Date(Date.now() - days * 86_400_000);
    mkdirSync(folder, { recursive: true });
    utimesSync(folder, endedAt, endedAt);
    return folder;
  });
  await runner.boot();
  await runner.until('the old fork to go', () => !existsSync(old));
  expect(existsSync(newer)).toBe(true);
});
