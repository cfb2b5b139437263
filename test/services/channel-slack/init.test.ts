import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { BOT_EVENTS, BOT_SCOPES } from '../../../services/channel-slack/app.ts';
import { openStateFile } from '../../../services/channel-slack/state.ts';
import { currentProcessStamp } from '../../../shared/base/process.ts';
import { writeStatus } from '../../../shared/runtime/status.ts';
import { hasTerminal, KEYS, newUser } from '../../cli/init/rig.ts';
import { APP, BOT, OWNER, Refusal, ROOM, startSlack } from '../../support/fakes/slack.ts';
import { until } from '../../support/until.ts';

const STRANGER = 'U0STRANGER1';
const OTHER_APP = 'A0OTHERAPP1';
const SETTLED = ['--language', 'en', '--workspace', '.', '--agent', 'sample', '--memory', 'local'];

async function newSlackUser() {
  const [user, sl] = await Promise.all([newUser(), startSlack()]);
  onTestFinished(sl.close);
  const flags = ['slack', '--api-root', sl.apiRoot, ...SETTLED];
  return {
    ...user,
    sl,
    flags,
    /** Runs set-up without a terminal. The bot token comes from its variable, and the app's from standard input. */
    setUp: (token = sl.token, appToken = sl.appToken) =>
      user.init([...flags, '--allow-from', OWNER, '--app-token-file', '-'], {
        env: { CARAKA_SLACK_TOKEN: token },
        input: `${appToken}\r\n`,
      }),
    /** What `caraka doctor` says about the channels. */
    async doctor() {
      const { checks } = JSON.parse((await user.run(['doctor', '--json'])).output);
      return checks.filter(({ check }) => check === 'channels').map(({ status, message }) => `${status}: ${message}`);
    },
    pretendRunning: () =>
      writeStatus(user.home, { ...currentProcessStamp(), name: 'channel-slack', state: 'ready', streak: {} }),
    /** Connects as another program with the same app would. */
    async connectElsewhere() {
      const socket = new WebSocket(sl.socket.issueUrl()).on('error', () => {});
      await once(socket, 'message');
    },
  };
}

describe('caraka init slack without a terminal', () => {
  it('gives the link that creates an app with all that the channel needs', async () => {
    const { init, flags } = await newSlackUser();
    const { output } = await init([...flags, '--allow-from', OWNER]);
    const link = new URL(/https:\/\/api\.slack\.com\/apps\?\S+/.exec(output)[0]);
    expect(JSON.parse(link.searchParams.get('manifest_json'))).toMatchObject({
      features: { app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false } },
      oauth_config: { scopes: { bot: BOT_SCOPES } },
      settings: {
        socket_mode_enabled: true,
        interactivity: { is_enabled: true },
        event_subscriptions: { bot_events: BOT_EVENTS },
      },
    });
    expect(output).toContain('CARAKA_SLACK_TOKEN');
  });

  it('saves both tokens, prints neither, and leaves no socket open', async () => {
    const { setUp, sl, config, secret } = await newSlackUser();
    const { code, output } = await setUp();
    expect(code, output).toBe(0);
    expect(config().channels.slack).toMatchObject({ allowFrom: [OWNER], apiRoot: sl.apiRoot });
    expect([secret('slack.token'), secret('slack-app.token')]).toEqual([sl.token, sl.appToken]);
    expect(output).toContain(`app_redirect?app=${APP}`);
    expect(output).not.toMatch(/xoxb-\d|xapp-\d|Another program/);
    await until('the socket to close', () => sl.socket.count() === 0);
  });

  const refuseSocket = (code) => (call) => {
    if (call.method === 'apps.connections.open') throw new Refusal(code);
  };
  // Each case may change the fake, and may return the two tokens to give.
  it.each([
    ['swapped tokens', (sl) => [sl.appToken, sl.token], /That is the app-level token.*Swap them/],
    ['the bot token twice', (sl) => [sl.token, sl.token], /That is the bot token.*App-Level Tokens/],
    ['a user token', (sl) => [sl.token.replace('xoxb', 'xoxp')], /not a bot token/],
    ['an unknown bot token', (sl) => [`${sl.token}0`], /bot token \(invalid_auth\).*Install App/],
    ['an unknown app token', (sl) => [sl.token, `${sl.appToken}0`], /app-level token \(invalid_auth\).*Generate/],
    [
      'missing scopes',
      (sl) => ['files:write', 'users:read'].every((scope) => sl.world.scopes.delete(scope)),
      /scopes: files:write, users:read\..*reinstall/,
    ],
    ['an app token without its scope', (sl) => sl.intercept(refuseSocket('missing_scope')), /connections:write/],
    [
      'tokens of different apps',
      (sl) => Object.assign(sl.world.app, { botAppId: OTHER_APP }),
      new RegExp(`different apps.*${APP}.*apps/${OTHER_APP}/general`),
    ],
    ['Socket Mode turned off', (sl) => Object.assign(sl.world.app, { isSocketModeOn: false }), /Socket Mode is off/],
    ['an outage', (sl) => sl.outage(), /Cannot reach Slack at 127\.0\.0\.1/],
  ])('names the cause of %s, and saves nothing', async (_, prepare, message) => {
    const { setUp, sl, wroteNothing } = await newSlackUser();
    const tokens = prepare(sl);
    const { output } = await setUp(...(Array.isArray(tokens) ? tokens : []));
    expect(output).toMatch(message);
    expect(output).not.toMatch(/xoxb-\d|xapp-\d|\n\s+at /);
    expect(wroteNothing()).toBe(true);
  });

  it('refuses to read both tokens from standard input', async () => {
    const { init, flags } = await newSlackUser();
    const { output } = await init([...flags, '--allow-from', OWNER, '--token-file', '-', '--app-token-file', '-']);
    expect(output).toContain('only one token');
  });
});

it('has the doctor report a second socket and a lost scope, and open no socket beside the bridge', async () => {
  const { setUp, sl, doctor, connectElsewhere, pretendRunning } = await newSlackUser();
  await connectElsewhere();
  expect(await setUp()).toMatchObject({ code: 0, output: expect.stringContaining('Another program is connected') });
  expect((await doctor()).slice(-2)).toEqual([
    expect.stringMatching(/^warn: Another program is connected/),
    'ok: Connected to @Caraka in Shop',
  ]);

  // A socket would have seen the other one again.
  pretendRunning();
  expect((await doctor()).filter((finding) => !finding.startsWith('ok'))).toEqual([]);

  sl.world.scopes.delete('chat:write');
  expect((await doctor()).at(-1)).toMatch(/^fail: .*lacks these scopes: chat:write/);
});

describe.skipIf(!hasTerminal)('caraka init slack in a terminal', () => {
  const CODE = /Send this code there:\s+(\w{20})\s/;

  it('pairs whoever sends the code directly, through a drop, and reads on from just after it', async () => {
    const { inTerminal, flags, sl, home, config } = await newSlackUser();
    const terminal = inTerminal(['init', ...flags]);
    await terminal.answer(/manifest_json=.*The bot token/s, sl.appToken + KEYS.enter);
    await terminal.answer(/Swap them.*The bot token/s, sl.token + KEYS.enter);
    await terminal.answer(new RegExp(`apps/${APP}/general.*The app-level token`, 's'), sl.appToken + KEYS.enter);
    const [, code] = await terminal.sees(CODE);
    await until('one socket', () => sl.socket.count() === 1);
    sl.socket.drop();
    await until('the drop', () => sl.calls.filter(({ method }) => method === 'apps.connections.open').length === 4);
    await until('a new socket', () => sl.socket.count() === 1);

    sl.say('from before anyone was allowed');
    sl.say(code, { from: STRANGER, channel: ROOM });
    sl.say('a guess', { from: STRANGER });
    const sent = sl.say(`\`${code}\``);
    await terminal.answer(new RegExp(`id ${OWNER}, run tasks`), 'y');
    expect((await terminal.ended).code).toBe(0);
    expect(config().channels.slack.allowFrom).toEqual([OWNER]);
    expect(sl.view().map(({ text }) => text)).toEqual([expect.stringContaining('Paired')]);
    expect(sl.socket.unacknowledged().filter(({ event }) => event.user === OWNER)).toEqual([]);
    expect(openStateFile(home, BOT).state.conversations[sent.channel]).toMatchObject({ user: OWNER, after: sent.ts });
  });

  it("pairs a second person, and leaves the first one's task for the bridge, but no code", async () => {
    const { setUp, inTerminal, sl, home, config } = await newSlackUser();
    await setUp();
    const terminal = inTerminal(['init', 'slack']);
    await terminal.answer(/already set up/, KEYS.down + KEYS.enter);
    const [, firstCode] = await terminal.sees(CODE);
    sl.say('a task');
    const byMistake = sl.say(firstCode);
    await terminal.answer(new RegExp(`id ${OWNER}, run tasks`), 'n');
    const [, code] = await terminal.sees(CODE);
    sl.say(code, { from: STRANGER });
    await terminal.answer(new RegExp(`id ${STRANGER}, run tasks`), 'y');
    await terminal.ended;
    expect(config().channels.slack.allowFrom).toEqual([OWNER, STRANGER]);
    expect(sl.socket.unacknowledged().map(({ event }) => event.text)).toContain('a task');
    expect(openStateFile(home, BOT).state.pairingCodes).toContain(byMistake.ts);
  });

  it('does not pair beside a running bridge', async () => {
    const { setUp, inTerminal, pretendRunning } = await newSlackUser();
    await setUp();
    pretendRunning();
    const terminal = inTerminal(['init', 'slack']);
    await terminal.answer(/already set up/, KEYS.down + KEYS.enter);
    expect((await terminal.ended).output).toMatch(/Caraka is running.*--allow-from/);
  });
});
