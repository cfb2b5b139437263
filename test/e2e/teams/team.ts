// A bridge with a team on the fake Telegram and the fake Discord. Everyone has an id on both.
import { onTestFinished } from 'vitest';
import { createUser, startBridgeOn } from '../../conformance/driver.ts';
import { discordPlatform } from '../../conformance/drivers/discord.ts';
import { telegramPlatform } from '../../conformance/drivers/telegram.ts';

export const IDS = {
  lead: { telegram: '7001', discord: '230000000000007001' },
  reviewer: { telegram: '7002', discord: '230000000000007002' },
  dev: { telegram: '7003', discord: '230000000000007003' },
  intern: { telegram: '7004', discord: '230000000000007004' },
  client: { telegram: '7005', discord: '230000000000007005' },
};
const ROLES = { lead: 'operator', reviewer: 'member', dev: 'member', intern: 'guest', client: 'viewer' };

/** Each channel, with the other one. */
export const CHANNEL_PAIRS = [
  ['telegram', 'discord'],
  ['discord', 'telegram'],
];

/** The config's `people`. `changes` has settings to lay over a person's entry, or null to leave the person out. */
export const peopleWith = (changes = {}) =>
  Object.entries(IDS).flatMap(([name, ids]) =>
    changes[name] === null ? [] : { name, role: ROLES[name], ...ids, ...changes[name] },
  );

/**
 * For one test. `people` goes to `peopleWith`, and the rest to `startCore`. `team.lead.telegram` is a user in their direct
 * chat there, as in the conformance suite.
 */
export async function startTeam({ people = {}, topics = false, ...options } = {}) {
  const platforms = { telegram: await telegramPlatform({ topics }), discord: await discordPlatform() };
  const config = {
    people: peopleWith(people),
    telegram: { allowFrom: [] },
    discord: { allowFrom: [] },
    ...options.config,
  };
  // A Telegram bot can write only to those who have started it.
  for (const { telegram } of Object.values(IDS)) platforms.telegram.tg.setChat(Number(telegram));
  const bridge = await startBridgeOn(platforms, { ...options, config });
  onTestFinished(bridge.close);

  function userOn(platform, id) {
    const self = { id };
    const asSelf = {
      say: (text) => platform.say(text, self),
      seen: () => platform.seen(self),
      choose: (card, label, who = self) => platform.choose(card, label, who),
    };
    return { ...self, ...createUser({ ...platform, ...asSelf }, bridge) };
  }
  const usersOf = (ids) =>
    Object.fromEntries(Object.entries(ids).map(([channel, id]) => [channel, userOn(platforms[channel], id)]));

  return {
    ...bridge,
    ...Object.fromEntries(Object.entries(IDS).map(([name, ids]) => [name, usersOf(ids)])),
    tg: platforms.telegram.tg,
    dc: platforms.discord.dc,
    /** Edits the config, and waits until the gateway has applied it. An edit that widens rights needs containment. */
    async reconfigure(changes) {
      const appliedBefore = bridge.audit('config.applied').length;
      bridge.configure(changes);
      await bridge.until('the edit to apply', () => bridge.audit('config.applied').length > appliedBefore);
    },
    /** Edits the config while the gateway is stopped, which needs nobody's confirmation. */
    async restartWith(changes) {
      await bridge.stop('gateway');
      bridge.configure(changes);
      await bridge.start('gateway');
    },
    /** The audit rows of an event, each as its detail with the actor. */
    rows: (event) => bridge.audit(event).map(({ actor, detail }) => ({ actor, ...JSON.parse(detail) })),
  };
}

export const outcomesOf = (task) => task.events('outcome').map(({ outcome }) => outcome);
