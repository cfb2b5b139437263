// A bridge on the fake Discord, and the waits that its tests share.
import { startBridgeOn } from '../../conformance/driver.ts';
import { discordPlatform } from '../../conformance/drivers/discord.ts';
import type { CoreOptions } from '../../support/core.ts';
import type { Sending } from '../../support/fakes/discord/people.ts';
import type { Message } from '../../support/fakes/discord/world.ts';
import { BOT, type DiscordOptions } from '../../support/fakes/discord.ts';
import { onlyStops } from '../../support/progress.ts';

const isCard = ({ buttons }: Message) => buttons.length > 0 && !onlyStops(buttons.map(({ label }) => label));

export async function startRig(options: CoreOptions & DiscordOptions = {}) {
  const platform = await discordPlatform(options);
  const bridge = await startBridgeOn({ platform }, options);
  const { dc } = platform;
  const sees = (text: string, channel?: string) =>
    bridge.until(`"${text}" in ${channel}`, () => dc.view(channel).find((message) => message.text.includes(text)));
  await bridge.until('the slash commands', () => dc.world.commands.length);

  return {
    ...bridge,
    dc,
    sees,
    /** A new task's thread has the id of its message. */
    mention: (text: string, sending: Sending) => dc.say(`<@${BOT}> ${text}`, sending),
    card: (text: string, channel?: string) =>
      bridge.until(`a card with "${text}"`, () =>
        dc.view(channel).find((message) => isCard(message) && message.text.includes(text)),
      ),
    tap: (card: Message, label: string, from?: string) =>
      dc.tap(card, card.buttons.find((button) => button.label === label)?.custom_id ?? '', from),
    aside: (text: string) =>
      bridge.until(`the aside "${text}"`, () =>
        dc.shown.find((each) => each.kind === 'aside' && each.text.includes(text)),
      ),
    /** Discord can put a rename off for ten minutes. */
    idle: () => bridge.settled({ renames: false }),
  };
}
export type Rig = Awaited<ReturnType<typeof startRig>>;
