import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { currentProcessStamp } from '../../../shared/base/process.ts';
import { writeStatus } from '../../../shared/runtime/status.ts';
import { OWNER, ROOM } from '../../support/fakes/telegram.ts';
import { until } from '../../support/until.ts';
import { hasTerminal, KEYS, newUser } from './rig.ts';

const { enter, down, ctrlC } = KEYS;
const UP_TO_PAIRING = ['--language', 'en', '--workspace', '.', '--agent', 'sample', '--memory', 'local'];

/** A user whose config already allows the owner, and who asks to pair another person. */
async function pairingAnother(prepare) {
  const user = await newUser();
  await user.init([...user.script.flags, '--agent', 'sample'], user.script);
  await prepare(user);
  const terminal = user.initInTerminal();
  await terminal.answer(/already set up/, down + enter);
  return { ...user, terminal };
}

describe.skipIf(!hasTerminal)('caraka init in a terminal', () => {
  it('takes a new user from nothing to a paired bot', async () => {
    const { initInTerminal, tg, home, config, secret, wroteNothing } = await newUser();
    tg.updates.webhook.url = 'https://hooks.example/x';
    const terminal = initInTerminal(['--no-sandbox']);
    await terminal.answer(/Language/);
    await terminal.answer(/Which folder/, `~/nope${enter}`);
    await terminal.answer(/no folder at.*Which folder/s);
    await terminal.answer(/Which agent/);
    await terminal.answer(/Install it under/);
    await terminal.answer(/what it remembers/, down + down + enter);
    await terminal.answer(/bot's token/, `"${tg.token}"${enter}`);
    await terminal.answer(/in quotes.*bot's token/s, `1:wrong${enter}`);
    await terminal.answer(/does not know this token.*bot's token/s, tg.token + enter);
    await terminal.answer(/Delete that webhook/, 'y');

    const code = await terminal.code();
    expect(terminal.screen()).toMatch(/[▀▄█ ]{25}/);
    tg.say('rm -rf, from before anyone was allowed');
    tg.say('/start 0123456789abcdef01234567', { from: 666 });
    tg.say(`/start ${code}`, { from: 666, chat: ROOM });
    tg.say(`/start ${code}`, { from: 666, forwardedFrom: 'Someone' });
    tg.say(`/start ${code}`);
    tg.say(`/start ${code}`);
    await terminal.sees(new RegExp(`id ${OWNER}, run tasks`));
    expect([wroteNothing(), tg.updates.pending()]).toEqual([true, 0]);
    await terminal.answer(/Yes/, 'y');

    const { code: exit, output } = await terminal.ended;
    expect(exit, output).toBe(0);
    expect(output).not.toContain(tg.token.slice(-12));
    expect(config()).toMatchObject({
      workspaces: [{ slug: 'shop', agent: 'claude-code' }],
      channels: { telegram: { allowFrom: [`${OWNER}`] } },
      memory: { provider: 'none' },
    });
    expect(secret('telegram.token')).toBe(tg.token);
    expect(readdirSync(home.agents)).toEqual(['claude-code']);
    expect(tg.shown.map(({ chat, text }) => [chat, text])).toEqual([[OWNER, expect.stringContaining('Paired')]]);
  });

  it('spends a code that the wrong person used, outlasts an outage, and leaves a first task for the bridge', async () => {
    const { initInTerminal, script, tg, config } = await newUser();
    const terminal = initInTerminal(UP_TO_PAIRING.with(1, 'id'), script.env);
    const first = await terminal.code();
    const from = { id: 666, is_bot: false, first_name: 'Eve\x1b[2K\u202e' };
    tg.say(`/start ${first}`, { from: 666, fields: { from } });
    await terminal.answer(/Izinkan Eve\\u\{1b\}\[2K\\u\{202e\}, id 666/);

    const second = await terminal.code();
    await until('a poll', tg.updates.polling);
    tg.badGateway(100);
    tg.say(`/start ${first}`, { from: 666 });
    tg.say(`/start ${second}`);
    tg.say('my first task');
    await terminal.answer(new RegExp(`id ${OWNER}`), 'y');
    expect((await terminal.ended).code).toBe(0);
    expect(config()).toMatchObject({ language: 'id', channels: { telegram: { allowFrom: [`${OWNER}`] } } });
    expect(tg.updates.drop().map(({ message }) => message.text)).toEqual(['my first task']);
  });

  const STEPS = [/Language/, /Which folder/, /Which agent/, /Install it/, /remembers/, /bot's token/, /Scan the code/];
  it.each(STEPS.map((step, index) => [step, index]))('leaves nothing after Ctrl-C at %s', async (step, index) => {
    const { initInTerminal, tg, wroteNothing } = await newUser();
    const terminal = initInTerminal(['--no-sandbox']);
    for (const earlier of STEPS.slice(0, index))
      await terminal.answer(earlier, earlier.source.includes('token') ? tg.token + enter : enter);
    await terminal.answer(step, ctrlC);
    const { code, output } = await terminal.ended;
    expect(output).toContain('Nothing was saved');
    expect([code, wroteNothing()]).toEqual([130, true]);
  });

  it('leaves no part of an adapter after Ctrl-C during its install', async () => {
    const { initInTerminal, script, home, config } = await newUser();
    const args = [...UP_TO_PAIRING.with(5, 'claude-code'), '--install', '--no-sandbox', '--allow-from', '1001'];
    const terminal = initInTerminal(args, { ...script.env, NPM_HANGS: '1' });
    await until('npm to begin', () => existsSync(join(home.user, 'npm-args')));
    await terminal.answer(/Installing/, ctrlC);
    const { code, output } = await terminal.ended;
    expect(output).toContain('init --install');
    expect([code, readdirSync(home.agents), config().channels.telegram.allowFrom]).toEqual([130, [], ['1001']]);
  });

  it('pairs a second person, and the first stays the operator', async () => {
    const { terminal, tg, config } = await pairingAnother(() => {});
    tg.say(`/start ${await terminal.code()}`, { from: 1002 });
    await terminal.answer(/id 1002/, 'y');
    await terminal.ended;
    expect(config().channels.telegram.allowFrom).toEqual(['1001', '1002']);
  });

  it('will not discard a task that waits for the bridge', async () => {
    const { terminal, tg } = await pairingAnother(({ tg }) => tg.say('sent while the bridge was off'));
    expect((await terminal.ended).output).toContain('pairing would discard it');
    expect(tg.updates.pending()).toBe(1);
  });

  it('does not poll beside a running bridge', async () => {
    const { terminal, tg } = await pairingAnother(({ home }) =>
      writeStatus(home, { ...currentProcessStamp(), name: 'channel-telegram', state: 'ready', streak: {} }),
    );
    expect((await terminal.ended).output).toMatch(/Caraka is running.*--allow-from/);
    expect(tg.calls.map(({ method }) => method)).not.toContain('getUpdates');
  });

  it("gives way to another program that reads the bot's messages", async () => {
    const { terminal } = await pairingAnother(({ tg }) => tg.conflict());
    expect(await terminal.ended).toMatchObject({ code: 1, output: expect.stringContaining('Another program') });
  });
});
