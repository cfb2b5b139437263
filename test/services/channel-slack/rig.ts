// A bridge on the fake Slack, and the waits that its tests share.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startBridgeOn } from '../../conformance/driver.ts';
import { slackPlatform } from '../../conformance/drivers/slack.ts';
import type { CoreOptions } from '../../support/core.ts';
import type { Step } from '../../support/fakes/agent.ts';
import type { Sending } from '../../support/fakes/slack/people.ts';
import type { Message } from '../../support/fakes/slack/world.ts';
import type { SlackOptions } from '../../support/fakes/slack.ts';
import { onlyStops } from '../../support/progress.ts';

export const SERVICE = 'channel-slack';

const isProgress = ({ buttons }: Message) => onlyStops(buttons.map(({ label }) => label));

export async function startRig(options: CoreOptions & SlackOptions = {}) {
  // Slack's own retries are minutes apart, and `idle` waits for them.
  const platform = await slackPlatform({ retryDelays: [0, 0, 0], ...options });
  const bridge = await startBridgeOn({ platform }, options);
  const { sl } = platform;
  const statePath = join(bridge.home.channels, 'slack', 'slack.json');
  await bridge.until('the first catch-up to end', () => existsSync(statePath));
  /** The bot's messages that hold the text, but for progress. */
  const holding = (text: string, channel?: string) =>
    sl.view(channel).filter((message) => !isProgress(message) && message.text.includes(text));

  return {
    ...bridge,
    sl,
    statePath,
    holding,
    /** Sends a task that plays these steps. `before` is typed in front of it. */
    task(steps: Step[], { before = '', ...sending }: Sending & { before?: string } = {}) {
      const task = bridge.agent.script(steps);
      return { ...task, message: sl.say(before + task.prompt, sending) };
    },
    sees: (text: string, channel?: string) => bridge.until(`"${text}" in Slack`, () => holding(text, channel)[0]),
    card: (text: string, channel?: string) =>
      bridge.until(`a card with "${text}"`, () => holding(text, channel).find(({ buttons }) => buttons.length)),
    tap: (card: Message, label: string, from?: string) =>
      sl.tap(card, card.buttons.find((button) => button.label === label)?.value ?? '', from),
    aside: (text: string) =>
      bridge.until(`the aside "${text}"`, () =>
        sl.shown.find((each) => each.kind === 'aside' && each.text.includes(text)),
      ),
    /** Waits until every event has been dealt with, and all that it caused has been sent. */
    async idle() {
      await bridge.until('every event to be acknowledged', () => !sl.socket.unacknowledged().length);
      await bridge.settled();
    },
  };
}
export type Rig = Awaited<ReturnType<typeof startRig>>;
