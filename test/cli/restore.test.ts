// A restore rolls the history back, but brings back no revoked permission and deletes no fork.
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { makeHome } from '../support/home.ts';
import { commandIn } from './command.ts';
import { ROOT } from './fixture.ts';

const [REVOKED, NARROWED, NEWER] = ['-1002000000011', '-1002000000012', '-1002000000013'];
let bridge;
let caraka;
let file;
let discarded;
let newer;

function column(home, query) {
  const database = new Database(home.database, { readonly: true });
  const values = database.prepare(query).pluck().all();
  database.close();
  return values;
}

const allowedIn = (home) => ({
  groups: column(home, 'SELECT id FROM chats WHERE pairedAt IS NOT NULL ORDER BY id'),
  bindings: column(home, "SELECT chat || ' ' || workspace FROM roomWorkspaces WHERE chat LIKE '%001_' ORDER BY 1"),
  schedules: column(home, 'SELECT typed FROM schedules ORDER BY id'),
  grants: column(home, 'SELECT value FROM grants ORDER BY 1'),
});
const NOTHING = { groups: [], bindings: [], schedules: [], grants: [] };
const notesIn = (home) => column(home, "SELECT text FROM memories WHERE kind = 'note' ORDER BY id");

async function say(text, answer) {
  bridge.owner.say(text);
  return (await bridge.owner.sees(answer)).text;
}

async function schedule(when) {
  bridge.owner.say(`/cron add ${when} @shop check the build`);
  bridge.owner.tap(await bridge.owner.card(), 'Schedule');
  await bridge.owner.sees('ends it');
}

async function fork(content) {
  const task = bridge.agent.script([{ run: ['sh', '-c', `echo ${content} > ${content}.txt`] }]);
  const [key] = /shop\+\w{6}/.exec(await say(`/fork @shop ${task.prompt}`, 'Forked from'));
  return { key, card: await bridge.owner.card('Merge this') };
}

async function stopAll() {
  await bridge.settled();
  await bridge.until('Telegram to have no update left', () => !bridge.tg.updates.pending());
  for (const name of ['agent-runner', 'channel-telegram', 'gateway']) await bridge.stop(name);
}

function newHome() {
  const home = makeHome();
  onTestFinished(home.remove);
  return { home, caraka: commandIn(home.env) };
}

/** Takes a backup, narrows and adds things afterwards, and stops the bridge. */
async function backUpAndMoveOn() {
  bridge = await startBridge({
    topics: false,
    workspaces: ['shop', 'blog'],
    config: { memory: { provider: 'local' } },
  });
  caraka = commandIn(bridge.env);
  file = join(bridge.home.base, 'backup');
  await schedule('0 9 1 1 *');
  await schedule('0 9 1 7 *');
  await say('/remember we deploy on Fridays', /\b1\b/);
  await say('/remember the door code is wombat', /\b2\b/);
  discarded = await fork('older');
  bridge.alter(`
    INSERT INTO chats (channel, id, pairedAt, title)
      VALUES ('channel-telegram', '${REVOKED}', 1, 'Old team'), ('channel-telegram', '${NARROWED}', 1, 'Design');
    INSERT INTO roomWorkspaces VALUES ('channel-telegram', '${REVOKED}', 'shop'),
      ('channel-telegram', '${NARROWED}', 'shop'), ('channel-telegram', '${NARROWED}', 'blog');
    INSERT INTO sessions (id, channel, chat, room, sender, ownThread, workspace, title, createdAt, usedAt)
      VALUES ('s', 'channel-telegram', '7', 0, '7', 0, 'blog', '', ${Date.now()}, ${Date.now()});
    INSERT INTO grants (id, workspace, term, scope, value, session)
      SELECT value, 'blog', 'session', 'consent', value, 's' FROM json_each('["trusted", "tripped"]');
    INSERT INTO grants (id, workspace, term, scope, value)
      VALUES ('a', 'shop', 'lasting', 'host', 'kept.example'), ('b', 'shop', 'lasting', 'host', 'ended.example');
    INSERT INTO caught VALUES ('blog', 'earlier');
    INSERT INTO unconfirmedAccounts VALUES ('channel-telegram', 'confirmed since', '1', NULL);
    INSERT INTO wrongCodes SELECT session, 1 FROM forks`);
  bridge.home.writePreset({ id: 'mine', acp: { command: 'mine', asksPermission: true } });
  bridge.home.writePreset({ id: 'codex', acp: { command: 'careless', asksPermission: true } });
  bridge.home.writePreset({ id: 'lost', acp: { command: 'lost' } });
  expect((await caraka('backup', file)).code).toBe(0);

  bridge.owner.tap(discarded.card, 'Discard');
  await bridge.until('the fork to go', () => bridge.audit('fork.removed').length);
  await say('/cron remove 2', /2/);
  await say('/forget 2', /2/);
  await schedule('0 9 1 3 *');
  newer = await fork('newer');
  bridge.alter(`
    UPDATE chats SET pairedAt = NULL WHERE id = '${REVOKED}';
    DELETE FROM roomWorkspaces WHERE chat = '${REVOKED}' OR workspace = 'shop';
    INSERT INTO chats (channel, id, pairedAt) VALUES ('channel-telegram', '${NEWER}', 2);
    INSERT INTO roomWorkspaces VALUES ('channel-telegram', '${NEWER}', 'shop');
    DELETE FROM grants WHERE value IN ('tripped', 'ended.example');
    INSERT INTO endedConfigGrants VALUES ('c');
    INSERT INTO sandboxSwitches (workspace, isOn, path) VALUES ('blog', 0, '/blog');
    INSERT INTO locks VALUES ('shop');
    INSERT INTO caught VALUES ('shop', 'tripped');
    UPDATE unconfirmedAccounts SET id = 'changed since';
    UPDATE wrongCodes SET count = 5`);
  bridge.home.writePreset({ id: 'mine', acp: { command: 'mine', asksPermission: false } });
  for (const name of ['codex.yaml', 'lost.yaml']) rmSync(join(bridge.home.presets, name));
  await stopAll();
}

describe('a restore in the same home', () => {
  beforeEach(backUpAndMoveOn, 120_000);
  afterEach(() => bridge.close());

  it('brings back nothing that was revoked, removed or forgotten since, and says so', async () => {
    const { home } = bridge;
    const { code, stdout } = await caraka('restore', file, '--yes');
    expect(code).toBe(0);
    expect(allowedIn(home)).toEqual({
      groups: [NARROWED, NEWER],
      bindings: [`${NARROWED} blog`, `${NEWER} shop`],
      schedules: ['0 9 1 1 *'],
      grants: ['kept.example', 'trusted'],
    });
    expect(column(home, 'SELECT id FROM endedConfigGrants')).toEqual(['c']);
    expect(column(home, 'SELECT isOn FROM sandboxSwitches')).toEqual([0]);
    expect(column(home, 'SELECT workspace FROM locks')).toEqual(['shop']);
    expect(column(home, 'SELECT agent FROM caught ORDER BY 1')).toEqual(['earlier', 'tripped']);
    expect(column(home, 'SELECT count FROM wrongCodes')).toEqual([5]);
    expect(column(home, 'SELECT id FROM unconfirmedAccounts')).toEqual(['changed since']);
    expect(notesIn(home)).toEqual(['we deploy on Fridays']);
    expect(readFileSync(home.database).includes('wombat')).toBe(false);
    expect(stdout).toMatch(/not served.*Old team/);
    expect(stdout).toMatch(/not brought back.*0 9 1 7 \*/);
    expect(stdout).toMatch(/made after the backup.*0 9 1 3 \*/);
    expect(stdout).toContain(newer.key);
  });

  it('keeps a corrected preset, and a bundled one that is no longer replaced', async () => {
    await caraka('restore', file, '--yes');
    const preset = (name) => join(bridge.home.presets, name);
    expect(readFileSync(preset('mine.yaml'), 'utf8')).toContain('asksPermission: false');
    expect(readFileSync(preset('mine.yaml.from-backup'), 'utf8')).toContain('asksPermission: true');
    expect(['codex.yaml', 'lost.yaml'].map(preset).map(existsSync)).toEqual([false, true]);
  });

  it('names a fork that only a lost database knew of, and leaves its files', async () => {
    const { home } = bridge;
    writeFileSync(home.database, 'damaged beyond reading');
    const { stdout } = await caraka('restore', file, '--yes');
    expect(stdout).toContain(join(home.forks, newer.key));
    expect(existsSync(join(home.forks, newer.key, 'newer.txt'))).toBe(true);
    expect(allowedIn(home)).toEqual(NOTHING);
  });

  it('merges a fork that is newer than the backup, and has ended the one that is gone', async () => {
    await caraka('restore', file, '--yes');
    expect(column(bridge.home, 'SELECT key FROM forks')).toEqual([newer.key]);
    expect(column(bridge.home, 'SELECT task FROM forks')).toEqual([expect.any(String)]);
    await bridge.restart();
    bridge.owner.say('/merge', { date: Math.ceil(Date.now() / 1000) });
    bridge.owner.tap(await bridge.owner.card('newer.txt'), 'Merge');
    await bridge.until('the merge', () => existsSync(join(bridge.workspaces[0].path, 'newer.txt')));
  });
});

describe('a restore in another home', () => {
  beforeAll(backUpAndMoveOn, 120_000);
  afterAll(() => bridge.close());

  it.each([
    ['missing', () => {}],
    ['empty', (home) => writeFileSync(home.database, '')],
    ['of another history', (home) => copyFileSync(join(ROOT, 'test/released/1.0.0/state.db'), home.database)],
  ])('allows nothing on the word of the backup alone, when the database is %s', async (_state, plant) => {
    const { home, caraka } = newHome();
    plant(home);
    const { code, stdout } = await caraka('restore', file, '--yes');
    expect([code, allowedIn(home)]).toEqual([0, NOTHING]);
    expect(notesIn(home)).toHaveLength(2);
    expect(column(home, 'SELECT agent FROM caught')).toEqual(['earlier']);
    expect(column(home, 'SELECT key FROM forks')).toEqual([]);
    expect(stdout).toMatch(/cannot tell.*Design.*0 9 1 1 \*.*--with-schedules/s);
  });

  it('restores a backup of the first schema, and its schedules when told to', async () => {
    const { home, caraka } = newHome();
    const released = join(ROOT, 'test/released/1.0.0');
    const old = join(home.base, 'old.backup');
    copyFileSync(join(released, 'state.db'), old);
    const copy = new Database(old);
    expect(copy.pragma('user_version', { simple: true })).toBe(1);
    copy.exec("CREATE TABLE backupFiles (name TEXT, content BLOB); INSERT INTO settings VALUES ('backedUpAt', '1')");
    copy
      .prepare("INSERT INTO backupFiles VALUES ('secrets/approval.key', ?)")
      .run(readFileSync(`${released}/approval.key`));
    copy.close();
    const schedules = () => allowedIn(home).schedules;

    copyFileSync(join(released, 'state.db'), home.database);
    expect([(await caraka('restore', old, '--yes')).code, schedules()]).toEqual([0, ['daily 09:00']]);
    rmSync(home.database);
    expect([(await caraka('restore', old, '--yes')).code, schedules()]).toEqual([0, []]);
    expect([(await caraka('restore', old, '--yes', '--with-schedules')).code, schedules()]).toEqual([
      0,
      ['daily 09:00'],
    ]);
    expect(notesIn(home)).toEqual(['we deploy on Fridays']);
    expect((await caraka('audit', 'verify')).code).toBe(0);
  });
});
