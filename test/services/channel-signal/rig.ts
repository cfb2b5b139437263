import { afterAll } from 'vitest';
import { startBridgeOn } from '../../conformance/driver.ts';
import { signalPlatform } from '../../conformance/drivers/signal.ts';
import { telegramPlatform } from '../../conformance/drivers/telegram.ts';
import type { CoreOptions } from '../../support/core.ts';
import type { Step } from '../../support/fakes/agent.ts';
import type { Sending } from '../../support/fakes/signal/phones.ts';
import { COLLEAGUE, GROUP, OWNER } from '../../support/fakes/signal/world.ts';

export const SERVICE = 'channel-signal';

/** One bridge for a whole file, which serves the owner, a colleague and their group. */
export async function startRig({
  account,
  withTelegram,
  ...options
}: CoreOptions & { account?: string; withTelegram?: boolean } = {}) {
  const signal = await signalPlatform({ account });
  const config = { signal: { allowFrom: [OWNER, COLLEAGUE], allowChats: [GROUP] }, ...options.config };
  const platforms = { signal, ...(withTelegram && { telegram: await telegramPlatform() }) };
  const bridge = await startBridgeOn(platforms, { ...options, config });
  afterAll(() => bridge.close());
  const { fake } = signal;
  const holding = (text: string, chat = OWNER) => fake.view(chat).filter((shown) => shown.text.includes(text));
  const sees = (text: string, chat = OWNER) => bridge.until(`a message with ${text}`, () => holding(text, chat)[0]);
  let roundTripCount = 0;

  /** Writes a task, with `before` in front of its prompt. */
  function send(steps: Step[], { before = '', ...sending }: Sending & { before?: string } = {}) {
    const task = bridge.agent.script(steps);
    bridge.users.signal.mark();
    return { ...task, message: fake.say(before + task.prompt, sending) };
  }

  return {
    bridge,
    fake,
    user: bridge.users.signal,
    holding,
    sees,
    send,
    /** Messages arrive in order, so all earlier ones have been dealt with once this resolves. */
    async roundTrip() {
      const answer = `Round trip ${++roundTripCount}.`;
      send([{ say: answer }]);
      await sees(answer);
      await bridge.settled();
    },
    health: (state: string, problem = '') =>
      bridge.until(`the channel to be ${state} ${problem}`, () => {
        const health = bridge.health(SERVICE);
        return health?.state === state && (health.problem ?? '').includes(problem) && health;
      }),
  };
}
