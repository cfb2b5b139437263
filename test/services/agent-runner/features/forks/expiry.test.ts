import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { clearEndedForksHourly, removeFork } from '../../../../../services/agent-runner/features/forks/ended.ts';
import { createFork } from '../../../../../services/agent-runner/features/forks/worktree.ts';
import { fixture } from '../../workspace.ts';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

it('clears each ended fork a week after its end, in a runner that keeps running, and no open one', async () => {
  const { path, service, git, commit } = fixture();
  commit({ 'a.txt': 'one\n' });
  Object.assign(service.config, { workspaces: [{ slug: 'shop', path }] });
  Object.assign(service, { log: { warn: vi.fn() } });
  const [first, second, open] = ['shop+000001', 'shop+000002', 'shop+000003'];
  for (const key of [first, second, open]) await createFork(service, key);
  vi.useFakeTimers({ toFake: ['Date', 'setInterval'] });
  onTestFinished(() => vi.useRealTimers());
  const jump = (ms) => vi.setSystemTime(Date.now() + ms);
  const ended = join(service.home.forks, 'ended');
  const refs = () => git('for-each-ref', '--format=%(refname:lstrip=-1)').trim().split('\n');

  await removeFork(service, first);
  jump(DAY);
  await removeFork(service, second);
  jump(6 * DAY - HOUR / 2);
  await clearEndedForksHourly(service);
  expect(readdirSync(ended)).toEqual([first, second]);

  vi.advanceTimersByTime(HOUR);
  await expect.poll(() => readdirSync(ended), { timeout: 20_000 }).toEqual([second]);
  expect(refs()).toEqual([second, open, 'main']);

  jump(DAY);
  vi.advanceTimersByTime(HOUR);
  await expect.poll(() => existsSync(ended), { timeout: 20_000 }).toBe(false);
  expect([refs(), readdirSync(service.home.forks)]).toEqual([
    [open, 'main'],
    [open, `${open}.json`],
  ]);
  expect(service.log.warn).not.toHaveBeenCalled();
});
