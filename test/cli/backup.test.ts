import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterEach, beforeEach, expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../support/bridge.ts';
import { shell } from '../support/fakes/agent.ts';
import { makeHome } from '../support/home.ts';
import { commandIn } from './command.ts';

const SERVICES = ['gateway', 'agent-runner', 'channel-telegram'];
let bridge;
let caraka;
let file;
let configThen;
let card;
let tasks;
let delivered;

const prompts = () => tasks.map((task) => task.events('prompt').length);
const stopAll = () => Promise.all(SERVICES.map((name) => bridge.stop(name)));
/** Telegram would deliver an unconfirmed update again after the restore, so this waits until none is left. */
const confirmed = () => bridge.until('Telegram to have no update left', () => !bridge.tg.updates.pending());

/** Restarts the bridge and has Telegram deliver every message and the tap again. A new task then shows that they were handled. */
async function startWithRepeats() {
  await bridge.restart();
  for (const message of delivered) bridge.tg.updates.push('message', message);
  bridge.owner.tap(card, 'Allow');
  const mark = bridge.tg.shown.length;
  const fresh = bridge.agent.script([{ say: 'Fresh.' }]);
  bridge.owner.say(fresh.prompt, { date: Math.ceil(Date.now() / 1000) });
  await fresh.event('end');
  await bridge.owner.sees('Fresh.');
  await confirmed();
  return () =>
    bridge.tg.shown
      .slice(mark)
      .map(({ text }) => text)
      .join('\n');
}

// The backup is taken with a card open and a task queued. Both then finish, and so does a later task.
beforeEach(async () => {
  bridge = await startBridge({ topics: false, prepare: (home) => home.writeSecret('discord.token', 'revoked-since') });
  caraka = commandIn(bridge.env);
  file = join(bridge.home.base, 'my backup');
  configThen = readFileSync(bridge.home.config, 'utf8');
  delivered = [];
  const { owner, agent } = bridge;
  const say = ({ prompt }) => {
    const { id, date } = owner.say(prompt);
    const person = { id: owner.id, first_name: 'Owner' };
    delivered.push({
      message_id: id,
      date,
      text: prompt,
      chat: { ...person, type: 'private' },
      from: { ...person, is_bot: false },
    });
  };
  tasks = [[{ ask: shell('npm test') }, { say: 'First.' }], [{ say: 'Second.' }], [{ say: 'Third.' }]].map(
    agent.script,
  );
  say(tasks[0]);
  card = await owner.card('npm test');
  say(tasks[1]);
  await bridge.until('the second task to queue', () => bridge.audit('run.queued').length === 2);
  expect(await caraka('backup', file)).toMatchObject({ code: 0, stdout: expect.stringContaining('holds secrets') });
  owner.tap(card, 'Allow');
  await owner.sees('Second.');
  say(tasks[2]);
  await owner.sees('Third.');
  await confirmed();
});
afterEach(() => bridge.close());

it('writes one private file with no prompt in it, and replaces none unasked', async () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const copy = new Database(file, { readonly: true });
  expect(copy.prepare('SELECT count(*), count(task) FROM runs').raw().get()).toEqual([2, 0]);
  copy.close();
  expect(existsSync(`${file}-wal`)).toBe(false);
  expect(await caraka('backup', file)).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });
});

it('is not written where an agent may read it, or over what is no file', async () => {
  const [{ path }] = JSON.parse((await caraka('workspace', 'list', '--json')).stdout);
  expect((await caraka('backup', join(path, 'copy'))).stderr).toContain('an agent may read');
  expect(existsSync(join(path, 'copy'))).toBe(false);
  const pipe = join(bridge.home.base, 'pipe');
  execFileSync('mkfifo', [pipe]);
  expect((await caraka('backup', pipe, '--force')).stderr).toContain('not a file');
  expect(statSync(pipe).isFIFO()).toBe(true);
});

it('changes nothing while running, unconfirmed, or from a file that is no backup', async () => {
  expect((await caraka('restore', file, '--yes')).stderr).toContain('is running');
  await stopAll();
  const before = readFileSync(bridge.home.database);
  expect((await caraka('restore', file)).stderr).toContain('--yes');
  const cut = join(bridge.home.base, 'cut');
  writeFileSync(cut, readFileSync(file).subarray(0, 50_000));
  for (const wrong of [cut, bridge.home.config, bridge.home.database, bridge.home.base])
    expect(await caraka('restore', wrong, '--yes')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('was not made by'),
    });
  expect(readFileSync(bridge.home.database).equals(before)).toBe(true);
});

it('runs nothing twice after a restore, and keeps the present state aside', async () => {
  await stopAll();
  const head = (await caraka('audit', 'head')).stdout;
  bridge.home.writeSecret('discord.token', 'present');
  const { aside } = JSON.parse((await caraka('restore', file, '--yes', '--json')).stdout);
  expect((await commandIn({ ...bridge.env, CARAKA_HOME: aside })('audit', 'verify', '--head', head)).code).toBe(0);
  expect(readFileSync(join(bridge.home.secrets, 'discord.token'), 'utf8')).toBe('present');

  const shown = await startWithRepeats();
  expect(shown()).not.toMatch(/First|Second|Third|may have run/);
  expect(prompts()).toEqual([1, 1, 1]);
  expect(tasks[0].events('outcome')).toHaveLength(1);
  expect((await caraka('audit', 'verify')).code).toBe(0);
  expect((await caraka('audit', '--event', 'backup.restored')).stdout).toContain(head.trim());
});

it('asks before it runs a repeat that only a lost database knew of', async () => {
  await stopAll();
  for (const suffix of ['-wal', '-shm']) rmSync(bridge.home.database + suffix, { force: true });
  writeFileSync(bridge.home.database, 'damaged beyond reading');
  expect((await caraka('restore', file, '--yes')).code).toBe(0);
  const shown = await startWithRepeats();
  await bridge.until('the question', () => shown().includes('may have run already'));
  expect(prompts()).toEqual([1, 1, 1]);
});

it("does not let a removed sender back in, and leaves the backup's config beside the present one", async () => {
  const { home, owner } = bridge;
  await stopAll();
  expect(existsSync(home.configFromBackup)).toBe(false);
  bridge.configure({ telegram: { allowFrom: ['1002'] } });
  expect((await caraka('restore', file, '--yes')).stdout).toMatch(/config\.yaml was kept.*config\.from-backup\.yaml/);
  expect(readFileSync(home.configFromBackup, 'utf8')).toBe(configThen);

  await bridge.restart();
  owner.say('hello');
  const refusals = async () => (await caraka('audit', '--event', 'stranger.refused')).stdout;
  expect(await bridge.until('the message to be refused', refusals)).toContain(`telegram:${owner.id}`);
});

it('restores onto a new machine, and writes only its own files', async () => {
  const home = makeHome();
  onTestFinished(home.remove);
  rmSync(home.root, { recursive: true });
  new Database(file).exec("INSERT INTO backupFiles VALUES ('presets/../../outside.yaml', x'00')").close();
  const there = commandIn(home.env);
  expect([(await there('restore', `${file}.absent`)).code, existsSync(home.root)]).toEqual([1, false]);
  expect(await there('restore', file)).toMatchObject({ code: 0, stdout: expect.stringContaining('allowFrom') });
  expect((await there('audit', 'verify')).code).toBe(0);
  expect(readFileSync(home.config, 'utf8')).toBe(configThen);
  for (const path of [home.database, join(home.secrets, 'discord.token'), join(home.presets, 'scripted.yaml')])
    expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(existsSync(join(home.base, 'outside.yaml'))).toBe(false);
});
