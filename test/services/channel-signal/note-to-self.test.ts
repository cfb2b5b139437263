// Signal linked to the owner's own account, through which all their other chats pass too.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it } from 'vitest';
import { repliesIn } from '../../conformance/drivers/codes.ts';
import { shell } from '../../support/fakes/agent.ts';
import { MENTION } from '../../support/fakes/signal/phones.ts';
import { COLLEAGUE, GROUP, OWNER, STRANGER } from '../../support/fakes/signal/world.ts';
import { startRig } from './rig.ts';

const { bridge, fake, user, send, sees, roundTrip } = await startRig({ account: OWNER });
afterEach(() => bridge.settled());

/** Runs `act`, and checks that the gateway heard nothing of it. */
async function expectUnheard(act: () => unknown) {
  const heard = () => bridge.audit().filter(({ event }) => /^(message\.received|\w+\.refused|code\.)/.test(event));
  const countBefore = heard().length;
  act();
  await roundTrip();
  expect(heard()).toHaveLength(countBefore + 1);
}

it('runs a note as a task, and takes its code', async () => {
  const task = send([{ ask: shell('npm run build') }, { say: 'Built.' }]);
  await user.choose(await user.card('npm run build'), 'Allow');
  expect((await sees('Built.')).notifySelf).toBe(true);
  expect(task.events('prompt')).toHaveLength(1);
});

it("does not answer its own messages, or another program's", () =>
  expectUnheard(() => {
    const { text, revisions } = fake.view().at(-1);
    const ownMessage = { timestamp: revisions[0], message: text };
    fake.send(OWNER, { syncMessage: { sentMessage: { destinationUuid: OWNER, ...ownMessage } } });
    fake.send(OWNER, { dataMessage: { timestamp: fake.world.timestamp(), message: 'From a script' } });
  }));

it('never takes what the owner writes to other people, even a command', () =>
  expectUnheard(() => {
    for (const text of ['See you at six', '/status', 'ok AB2C']) fake.say(text, { to: COLLEAGUE });
    fake.say('See you at seven', { to: STRANGER, edits: fake.say('See you at six', { to: STRANGER }) });
    fake.say('Who brings the cake?', { group: GROUP });
  }));

it('never takes what other people write to the owner, and keeps none of their files', async () => {
  await expectUnheard(() => {
    const ownersWords = fake.say('Who brings the cake?', { group: GROUP });
    fake.say('I do', { from: COLLEAGUE, group: GROUP, quote: ownersWords });
    fake.say(`${MENTION} look`, { from: COLLEAGUE, group: GROUP, mentions: [OWNER] });
    fake.say('Lunch?', { from: COLLEAGUE, files: [{ mime: 'image/jpeg', content: 'photo' }] });
    fake.say('/status', { from: STRANGER });
    fake.send(STRANGER, { syncMessage: { sentMessage: { destinationUuid: OWNER, timestamp: 1, message: 'Forged' } } });
  });
  expect(readdirSync(join(bridge.home.secrets, 'signal', 'attachments'))).toEqual([]);
  expect(fake.shown.filter(({ to }) => to !== OWNER)).toEqual([]);
});

it('neither runs nor answers talk that only looks like a command or a code', async () => {
  const family = Buffer.alloc(32, 7).toString('base64');
  await expectUnheard(() => {
    for (const where of [{ from: COLLEAGUE }, { group: GROUP }, { group: family }])
      for (const text of ['NO IDEA', 'ok 1430', '2 days', '/shrug']) fake.say(text, where);
  });
  expect(fake.shown.filter(({ to, text }) => to !== OWNER || text.includes('Serve the group'))).toEqual([]);
});

it("takes a colleague's command, and their card's code in lower case", async () => {
  const fromColleague = { from: COLLEAGUE };
  fake.say('/help', fromColleague);
  await sees('/status', COLLEAGUE);
  send([{ ask: shell('npm run lint') }, { say: 'Linted.' }], { ...fromColleague, before: '@shop ' });
  const [[allow]] = repliesIn((await sees('Reply with', COLLEAGUE)).text);
  fake.say(allow.toLowerCase(), fromColleague);
  await sees('Linted.', COLLEAGUE);
});

it("serves a task for a workspace in a group, and a colleague's reply to what Caraka wrote", async () => {
  send([{ say: 'Seen by all.' }], { group: GROUP, before: '@shop ' });
  const answer = await sees('Seen by all.', GROUP);
  await bridge.settled();
  send([{ say: 'For Budi.' }], { from: COLLEAGUE, group: GROUP, quote: answer });
  await sees('For Budi.', GROUP);
});
