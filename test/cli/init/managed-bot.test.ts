import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { currentProcessStamp } from '../../../shared/base/process.ts';
import { writeStatus } from '../../../shared/runtime/status.ts';
import { OWNER } from '../../support/fakes/telegram.ts';
import { until } from '../../support/until.ts';
import { hasTerminal, KEYS, newUser } from './rig.ts';

const FLAGS = ['--manager-token-file', '~/manager.token'];
const SETTLED = ['--language', 'en', '--workspace', '.', '--agent', 'sample', '--memory', 'local'];
const LINK = /https:\/\/t\.me\/newbot\/caraka_test_bot\/(\w+)\?name=Caraka\s/;
const STRANGER = 666;

/** A new user who owns the fake's bot as a manager. */
async function newManagerOwner(managesBots = true) {
  const user = await newUser({ managesBots });
  writeFileSync(join(user.home.user, 'manager.token'), `${user.tg.token}\n`);
  const begin = () => user.initInTerminal([...SETTLED, ...FLAGS]);
  return {
    ...user,
    begin,
    polls: () => user.tg.calls.filter(({ method }) => method === 'getUpdates'),
    async upToLink() {
      const terminal = begin();
      await terminal.answer(/@caraka_test_bot stopped/, 'y');
      return { terminal, username: (await terminal.sees(LINK))[1] };
    },
  };
}

it('makes no bot without a terminal, or beside --token-file', async () => {
  const { init, script, tg, wroteNothing } = await newManagerOwner();
  expect((await init([...script.flags, ...FLAGS])).output).toMatch(/confirmed in a terminal.*--token-file/);
  expect((await init([...script.flags, ...FLAGS, '--token-file', '-'])).output).toContain('cannot be used with');
  expect([tg.calls, wroteNothing()]).toEqual([[], true]);
});

describe.skipIf(!hasTerminal)('caraka init with a manager bot', () => {
  it("takes only the bot from its link, and leaves the manager's token and updates alone", async () => {
    const { tg, home, upToLink, config, secret } = await newManagerOwner();
    await tg.updates.poll({ allowed_updates: ['message', 'chat_member'] });
    tg.say('for the manager');
    const { terminal, username } = await upToLink();
    await until('a poll', () => tg.updates.allowed().includes('managed_bot'));
    tg.createManagedBot('caraka_00000000_bot', STRANGER);
    const token = tg.createManagedBot(username);
    await terminal.answer(new RegExp(`id ${OWNER}, run tasks`), 'y');

    const { code, output } = await terminal.ended;
    expect(code, output).toBe(0);
    expect(secret('telegram.token')).toBe(token);
    expect(config().channels.telegram).toMatchObject({ botUsername: username, allowFrom: [`${OWNER}`] });
    expect([tg.updates.pending(), tg.updates.allowed()]).toEqual([3, ['message', 'chat_member', 'managed_bot']]);
    const saved = readdirSync(home.root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
    expect([output, ...saved].join()).not.toContain(tg.token.split(':')[1]);
    expect(output).not.toContain(token);
  });

  it('fetches no token of a bot that someone else made from the link, and shows a new link', async () => {
    const { tg, upToLink, config, secret } = await newManagerOwner();
    const { terminal, username } = await upToLink();
    tg.createManagedBot(username, STRANGER);
    await terminal.answer(new RegExp(`id ${STRANGER}, run tasks`), KEYS.enter);
    const token = tg.createManagedBot((await terminal.sees(LINK))[1]);
    await terminal.answer(new RegExp(`id ${OWNER}, run tasks`), 'y');
    await terminal.ended;
    expect([secret('telegram.token'), config().channels.telegram.allowFrom]).toEqual([token, [`${OWNER}`]]);
    expect(tg.calls.filter(({ method }) => method === 'getManagedBotToken')).toHaveLength(1);
  });

  it.each([
    ['is no manager', false, () => {}, /Bot Management Mode/],
    ['has a webhook', true, (tg) => Object.assign(tg.updates.webhook, { url: 'https://a.example' }), /has a webhook/],
    ['has a full queue', true, (tg) => Array.from({ length: 100 }, () => tg.say('hi')), /Too many updates/],
  ])('never polls a bot that %s', async (_, managesBots, prepare, message) => {
    const { tg, begin, wroteNothing } = await newManagerOwner(managesBots);
    prepare(tg);
    expect((await begin().ended).output).toMatch(message);
    expect([
      tg.calls.map(({ method }) => method).filter((method) => !/^get(Me|WebhookInfo)$/.test(method)),
      wroteNothing(),
    ]).toEqual([[], true]);
  });

  it('never polls unless the user says that the manager is stopped', async () => {
    const { begin, polls } = await newManagerOwner();
    const terminal = begin();
    await terminal.answer(/stopped\?/, KEYS.enter);
    expect([(await terminal.ended).code, polls()]).toEqual([1, []]);
  });

  it('never polls the bot of the running bridge', async () => {
    const { init, script, home, begin, polls } = await newManagerOwner();
    await init([...script.flags, '--agent', 'sample'], script);
    writeStatus(home, { ...currentProcessStamp(), name: 'channel-telegram', state: 'ready', streak: {} });
    expect((await begin().ended).output).toContain('Caraka is running as @caraka_test_bot');
    expect(polls()).toEqual([]);
  });

  it("gives way at once when the manager's program polls", async () => {
    const { tg, upToLink, polls } = await newManagerOwner();
    const { terminal } = await upToLink();
    await until('a poll', tg.updates.polling);
    await tg.updates.poll({});
    expect(await terminal.ended).toMatchObject({ code: 1, output: expect.stringContaining('Stop that program') });
    expect(polls()).toHaveLength(1);
  });

  it("gives way when the manager's program takes an update between two polls", async () => {
    const { tg, upToLink, polls } = await newManagerOwner();
    tg.say('for the manager');
    tg.intercept(() => polls().length === 2 && tg.updates.drop());
    const { terminal } = await upToLink();
    await until('a second poll', () => polls().length === 2);
    tg.say('another for the manager');
    expect(await terminal.ended).toMatchObject({ code: 1, output: expect.stringContaining('Stop that program') });
    expect(tg.updates.pending()).toBe(1);
  });
});
