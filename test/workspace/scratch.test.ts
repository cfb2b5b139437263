import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openScratch } from '../../services/agent-runner/workspace/scratch.ts';
import { until } from '../support/until.ts';
import { fixture } from './fixture.ts';

it('removes what a killed runner left, and nothing else', async () => {
  const folder = join(fixture().root, 'tmp');
  const left = join(folder, `caraka-scratch-${spawnSync('true').pid}-abcdef`);
  const kept = ['caraka-other', `caraka-scratch-${process.ppid}-abcdef`, 'caraka-scratch-notes'];
  for (const path of [left, ...kept.map((name) => join(folder, name))]) mkdirSync(path, { recursive: true });
  vi.stubEnv('TMPDIR', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  await openScratch().remove();
  await until('the folder to go', () => !existsSync(left));
  expect(readdirSync(folder).sort()).toEqual(kept);
});
