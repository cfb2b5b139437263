// The daily cost limit for an operator who has only the terminal.
import { expect, it, onTestFinished } from 'vitest';
import { prepare } from './fixture.ts';

it('offers more in the terminal, and again to a later chat', async () => {
  const rig = await prepare();
  onTestFinished(rig.close);
  rig.home.writeConfig({ ...rig.config, telegram: undefined });
  const usage = { used: 1, size: 2, cost: { amount: 150, currency: 'USD' } };
  const task = rig.agent.script([{ once: [{ usage }, { wait: true }] }, { say: 'Finished.' }]);
  const first = await rig.caraka('chat', {}, `${task.prompt}\n`);
  expect(first.stdout).toContain('$150.00 of $100.00');
  expect(first.stdout).not.toContain('Finished.');

  const second = await rig.caraka('chat', {}, '/usage\n1\n');
  expect(second.stdout).toMatch(/\[1\] Allow \$100\.00 more.*Finished\./s);
});
