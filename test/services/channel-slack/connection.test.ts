// Slack across crashes, outages and lost answers: no message is lost, and none runs or shows twice.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { shell } from '../../support/fakes/agent.ts';
import { type Call, OWNER, Refusal, ROOM } from '../../support/fakes/slack.ts';
import { listen } from '../../support/listen.ts';
import { type Rig, SERVICE, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ workspaces: [{ slug: 'shop', files: { 'big.txt': 'A line.\n'.repeat(2000) } }] });
});
afterEach(() => rig.idle());
afterAll(() => rig?.close());

const promptCounts = (...tasks: ReturnType<Rig['task']>[]) => tasks.map((task) => task.events('prompt').length);

/** Sends a task and waits for its answer. All that came before it has then been handled. */
async function roundTrip(sending = {}) {
  const task = rig.task([{ say: 'Round trip.' }], sending);
  await task.event('end');
  await rig.idle();
  return task;
}

describe('receiving', () => {
  it('acknowledges a message only once the gateway has it', async () => {
    await roundTrip();
    await rig.stop('gateway', 'SIGKILL');
    const task = rig.task([{ say: 'Kept for the gateway.' }]);
    // Slack retries only after its deadline has passed with no acknowledgement.
    await rig.until('a retry', () => rig.sl.socket.retried().some(({ event }) => event.ts === task.message.ts));
    await rig.stop(SERVICE, 'SIGKILL');
    await Promise.all([rig.start('gateway'), rig.start(SERVICE)]);
    rig.sl.socket.retryNow();
    await rig.sees('Kept for the gateway.');
    await rig.idle();
    expect(promptCounts(task)).toEqual([1]);
  });

  it('reads what Slack has forgotten from history, with replies, in order and once', async () => {
    const direct = await roundTrip();
    const inRoom = await roundTrip({ channel: ROOM, before: '@Caraka ' });
    const peoplesThread = rig.sl.say('Lunch?', { channel: ROOM });
    await rig.stop(SERVICE, 'SIGKILL');
    const newInRoom = rig.task([], { channel: ROOM, before: '@Caraka ' });
    const missed = [
      newInRoom,
      rig.task([], { thread: direct.message.ts }),
      rig.task([], { channel: ROOM, thread: newInRoom.message.ts }),
      rig.task([], { channel: ROOM, thread: peoplesThread.ts, before: '@Caraka ' }),
      rig.task([]),
    ];
    // More than a page of talk, in the channel and in a thread.
    for (let count = 0; count < 120; count++)
      for (const thread of [undefined, inRoom.message.ts])
        rig.sl.say('Chatter', { channel: ROOM, thread, from: 'U0OTHER0001' });
    missed.push(rig.task([], { channel: ROOM, thread: inRoom.message.ts }));
    const unaddressed = rig.task([], { channel: ROOM });
    rig.sl.socket.forget();
    await rig.start(SERVICE);
    await roundTrip();
    const startTimes = missed.map((task) => task.events('prompt')[0]?.t);
    expect(startTimes).toEqual(startTimes.toSorted((a, b) => a - b));

    // The next start does not depend on the gateway's memory, which lasts only some days.
    rig.alter('DELETE FROM seen');
    await rig.kill(SERVICE);
    await roundTrip();
    expect(promptCounts(direct, inRoom, ...missed, unaddressed)).toEqual([1, 1, 1, 1, 1, 1, 1, 1, 0]);
  });

  it('runs a message once that comes both from history and as a retry', async () => {
    await rig.stop(SERVICE, 'SIGKILL');
    const task = rig.task([]);
    await rig.start(SERVICE);
    rig.sl.socket.retryNow();
    await roundTrip();
    expect(promptCounts(task)).toEqual([1]);
  });

  it('finds a reply in a thread of last month', async () => {
    await rig.stop(SERVICE);
    const channel = rig.sl.world.directChat(OWNER).id;
    const ts = (Date.now() / 1000 - 30 * 24 * 3600).toFixed(6);
    rig.sl.world.store({ channel, from: OWNER, ts });
    const state = JSON.parse(readFileSync(rig.statePath, 'utf8'));
    state.conversations[channel].threads[ts] = { starter: OWNER };
    writeFileSync(rig.statePath, JSON.stringify(state));
    rig.task([{ say: 'After a month.' }], { thread: ts });
    rig.sl.socket.forget();
    await rig.start(SERVICE);
    expect((await rig.sees('After a month.')).thread).toBe(ts);
  });

  it('takes no pairing code as a task, from history or as a retry', async () => {
    await rig.stop(SERVICE);
    const [waiting, code] = [rig.task([]), rig.task([])];
    const state = JSON.parse(readFileSync(rig.statePath, 'utf8'));
    writeFileSync(rig.statePath, JSON.stringify({ ...state, pairingCodes: [code.message.ts] }));
    await rig.start(SERVICE);
    rig.sl.socket.retryNow();
    await roundTrip();
    expect(promptCounts(waiting, code)).toEqual([1, 0]);
  });

  it('says that Slack is out of reach, and catches up when it is back', async () => {
    const restore = rig.sl.outage();
    const task = rig.task([{ say: 'After the outage.' }]);
    rig.sl.socket.forget();
    await rig.until('the report', () => rig.health(SERVICE)?.problem?.includes('Slack cannot be reached'));
    restore();
    await rig.sees('After the outage.');
    expect([rig.health(SERVICE), promptCounts(task)]).toMatchObject([{ state: 'ready', identity: '@caraka' }, [1]]);
  });

  it('warns of a second connection, which would take some of the messages', async () => {
    const other = new WebSocket(rig.sl.socket.issueUrl()).on('error', () => {});
    await rig.until('the other connection', () => rig.sl.socket.count() === 2);
    await rig.kill(SERVICE);
    other.terminate();
    await rig.until('its end', () => rig.sl.socket.count() === 1);
    expect(rig.health(SERVICE)?.problem).toContain('another connection');
  });

  it('reconnects when Slack asks, and decides a tap while history is slow', async () => {
    const task = rig.task([{ ask: shell('npm run slow') }]);
    const card = await rig.card('npm run slow');
    // The card's own event is acknowledged only after any earlier catch-up.
    await rig.until('every event to be acknowledged', () => !rig.sl.socket.unacknowledged().length);
    let release: (() => void) | undefined;
    const gate = new Promise<void>((resolve) => {
      release = resolve;
    });
    let isReading = false;
    rig.sl.intercept(({ method }) => {
      if (method !== 'conversations.history') return;
      isReading = true;
      return gate;
    });
    rig.sl.socket.refresh();
    await rig.until('the catch-up', () => isReading);
    rig.tap(card, 'Allow');
    await task.event('outcome').finally(release);
    expect(rig.sl.socket.count()).toBe(1);
  });
});

describe('sending', () => {
  /** Applies a fault to the first call that matches, and returns a wait for that call. */
  function once(matches: (call: Call) => boolean, fault: (call: Call) => void) {
    let hasHappened = false;
    const remove = rig.sl.intercept((call) => {
      if (!matches(call)) return;
      hasHappened = true;
      remove();
      fault(call);
    });
    return () => rig.until('the fault', () => hasHappened);
  }
  const postOf = (text: string) => (call: Call) =>
    call.method === 'chat.postMessage' && call.params.blocks.includes(text) && !call.params.blocks.includes('"Stop"');
  const loseAnswer = (call: Call) => Object.assign(call, { loseAnswer: true });

  it('finds a card whose answer was lost, sends no second one, and can close it', async () => {
    const happened = once(postOf('npm run lost'), loseAnswer);
    rig.task([{ ask: shell('npm run lost') }]);
    await happened();
    const card = await rig.card('npm run lost');
    rig.tap(card, 'Reject');
    await rig.idle();
    expect(rig.holding('npm run lost')).toMatchObject([{ ts: card.ts, buttons: [] }]);
  });

  it('looks before it sends again after a server error', async () => {
    await roundTrip();
    const callCount = rig.sl.calls.length;
    once(postOf('Second try.'), () => {
      throw new Refusal('internal_error', '', 500);
    });
    rig.task([{ say: 'Second try.' }]);
    await rig.sees('Second try.');
    const calls = rig.sl.calls
      .slice(callCount)
      .filter((call) => postOf('Second try.')(call) || /^conv/.test(call.method));
    expect(calls.map(({ method }) => method)).toEqual([
      'chat.postMessage',
      'conversations.replies',
      'chat.postMessage',
    ]);
  });

  it('does not repeat an answer that arrived just before a crash', async () => {
    once(postOf('Before the crash.'), (call) => Object.assign(call, { holdMs: 20_000 }));
    rig.task([{ say: 'Before the crash.' }]);
    await rig.sees('Before the crash.');
    await rig.kill(SERVICE);
    await rig.idle();
    expect(rig.holding('Before the crash.')).toHaveLength(1);
  });

  it('does not repeat a file, or a thread’s title, whose answer was lost', async () => {
    const fileFault = once(({ method }) => method === 'files.completeUploadExternal', loseAnswer);
    const titleFault = once(postOf('Titled once'), loseAnswer);
    rig.sl.say('!file big.txt');
    rig.sl.slash('new Titled once');
    await Promise.all([fileFault(), titleFault()]);
    await rig.idle();
    expect(rig.sl.view().filter(({ files }) => files.length)).toHaveLength(1);
    expect(rig.holding('Titled once').filter(({ thread }) => !thread)).toHaveLength(1);
  });
});

it('stops with advice when a token is revoked, and keeps what it could not send', async () => {
  const task = rig.task([{ wait: true }, { say: 'With the new token.' }]);
  await task.event('wait');
  const mend = rig.sl.intercept(() => {
    throw new Refusal('token_revoked');
  });
  task.release();
  await rig.until('the failure', () => rig.health(SERVICE)?.state === 'failed');
  expect(rig.health(SERVICE)?.problem).toMatch(/bot token.*caraka init slack/);
  await rig.stop(SERVICE, 0);
  mend();
  await rig.start(SERVICE);
  await rig.sees('With the new token.');
  rig.sl.socket.retryNow();
  expect(rig.logs()).not.toContain(rig.sl.token);
});

it('sends calls, files and the socket through the proxy', async () => {
  const tunnels: { port?: number; sent: string }[] = [];
  const streams: Socket[] = [];
  const server = createServer().on('connect', ({ url = '' }, near: Socket) => {
    const far = connect(Number(url.split(':')[1]), '127.0.0.1', () => {
      const tunnel = { port: far.localPort, sent: '' };
      tunnels.push(tunnel);
      near.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      near.on('data', (data) => Object.assign(tunnel, { sent: tunnel.sent + data }));
      near.pipe(far).pipe(near);
    });
    for (const stream of [near, far]) streams.push(stream.on('error', () => {}));
  });
  const proxy = await listen(server);
  const proxied = await startRig({ config: { proxy: proxy.url } });
  onTestFinished(async () => {
    await proxied.close();
    for (const stream of streams) stream.destroy();
    await proxy.close();
  });
  proxied.task([{ image: true }], { files: [{ name: 'a.txt', bytes: Buffer.from('a') }] });
  await proxied.until('the picture', () => proxied.sl.view().some(({ files }) => files.length));
  const { calls } = proxied.sl;
  expect(calls.map(({ method }) => method)).toEqual(expect.arrayContaining(['download', 'upload']));
  expect(calls.filter((call) => !tunnels.some(({ port }) => port === call.port))).toEqual([]);
  expect(tunnels.filter(({ sent }) => /upgrade: websocket/i.test(sent))).toHaveLength(1);
});

it('puts Slack’s libraries in no other service', () => {
  // The command runs that part of its bundle only to set Slack up or to check it.
  const bundles = readdirSync('dist/bundles').filter((name) => /^(?!caraka\.).*\.js$/.test(name));
  const withLibrary = bundles.filter((name) =>
    readFileSync(join('dist/bundles', name), 'utf8').includes('slack_webapi_'),
  );
  expect(withLibrary.map((name) => name.split('.')[0])).toEqual([SERVICE]);
});
