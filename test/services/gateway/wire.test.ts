import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { chainHash } from '../../../shared/schema/chain.ts';
import { migrate } from '../../../shared/schema/migrate.ts';
import { deriveKey, masterKey } from '../../../shared/secrets/secrets.ts';
import { enrol } from '../../../shared/wire/enrolment.ts';
import { MAX_FRAME_BYTES, PROTOCOL } from '../../../shared/wire/frames.ts';
import { startCore } from '../../support/core.ts';
import { makeHome } from '../../support/home.ts';
import { connectRaw } from '../../support/raw-peer.ts';
import { bundle } from '../../support/services.ts';

const TERMINAL = 'channel-terminal';
const message = (text) => ({
  type: 'message',
  chat: { id: 'local', room: false },
  sender: { id: 'local', name: 'You' },
  threads: false,
  message: text,
  sentAt: Date.now(),
  text,
});

let bridge;
function startEachTestOnNewBridge() {
  beforeEach(async () => {
    bridge = await startCore({ config: { limits: { messagesPerMinute: 3 } } });
  });
  afterEach(() => bridge.close());
}

const connect = (name, socketOptions) => connectRaw(bridge.home, name, socketOptions);
const dropped = () => bridge.audit('frame.dropped').map(({ detail }) => JSON.parse(detail).why);

describe('the gateway', () => {
  startEachTestOnNewBridge();

  it('drops and audits frames that are unsigned, malformed or signed with another key, and goes on', async () => {
    const peer = connect(TERMINAL);
    await peer.socket.send('rubbish');
    await peer.knock({ keyOf: 'agent-runner' });
    await peer.send({ type: 'hello', boot: 'boot' });
    await peer.knock();
    await peer.send({ type: 'nonsense' });
    await peer.greet();
    expect(dropped()).toEqual(['bad handshake', 'bad signature', expect.stringContaining('type')]);
  });

  it('says why it refuses a peer that is not enrolled or speaks another version', async () => {
    const reasonFor = async (name, options) => (await connect(name).knock(options)).why;
    expect(await reasonFor('channel-made-up')).toBe('not-enrolled');
    expect(await reasonFor('machine-laptop')).toBe('not-enrolled');
    expect(await reasonFor(TERMINAL, { protocol: PROTOCOL + 1 })).toBe('gateway-older');
    expect(await reasonFor(TERMINAL, { protocol: PROTOCOL - 1 })).toBe('gateway-newer');
  });

  it("takes a peer's role from its record, and not from its name", async () => {
    enrol(bridge.home, 'control', 'mcp');
    const peer = await connect('control').greet();
    expect(await peer.say('l', { type: 'lock' })).toEqual({ refused: true });
    expect(await peer.say('i', { type: 'mcp.inbox' })).toEqual({ messages: [] });
  });

  it("gives no order to a peer that only takes the runner's name", async () => {
    const impostor = connect('agent-runner', { routingId: 'agent-runner' });
    await impostor.knock();
    await (await connect(TERMINAL).greet()).say('m', message('one'));
    await bridge.until('the real runner to end the run', () => bridge.audit('run.ended').length);
    expect(impostor.socket.readable).toBe(false);
  });

  it('does nothing for a replayed frame, on its own connection or on a new one', async () => {
    const channel = await connect(TERMINAL).greet('first');
    await channel.say('m1', message('one'));
    const recording = [...channel.recording];
    await channel.socket.send(recording.at(-1));
    await channel.say('menu', { type: 'menu' });
    expect(dropped()).toEqual(['replayed']);

    const restarted = await connect(TERMINAL).greet('second');
    const starts = bridge.audit('service.started').length;
    const { socket } = connect(TERMINAL);
    for (const parts of recording) await socket.send(parts);
    await bridge.until('both signed frames to be dropped', () => dropped().length === 3);
    expect(bridge.audit('service.started')).toHaveLength(starts);
    expect(await restarted.say('menu', { type: 'menu' })).toHaveProperty('entries');
  });

  it('takes what a replaced process left unread for no forgery, and does not act on it', async () => {
    const replaced = await connect(TERMINAL).greet('first');
    await connect(TERMINAL).greet('second');
    await replaced.send({ type: 'request', id: 'x', request: message('left behind') });
    // The answer to a knock shows that the gateway has read all that came before it.
    await replaced.knock();
    expect(dropped()).toEqual([]);
    expect(bridge.audit('message.received')).toEqual([]);
  });

  it('cuts off a peer that sends an oversized frame, and goes on', async () => {
    const flooder = connect('control');
    const cutOff = new Promise((resolve) => flooder.socket.events.on('disconnect', resolve));
    await flooder.socket.send(Buffer.alloc(MAX_FRAME_BYTES + 1));
    await cutOff;
    expect(await (await connect('control').greet()).say('l', { type: 'lock' })).toMatchObject({
      text: expect.stringContaining('no grants'),
    });
  });

  it('lets each role say only its own facts', async () => {
    const channel = connect(TERMINAL);
    await channel.greet();
    const refused = { refused: true };
    expect(await channel.say('a', { type: 'run.adopted', run: 'r', session: 's' })).toEqual(refused);
    expect(await channel.say('b', { type: 'trust', workspace: 'shop', minutes: 5, bypass: true })).toEqual(refused);
    expect(await (await connect('control').greet()).say('c', message('run this'))).toEqual(refused);
    expect(bridge.db().prepare('SELECT count(*) FROM grants').pluck().get()).toBe(0);
  });

  it('ignores a repeated fact, also after a restart, and makes messages past the rate limit wait', async () => {
    const channel = connect(TERMINAL);
    await channel.greet();
    await channel.say('m1', message('one'));
    await channel.say('m1', message('one'));
    await bridge.kill('gateway');
    await channel.greet();
    await channel.say('m1', message('one'));
    expect(bridge.audit('run.queued')).toHaveLength(1);

    for (const n of [2, 3, 4, 5, 6]) await channel.say(`m${n}`, message(`task ${n}`));
    await channel.say('stop', message('/stop'));
    expect(bridge.audit('run.queued')).toHaveLength(4);
    expect(bridge.db().prepare('SELECT count(*) FROM pendingMessages').pluck().get()).toBe(2);
  });

  it('takes an early copy of a fact only after the fact before it, and only once', async () => {
    const channel = await connect(TERMINAL).greet();
    const sendEarly = (id, after) => channel.send({ type: 'request', id, after, request: message(id) });
    const nextReply = async () => (await channel.next(({ type }) => type === 'reply')).id;
    await sendEarly('second', 'first');
    await channel.send({ type: 'request', id: 'first', request: message('first') });
    expect(await nextReply()).toBe('first');
    expect(bridge.audit('run.queued')).toHaveLength(1);

    await sendEarly('second', 'first');
    expect(await nextReply()).toBe('second');
    await channel.say('second', message('second'));
    expect(bridge.audit('run.queued')).toHaveLength(2);
  });

  it('refuses to run twice on one home', () => {
    const { status } = spawnSync(process.execPath, [bundle('gateway')], { env: bridge.env });
    expect(status).toBe(78);
  });
});

describe('the audit log', () => {
  startEachTestOnNewBridge();

  it('is chained under the key', async () => {
    const channel = connect(TERMINAL);
    await channel.greet();
    for (const n of [1, 2, 3]) await channel.say(`m${n}`, message(`task ${n}`));
    await bridge.until('a run to end', () => bridge.audit('run.ended').length);
    const key = deriveKey(masterKey(bridge.home), 'audit');
    const rows = bridge.db().prepare('SELECT * FROM audit').all();
    expect(rows.length).toBeGreaterThan(10);
    expect(rows.map((row, index) => chainHash(key, rows[index - 1]?.hash ?? '', row))).toEqual(
      rows.map(({ hash }) => hash),
    );
  });

  it.each([
    "UPDATE audit SET actor = 'x'",
    'DELETE FROM audit',
    'INSERT OR REPLACE INTO audit SELECT * FROM audit LIMIT 1',
  ])('refuses %s', (sql) => {
    const database = new Database(bridge.home.database);
    onTestFinished(() => database.close());
    expect(() => database.exec(sql)).toThrow('append-only');
  });
});

/** The header and the schema stay sound, so the file opens. */
function spoilSecondPage(path) {
  const database = new Database(path);
  database.pragma('journal_mode = WAL');
  migrate(database);
  database.close();
  writeFileSync(path, readFileSync(path).fill('x', 4096, 8192));
}

it.each([
  ['damaged', spoilSecondPage],
  ['damaged', (path) => writeFileSync(path, 'not a database, '.repeat(500))],
  ['newer', (path) => new Database(path).exec('PRAGMA user_version = 9999').close()],
])('leaves a %s database untouched and says so', (word, spoil) => {
  const home = makeHome();
  onTestFinished(home.remove);
  home.writeConfig({ workspaces: [{ slug: 'shop', path: home.base }] });
  spoil(home.database);
  const before = readFileSync(home.database);
  expect(spawnSync(process.execPath, [bundle('gateway')], { env: home.env }).status).toBe(78);
  expect(readFileSync(`${home.run}/gateway.json`, 'utf8')).toContain(word);
  expect(readFileSync(home.database).equals(before)).toBe(true);
});
