// The socket's protocol, in this process, against the fake Discord.
import { expect, it, onTestFinished } from 'vitest';
import { createClient } from '../../../services/channel-discord/client/client.ts';
import { stayConnected } from '../../../services/channel-discord/client/socket.ts';
import { startDiscord } from '../../support/fakes/discord.ts';
import { until } from '../../support/until.ts';

async function connect(heartbeatMs?: number) {
  const dc = await startDiscord();
  dc.socket.setHeartbeat(heartbeatMs);
  const stop = new AbortController();
  const events: string[] = [];
  const stateFile = { state: { identifies: { lastAt: 0, paidAt: 0 } }, save() {} };
  const running = stayConnected(createClient(dc), {
    stateFile,
    signal: stop.signal,
    onEvent: (event) => events.push(event.t),
    report() {},
  });
  onTestFinished(async () => {
    stop.abort();
    await running;
    await dc.close();
  });
  await until('the guild', () => events.includes('GUILD_CREATE'));
  return { dc, events, stateFile };
}

type Socket = Awaited<ReturnType<typeof startDiscord>>['socket'];

it('sends its last sequence number in a heartbeat when Discord asks for one', async () => {
  const { dc } = await connect(2 ** 30);
  dc.socket.send({ op: 1, d: null });
  await until('a heartbeat', () => dc.socket.heartbeats.length);
  expect(dc.socket.heartbeats).toEqual([2]);
});

it('stays on one connection while its heartbeats are acknowledged', async () => {
  const { dc } = await connect(200);
  await until('three heartbeats', () => dc.socket.heartbeats.length >= 3);
  expect(dc.socket.logins).toHaveLength(1);
});

it.each<[string, (socket: Socket) => void]>([
  ['a request to reconnect', (socket) => socket.send({ op: 7, d: null })],
  ['an invalid session that can be resumed', (socket) => socket.send({ op: 9, d: true })],
  ['a frame that is not JSON', (socket) => socket.send('{')],
  ['close code 4000', (socket) => socket.drop(4000)],
])('resumes after %s, and gets each event once', async (_, interrupt) => {
  const { dc, events } = await connect();
  interrupt(dc.socket);
  dc.say('meanwhile');
  await until('the resume', () => events.includes('RESUMED'));
  expect(events).toEqual(['READY', 'GUILD_CREATE', 'MESSAGE_CREATE', 'RESUMED']);
});

it.each<[string, (socket: Socket) => void]>([
  ['an invalid session', (socket) => socket.send({ op: 9, d: false })],
  ['close code 4007', (socket) => socket.drop(4007)],
])('starts a new session after %s', async (_, interrupt) => {
  const { dc, stateFile } = await connect();
  stateFile.state.identifies.lastAt = 0;
  dc.socket.expireSessions();
  interrupt(dc.socket);
  await until('a second login', () => dc.socket.logins[1]);
  expect(dc.socket.logins.map(({ kind }) => kind)).toEqual(['identify', 'identify']);
});
