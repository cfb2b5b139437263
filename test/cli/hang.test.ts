import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { until } from '../support/until.ts';
import { isRunning, prepare, ROOT } from './fixture.ts';

it('ends and restarts services that hang, the gateway too, and loses no message', async () => {
  const rig = await prepare({ NODE_OPTIONS: `--require "${join(ROOT, 'test/cli/fast-beats.cjs')}"` });
  onTestFinished(rig.close);
  await rig.begin('start').prints(/Caraka is running/);
  const hung = ['gateway', 'channel-telegram'].map((name) => rig.statusFile(name).pid);
  for (const pid of hung) process.kill(pid, 'SIGSTOP');
  rig.owner.say('hello');
  await until('the hung processes to end', () => !hung.some(isRunning));
  await rig.owner.sees('Noted.');
  expect(rig.agent.events('prompt')).toHaveLength(1);
});
