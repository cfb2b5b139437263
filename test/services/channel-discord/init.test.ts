import { spawn } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { hasTerminal, newUser } from '../../cli/init/rig.ts';
import { APP, OWNER, startDiscord } from '../../support/fakes/discord.ts';
import { bundle } from '../../support/services.ts';
import { until } from '../../support/until.ts';

async function newDiscordUser() {
  const [user, dc] = await Promise.all([newUser(), startDiscord()]);
  onTestFinished(dc.close);
  const flags = ['--api-root', dc.apiRoot, '--workspace', '.', '--no-install'];
  const init = (token = dc.token) =>
    user.init(['discord', ...flags, '--allow-from', OWNER, '--token-file', '-'], { input: `${token}\r\n` });
  return { user, dc, flags, init };
}

it('adds Discord to a config, and prints the invite link with the least permissions', async () => {
  const { user, dc, init } = await newDiscordUser();
  await user.init(['telegram', ...user.script.flags, '--workspace', '.', '--no-install'], { env: user.script.env });
  const { code, output } = await init();
  expect(output).toContain(`client_id=${APP}&scope=bot+applications.commands&permissions=309237746688`);
  expect(output).not.toContain(dc.token);
  expect(code).toBe(0);
  expect(user.config()).toMatchObject({
    channels: { telegram: { allowFrom: ['1001'] }, discord: { appId: APP, allowFrom: [OWNER] } },
  });
  expect(user.secret('discord.token')).toBe(dc.token);
});

it('names what is wrong with the token, the application or the network, and saves nothing', async () => {
  const { user, dc, init } = await newDiscordUser();
  expect((await init('a-client-secret')).output).toContain('not a bot token');
  expect((await init(`${dc.token}x`)).output).toContain('does not know this token');
  dc.world.application.interactions_endpoint_url = 'https://example.com/hook';
  expect((await init()).output).toContain('Interactions Endpoint URL');
  dc.outage();
  expect((await init()).output).toContain('Cannot reach Discord');
  expect(user.wroteNothing()).toBe(true);
});

it.runIf(hasTerminal)('pairs whoever sends the code directly, and catches up from just after it', async () => {
  const { user, dc, flags } = await newDiscordUser();
  const settled = ['--language', 'en', '--memory', 'none', '--agent', 'claude-code'];
  const terminal = user.initInTerminal(
    [...flags, ...settled, '--no-sandbox'],
    { CARAKA_DISCORD_TOKEN: dc.token },
    'discord',
  );
  const [, code = ''] = await terminal.sees(/direct message:\s+(\w{20})\s/);
  await terminal.sees(/Waiting for the code/);
  dc.say('a guess', { from: '230000000000000666' });
  const sent = dc.say(` ${code.toUpperCase()}`);
  await terminal.answer(new RegExp(`User123.*${OWNER}`), 'y');
  expect((await terminal.ended).code).toBe(0);
  expect(user.config().channels.discord?.allowFrom).toEqual([OWNER]);
  expect(dc.view().map(({ text }) => text)).toEqual([expect.stringContaining('Paired')]);

  dc.socket.expireSessions();
  const service = spawn(process.execPath, [bundle('channel-discord')], { env: user.home.env });
  onTestFinished(() => void service.kill('SIGKILL'));
  const asked = await until('the catch-up', () => dc.calls.find(({ route }) => route === 'GET /channels/:/messages'));
  expect(BigInt(asked.query.get('after') ?? 0)).toBeGreaterThanOrEqual(BigInt(sent.id));
});
