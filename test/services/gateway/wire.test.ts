import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { afterEach, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { Dealer } from 'zeromq';
import { chainHash } from '../../../shared/schema/chain.ts';
import { migrate } from '../../../shared/schema/migrate.ts';
import { deriveKey, masterKey } from '../../../shared/secrets/secrets.ts';
import { createCodec } from '../../../shared/wire/codec.ts';
import { MAX_FRAME_BYTES, PROTOCOL } from '../../../shared/wire/frames.ts';
import { startCore } from '../../support/core.ts';
import { makeHome } from '../../support/home.ts';
import { bundle } from '../../support/services.ts';

const TERMINAL = 'channel-terminal';
const capabilities = { buttons: true, edit: true, rooms: false, liveThreadNames: false };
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

function connect(name) {
  const socket = new Dealer({ routingId: name, linger: 0 });
  socket.connect(bridge.home.socket);
  onTestFinished(() => socket.close());
  const [up, down] = ['up', 'down'].map((direction) => createCodec(masterKey(bridge.home), name, direction));
  async function next(wanted) {
    const frame = down.decode(await socket.receive());
    return wanted(frame) ? frame : next(wanted);
  }
  return {
    socket,
    next,
    async greet() {
      await socket.send(up.encode({ type: 'hello', protocol: PROTOCOL, boot: 'boot', capabilities }));
      await next(({ type }) => type === 'welcome');
    },
    async say(id, fact) {
      await socket.send(up.encode({ type: 'request', id, request: fact }));
      return (await next((frame) => frame.type === 'reply' && frame.id === id)).reply;
    },
  };
}
const dropped = () => bridge.audit('frame.dropped').map(({ detail }) => JSON.parse(detail).why);

describe('the gateway', () => {
  startEachTestOnNewBridge();

  it('drops and audits frames that are unsigned, malformed or signed for another peer, and goes on', async () => {
    const peer = connect(TERMINAL);
    const key = masterKey(bridge.home);
    const hello = { type: 'hello', protocol: PROTOCOL, boot: 'boot' };
    await peer.socket.send('rubbish');
    await peer.socket.send(createCodec(key, 'agent-runner', 'up').encode(hello));
    await peer.socket.send(createCodec(key, TERMINAL, 'down').encode(hello));
    await peer.socket.send(createCodec(key, TERMINAL, 'up').encode({ type: 'nonsense' }));
    await peer.socket.send(createCodec(key, TERMINAL, 'up').encode({ ...hello, protocol: PROTOCOL + 1 }));
    await peer.greet();
    expect(dropped()).toHaveLength(5);
    expect(dropped().slice(0, 3)).toEqual(Array(3).fill('bad signature'));
  });

  it('takes what a replaced process left unread for no forgery, and does not act on it', async () => {
    const before = dropped().length;
    const nameless = new Dealer({ linger: 0 });
    nameless.connect(bridge.home.socket);
    onTestFinished(() => nameless.close());
    const signedAs = (peer) =>
      createCodec(masterKey(bridge.home), peer, 'up').encode({
        type: 'request',
        id: 'x',
        request: message('left behind'),
      });
    await nameless.send(signedAs(TERMINAL));
    await nameless.send(signedAs('nobody'));
    await bridge.until('the forgery to be audited', () => dropped().length > before);
    await connect(TERMINAL).greet();
    expect(dropped().slice(before)).toEqual(['bad signature']);
    expect(bridge.audit('message.received')).toEqual([]);
  });

  it('cuts off a peer that sends an oversized frame, and goes on', async () => {
    const flooder = connect('control-flood');
    const cutOff = new Promise((resolve) => flooder.socket.events.on('disconnect', resolve));
    await flooder.socket.send(Buffer.alloc(MAX_FRAME_BYTES + 1));
    await cutOff;
    expect(await connect('control-next').say('l', { type: 'lock' })).toMatchObject({
      text: expect.stringContaining('no grants'),
    });
  });

  it('lets each role say only its own facts', async () => {
    const channel = connect(TERMINAL);
    await channel.greet();
    const refused = { refused: true };
    expect(await channel.say('a', { type: 'run.adopted', run: 'r', session: 's' })).toEqual(refused);
    expect(await channel.say('b', { type: 'trust', workspace: 'shop', minutes: 5, bypass: true })).toEqual(refused);
    expect(await connect('control-x').say('c', message('run this'))).toEqual(refused);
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
