import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { edit, shell } from '../support/fakes/agent.ts';
import { makeHome } from '../support/home.ts';
import { bundle } from '../support/services.ts';
import { until } from '../support/until.ts';
import { isRunning, launch, prepare, type Rig } from './fixture.ts';

let rig: Rig;
function prepareRigForGroup() {
  beforeAll(async () => {
    rig = await prepare();
  });
  afterAll(() => rig.close());
}

const chat = (...lines) => rig.caraka('chat', {}, lines.map((line) => `${line}\n`).join(''));
const outcomes = (task) => task.events('outcome').map(({ outcome }) => outcome);

describe('with no config', () => {
  prepareRigForGroup();
  let home: Rig['home'];
  beforeEach(() => {
    home = makeHome();
  });
  afterEach(() => home.remove());

  function tryIt(words, input, cwd) {
    const TMPDIR = join(home.base, 't');
    mkdirSync(TMPDIR, { recursive: true });
    const { child, done } = launch([bundle('caraka'), words], { ...home.env, PATH: '/usr/bin:/bin', TMPDIR }, cwd);
    child.stdin.end(input);
    return done.then((result) => ({ ...result, left: readdirSync(TMPDIR).map((name) => join(TMPDIR, name)) }));
  }

  it('refuses the sample agent when the input ends, and leaves nothing anywhere', async () => {
    const before = readdirSync(home.root, { recursive: true });
    const { code, stdout, left } = await tryIt('welcome', 'hello');
    expect([code, left]).toEqual([0, []]);
    expect(stdout).toMatch(/sample/i);
    expect(stdout).not.toContain('Queued');
    expect(stdout).toMatch(/\[2\] Reject/);
    expect(readdirSync(home.root, { recursive: true })).toEqual(before);
  });

  it('lets the sample agent write its one file once that is allowed', async () => {
    const { code, stderr, left } = await tryIt('welcome', '\ufeffhello\r\n1\r\n');
    expect([code, left.length, readdirSync(left[0]).length]).toEqual([0, 1, 1]);
    expect(stderr).toContain(left[0]);
  });

  it('prefers an agent on the machine, in the current folder', async () => {
    home.writePreset(rig.agent.preset);
    const folder = home.makeWorkspace('my shop');
    const task = rig.agent.script([{ say: 'Here.' }]);
    expect((await tryIt('chat', task.prompt, folder)).stdout).toContain('Here.');
    expect((await task.event('prompt')).cwd).toBe(folder);
  });
});

it('runs the gateway and the runner for its own lifetime, and keeps a second chat or start out', async () => {
  rig = await prepare();
  onTestFinished(rig.close);
  const open = rig.begin('chat');
  open.child.stdin.write('hello\n');
  await open.prints(/Noted\./);
  const { services } = await rig.status();
  expect(services.map(({ state }) => state)).toEqual(['ready', 'ready', 'stopped']);
  expect(await chat('hi')).toMatchObject({ code: 1, stderr: expect.stringContaining('already open') });
  expect(await rig.caraka('start')).toMatchObject({ code: 1, stderr: expect.stringContaining('terminal chat') });
  open.child.stdin.end();
  expect((await open.done).code).toBe(0);
  expect(services.filter(({ pid }) => pid && isRunning(pid))).toEqual([]);
  expect(rig.tg.calls).toEqual([]);
});

describe('joining a running bridge', () => {
  prepareRigForGroup();
  let db: Database.Database;
  beforeAll(async () => {
    await rig.caraka('start --detach');
    db = new Database(rig.home.database, { readonly: true });
  });
  afterAll(() => db.close());
  const openCard = () =>
    db
      .prepare("SELECT message FROM choices JOIN deliveries USING (id) WHERE closedAt IS NULL AND kind = 'permission'")
      .get();

  it('answers cards in turn, refuses the rest when the input ends, and leaves the bridge running', async () => {
    const before = await rig.ready();
    const write = (name) => ({ ask: edit(name, 'x\n'), write: true });
    const task = rig.agent.script([write('a.txt'), write('b.txt'), write('c.txt'), { say: 'All asked.' }]);
    const { code, stdout } = await chat(task.prompt, '9', '2', '1');
    expect([code, outcomes(task)]).toEqual([0, ['reject_once', 'allow_once', 'reject_once']]);
    expect(stdout).toMatch(/Type a number from 1 to \d[\s\S]*All asked\.[\s\S]*1 file/);
    const folder = rig.config.workspaces[0].path;
    expect([existsSync(join(folder, 'a.txt')), readFileSync(join(folder, 'b.txt'), 'utf8')]).toEqual([false, 'x\n']);
    expect(await rig.ready()).toEqual(before);
  });

  it('names the session once, and again when it changes', async () => {
    const { stdout } = await chat('/new first', 'one', 'two', '/new second', 'three');
    expect(stdout.match(/shop · \w+|Noted/g)).toEqual(['shop · first', 'Noted', 'Noted', 'shop · second', 'Noted']);
  });

  it('offers to resume the task whose card was open when the last chat was killed', async () => {
    const task = rig.agent.script([{ ask: shell('rm a') }, { say: 'Finished.' }]);
    const killed = rig.begin('chat');
    killed.child.stdin.write(`${task.prompt}\n`);
    await killed.prints(/Allow/);
    await until('the card to be on record as shown', () => openCard()?.message);
    killed.child.kill('SIGKILL');
    await killed.done;
    expect((await chat('1', '1')).stdout).toMatch(/rm a.*Resume.*Run this command.*Finished/s);
    expect(outcomes(task)).toEqual(['cancelled', 'allow_once']);
  });

  async function askedWithNoChatOpen() {
    const task = rig.agent.script([{ wait: true }, { ask: shell('rm b') }, { say: 'Finished.' }]);
    const killed = rig.begin('chat');
    killed.child.stdin.write(`${task.prompt}\n`);
    await task.event('wait');
    killed.child.kill('SIGKILL');
    await killed.done;
    task.release();
    await until('the card', openCard);
    return task;
  }

  it('shows a card that came while no chat was open', async () => {
    const task = await askedWithNoChatOpen();
    expect((await chat('1')).stdout).toMatch(/rm b.*Finished/s);
    expect(outcomes(task)).toEqual(['allow_once']);
  });

  it("lets no answer meant for a script's own task allow an earlier one", async () => {
    const earlier = await askedWithNoChatOpen();
    const own = rig.agent.script([{ ask: shell('npm test') }]);
    await chat(own.prompt, '1');
    expect([outcomes(earlier), outcomes(own)]).toEqual([['reject_once'], ['allow_once']]);
  });

  it('offers requests that come together one at a time', async () => {
    const task = rig.agent.script([{ ask: [shell('rm -rf ../one'), shell('rm -rf ../two')] }]);
    const { stdout } = await chat(task.prompt, '2', '1');
    const [allowed] = task.events('outcome').filter(({ outcome }) => outcome === 'allow_once');
    const shown = [...new Set(stdout.match(/(?<=┃.*\.\.\/)(one|two)/g))];
    expect([shown.length, shown[1]]).toEqual([2, ['one', 'two'][allowed.index]]);
  });

  it('takes a number for a message when nothing is on offer, and /stop without waiting', async () => {
    const task = rig.agent.script([{ wait: true }]);
    const open = rig.begin('chat');
    open.child.stdin.write(`42\n${task.prompt}\n`);
    await task.event('wait');
    open.child.stdin.end('/stop\n');
    expect((await open.done).code).toBe(0);
    expect(rig.agent.events('prompt').some(({ text }) => text === '42')).toBe(true);
    expect(task.events('cancel')).toHaveLength(1);
  });

  it('skips a question that nobody is left to answer', async () => {
    const task = rig.agent.script([{ question: { text: 'Which one?', options: ['Red', 'Blue'] } }]);
    expect(await chat(task.prompt)).toMatchObject({ code: 0, stdout: expect.stringContaining('Which one?') });
  });

  it('lets no escape from an agent reach the terminal', async () => {
    const hostile = 'a\x1b[2Jb \x9b31m \x1b]52;c;eA==\x07 \u202eevil\rover';
    const task = rig.agent.script([
      { ask: shell(`echo ${hostile} > /x`) },
      { say: `${hostile}\n\n\`\`\`\n${hostile}` },
    ]);
    const { stdout } = await chat(task.prompt);
    expect(stdout).toContain('evil');
    expect(stdout).not.toMatch(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u);
  });
});
