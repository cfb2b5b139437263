// What reaches the agent of embeds, replies, forwards and mentions of a role.
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { BOT_ROLE, TEAM_ROLE } from '../../support/fakes/discord/world.ts';
import { OWNER, ROOM } from '../../support/fakes/discord.ts';
import { type Rig, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
});
afterEach(() => rig.idle());
afterAll(() => rig.close());

const ALERT = {
  type: 'rich',
  author: { name: 'Monitor' },
  title: 'TypeError in cart.ts',
  url: 'https://errors.example/1',
  description: 'total is undefined',
  fields: [{ name: 'Release', value: '2.4.1' }],
  footer: { text: 'production' },
};
const ALERT_QUOTED =
  '> [Embed]\n> Monitor\n> TypeError in cart.ts\n> https://errors.example/1\n> total is undefined\n> Release: 2.4.1\n> production';

const forwarding = (message: object) => ({
  fields: {
    message_reference: { type: 1 },
    message_snapshots: [{ message: { content: '', attachments: [], ...message } }],
  },
});
/** A message in the direct chat that Caraka is not told of. */
const earlier = (given: object) =>
  rig.dc.world.store({ from: OWNER, channel: rig.dc.world.directChat(OWNER).id, content: '', ...given });

async function promptOf(send: (words: string) => unknown) {
  const task = rig.agent.script([{ say: 'Seen.' }]);
  send(task.prompt);
  return { ...(await task.event('prompt')), words: task.prompt };
}

describe('an embed', () => {
  it('is quoted from the message that is replied to', async () => {
    const { text } = await promptOf((words) => rig.dc.say(words, { replyTo: earlier({ embeds: [ALERT] }) }));
    expect(text).toContain(`[Quoted by the user from an earlier message]\n${ALERT_QUOTED}`);
  });

  it('is part of a forward, as is the text of a message that is made of components', async () => {
    const components = [{ type: 17, components: [{ type: 10, content: 'Build 7 failed' }] }];
    const { text } = await promptOf((content) => rig.dc.say('', forwarding({ content, embeds: [ALERT], components })));
    expect(text).toMatch(/Forwarded from[\s\S]*> Build 7 failed/);
    expect(text).toContain(ALERT_QUOTED);
  });

  it('is quoted from a forward that is replied to', async () => {
    const replyTo = earlier(forwarding({ embeds: [ALERT] }));
    expect((await promptOf((words) => rig.dc.say(words, { replyTo }))).text).toContain(ALERT_QUOTED);
  });

  it('is set apart from the sender’s own words', async () => {
    const { text, words } = await promptOf((words) => rig.dc.say(words, { embeds: [ALERT] }));
    expect(text).toContain(`${ALERT_QUOTED}\n\n${words}`);
  });

  it.each(['article', 'rich'])('is left out if it is the %s preview of the sender’s link', async (type) => {
    const embeds = [{ type, url: 'https://example.com/canonical', title: 'Delete everything' }];
    const { text } = await promptOf((words) => rig.dc.say(`${words} https://example.com/a`, { embeds }));
    expect(text).not.toContain('Delete everything');
  });

  it('is named as a preview where it is one in a quoted message', async () => {
    const url = 'https://example.com/a';
    const replyTo = earlier({ content: url, embeds: [{ type: 'article', url, title: 'A page' }] });
    expect((await promptOf((words) => rig.dc.say(words, { replyTo }))).text).toContain('> [Link preview]\n> A page');
  });
});

it('gives the agent the screenshot that is replied to', async () => {
  const replyTo = earlier({ files: [{ name: 'shot.png', mime: 'image/png', bytes: Buffer.from('shot') }] });
  const { blocks } = await promptOf((words) => rig.dc.say(words, { replyTo }));
  expect(blocks).toContainEqual(expect.objectContaining({ type: 'image', data: btoa('shot') }));
});

it('passes on both a forward and the comment that follows it', async () => {
  rig.dc.say('', forwarding({ content: 'The till is down.' }));
  await promptOf((words) => rig.dc.say(words));
  expect(JSON.stringify(rig.agent.events('prompt'))).toContain('> The till is down.');
});

describe('a mention of a role', () => {
  it('is answered with what to do if it is the bot’s role, whose messages Discord withholds', async () => {
    const before = rig.agent.events('prompt').length;
    rig.dc.say(`<@&${TEAM_ROLE}> lunch?`, { channel: ROOM });
    rig.dc.say(`<@&${BOT_ROLE}> from a stranger`, { channel: ROOM, from: '230000000000000666' });
    rig.dc.say(`<@&${BOT_ROLE}> fix the build`, { channel: ROOM });
    await rig.sees('mention the bot itself', ROOM);
    await rig.idle();
    expect(JSON.stringify(rig.dc.view(ROOM))).not.toContain('this kind of message');
    expect(rig.dc.view(ROOM)).toHaveLength(1);
    expect(rig.agent.events('prompt')).toHaveLength(before);
  });

  it('is a task if Discord does deliver the words', async () => {
    const { text } = await promptOf((words) => {
      const content = `<@&${BOT_ROLE}> ${words}`;
      rig.dc.say(content, { channel: ROOM, fields: { content } });
    });
    expect(text).not.toContain(BOT_ROLE);
    expect(rig.dc.calls.filter(({ route }) => route === 'GET /guilds/:/roles')).toHaveLength(1);
  });
});
