// What the commands on the gateway's machine say of a machine, with the real gateway and the real runner.
import { expect, it } from 'vitest';
import { hasTools } from '../../support/tools.ts';
import { prepareMachines } from './rig.ts';

it.runIf(hasTools('ssh-keygen'))('shows a machine as it comes, goes and is removed', async () => {
  const rig = prepareMachines({ machines: { desk: {} } });
  const { onGateway } = rig;
  const lists = (row: RegExp) => rig.until(`${row}`, async () => row.test((await onGateway('machine')).stdout));
  await rig.join();
  await rig.gatewayServices.start('gateway');
  await rig.laptopServices.start('agent-runner');
  await lists(/^laptop +online +@shop$/m);
  expect((await onGateway('status')).stdout).toMatch(/^laptop +online +@shop$/m);

  await rig.laptopServices.stop('agent-runner');
  await lists(/^laptop +offline since .* @shop$/m);
  const { checks } = JSON.parse((await onGateway('doctor', '--json')).stdout);
  expect(checks.filter(({ check }) => check === 'machines')).toMatchObject([
    { status: 'warn', message: expect.stringContaining('laptop: offline since') },
    { status: 'warn', message: expect.stringContaining('"machines.desk", but no such machine') },
  ]);

  expect(await onGateway('machine', 'remove', 'laptop')).toMatchObject({ code: 0, stderr: '' });
  await lists(/^No machine has joined/);
});
