import { afterAll } from 'vitest';
import type { Platform } from '../../conformance/driver.ts';
import { startBridgeOn } from '../../conformance/driver.ts';
import { telegramPlatform } from '../../conformance/drivers/telegram.ts';
import type { CoreOptions } from '../../support/core.ts';
import type { Step } from '../../support/fakes/agent.ts';

export const SERVICE = 'channel-whatsapp';

/** One bridge for a whole file. `withTelegram` adds the channel on which alerts arrive. */
export async function startRig(
  whatsapp: Platform,
  { withTelegram = false, ...options }: CoreOptions & { withTelegram?: boolean } = {},
) {
  const bridge = await startBridgeOn(
    { whatsapp, ...(withTelegram && { telegram: await telegramPlatform() }) },
    options,
  );
  afterAll(() => bridge.close());
  const user = bridge.users.whatsapp;
  return {
    bridge,
    user,
    async send(...steps: Step[]) {
      const task = bridge.agent.script(steps);
      await user.say(task.prompt);
      return task;
    },
    settled: () => bridge.settled(),
    reports: (event: string) => bridge.audit('channel.report').filter(({ detail }) => detail.includes(event)),
    failure: () =>
      bridge.until(
        'the service to stop',
        () => bridge.health(SERVICE)?.state === 'failed' && bridge.health(SERVICE)?.problem,
      ),
  };
}
