import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { shell } from '../../support/fakes/agent.ts';
import { Refusal, ROOM } from '../../support/fakes/discord.ts';
import { listen } from '../../support/listen.ts';
import { type Rig, startRig } from './rig.ts';

const SERVICE = 'channel-discord';

describe('the connection', () => {
  let rig: Rig;
  beforeEach(async () => {
    rig = await startRig({ bucket: { limit: 5, ms: 500 } });
    // A command is passed on only after the first catch-up, which would otherwise find a test's task too.
    rig.dc.slash('task', rig.agent.script([{ say: 'Before.' }]).prompt);
    await rig.sees('Before.');
    await rig.idle();
  });
  afterEach(() => rig.close());

  const identifies = () => rig.dc.socket.logins.filter(({ kind }) => kind === 'identify').length;
  const file = () => join(rig.home.channels, 'discord', 'discord.json');
  const becomes = (state: string) =>
    rig.until(state, () => rig.health(SERVICE)?.state === state && rig.health(SERVICE));

  function rememberIdentifies(identifies: object) {
    writeFileSync(file(), JSON.stringify({ ...JSON.parse(readFileSync(file(), 'utf8')), identifies }));
  }

  /** Sends a task once `fault` has struck, and expects it to run once without a new session. */
  async function survives(fault: () => unknown, mend?: () => unknown) {
    const task = rig.agent.script([{ say: 'Done.' }]);
    await fault();
    rig.dc.say(task.prompt);
    await mend?.();
    await task.event('end');
    await rig.idle();
    expect(task.events('prompt')).toHaveLength(1);
    expect(identifies()).toBe(1);
  }

  it('resumes from its last sequence number after a drop', async () => {
    await survives(() => rig.dc.socket.drop());
    // The replay holds the task, and at most one late preview of the previous task.
    expect(rig.dc.socket.logins.at(-1)).toMatchObject({ kind: 'resume', replayed: expect.toBeOneOf([1, 2]) });
  });

  it('resumes after a connection that went silent', () =>
    survives(async () => {
      // Only this connection has a quick heartbeat, since any pause of that length looks like silence too.
      const { socket } = rig.dc;
      const before = socket.logins.length;
      socket.setHeartbeat(300);
      socket.drop();
      await rig.until('a new connection', () => socket.logins.length > before);
      socket.setHeartbeat();
      socket.stall();
    }));

  it('says that Discord is unreachable during an outage, and resumes after it', async () => {
    let end = () => {};
    await survives(
      () => {
        end = rig.dc.outage();
      },
      async () => {
        expect((await becomes('degraded')).problem).toContain('cannot be reached');
        end();
      },
    );
    expect(await becomes('ready')).toMatchObject({ identity: '@caraka_test' });
  });

  it('resumes at the main address when the session’s own is gone', async () => {
    const gone = await listen(createServer().on('connection', (socket) => socket.destroy()));
    onTestFinished(gone.close);
    await survives(
      () => rig.stop(SERVICE),
      () => {
        const kept = JSON.parse(readFileSync(file(), 'utf8'));
        kept.session.resumeURL = gone.url.replace('http', 'ws');
        writeFileSync(file(), JSON.stringify(kept));
        return rig.start(SERVICE);
      },
    );
  });

  it('loses no message that it had taken but the gateway had not confirmed', () =>
    survives(
      () => rig.stop('gateway', 'SIGKILL'),
      async () => {
        rig.dc.slash('status');
        await rig.aside('/status');
        await rig.kill(SERVICE);
        await rig.start('gateway');
      },
    ));

  it('gets a tap that was made while it was dead, and spends no identify on a restart', async () => {
    const task = rig.agent.script([{ ask: shell('npm run late') }]);
    rig.dc.say(task.prompt);
    const card = await rig.card('npm run late');
    await rig.stop(SERVICE);
    rig.tap(card, 'Allow');
    await rig.start(SERVICE);
    expect((await task.event('outcome')).outcome).toBe('allow_once');
    expect(identifies()).toBe(1);
  });

  it('reads what it missed from history, in order and once, when the session is over', async () => {
    await rig.idle();
    await rig.stop(SERVICE, 'SIGKILL');
    rig.dc.socket.expireSessions();
    rememberIdentifies({ lastAt: 0, paidAt: 0 });
    const before = rig.agent.events('prompt').length;
    const places = [undefined, ROOM, rig.dc.createThread('Made meanwhile').id, undefined];
    const tasks = places.map((channel) => {
      if (channel === ROOM) for (let count = 0; count < 150; count++) rig.dc.say('chatter', { channel });
      const task = rig.agent.script([{ say: 'Caught up.' }]);
      rig.mention(task.prompt, { channel });
      return task.prompt;
    });
    await rig.start(SERVICE);
    await rig.agent.event('prompt', before + 3);
    await rig.idle();
    expect(
      rig.agent
        .events('prompt')
        .slice(before)
        .map(({ script }) => `script:${script}`),
    ).toEqual(tasks);
    expect(identifies()).toBe(2);
    expect(readFileSync(file(), 'utf8')).not.toContain('script:');
  });

  it('waits rather than identify when earlier processes, or another program, have used the allowance', async () => {
    await rig.stop(SERVICE, 'SIGKILL');
    rig.dc.socket.expireSessions();
    rememberIdentifies({ lastAt: Date.now(), paidAt: Date.now() + 40 * 60_000 });
    await rig.start(SERVICE, 'degraded');
    expect(rig.health(SERVICE)?.problem).toContain('logged in to Discord too often');

    await rig.stop(SERVICE, 'SIGKILL');
    rememberIdentifies({ lastAt: 0, paidAt: 0 });
    rig.dc.socket.allowance.remaining = 3;
    await rig.start(SERVICE, 'degraded');
    expect(identifies()).toBe(1);

    await rig.stop(SERVICE, 'SIGKILL');
    rig.dc.socket.allowance.remaining = 900;
    await rig.start(SERVICE);
    expect(JSON.parse(readFileSync(file(), 'utf8')).identifies.paidAt).toBeGreaterThan(Date.now());
  });

  it('stops for good on a fatal close code or a revoked token, with the reason', async () => {
    rig.dc.socket.drop(4014);
    expect((await becomes('failed')).problem).toContain('4014: Used disallowed intents');
    expect(await rig.stop(SERVICE, 0)).toBe(78);

    rig.dc.intercept(() => {
      throw new Refusal(401, 0, '401: Unauthorized');
    });
    await rig.start(SERVICE, 'failed');
    expect(rig.health(SERVICE)?.problem).toContain('does not accept the bot token');
    expect(rig.logs()).not.toContain(rig.dc.token);
  });
});

it('sends calls, downloads and the socket through the proxy', async () => {
  const tunnels: { port?: number; opening: string }[] = [];
  const streams: Socket[] = [];
  const server = createServer().on('connect', ({ url = '' }, near: Socket) => {
    const far = connect(Number(url.split(':')[1]), '127.0.0.1', () => {
      near.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      near.once('data', (data) => tunnels.push({ port: far.localPort, opening: `${data}` }));
      near.pipe(far).pipe(near);
    });
    for (const stream of [near, far]) streams.push(stream.on('error', () => {}));
  });
  const proxy = await listen(server);
  const rig = await startRig({ config: { proxy: proxy.url } });
  onTestFinished(async () => {
    await rig.close();
    for (const stream of streams) stream.destroy();
    await proxy.close();
  });
  rig.dc.say(rig.agent.script([{ say: 'By proxy.' }]).prompt, { files: [{ name: 'a.txt', bytes: Buffer.from('a') }] });
  await rig.sees('By proxy.');
  expect(rig.dc.calls.map(({ route }) => route)).toContain('download');
  expect(rig.dc.calls.filter((call) => !tunnels.some(({ port }) => port === call.port))).toEqual([]);
  expect(tunnels.filter(({ opening }) => /upgrade: websocket/i.test(opening))).toHaveLength(1);
});
