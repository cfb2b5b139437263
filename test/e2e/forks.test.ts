import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { sh, startForks } from '../services/agent-runner/features/forks/rig.ts';
import { edit } from '../support/fakes/agent.ts';
import { ROOM } from '../support/fakes/telegram.ts';

describe('with topics', () => {
  let rig;
  beforeAll(async () => {
    rig = await startForks({
      workspaces: [{ slug: 'shop', files: { 'list.txt': '1\n2\n3\n4\n5\n6\n7\n8\n9\n' } }],
      config: { limits: { forks: 3 }, telegram: { modes: { [ROOM]: 'read-only' } } },
    });
  });
  afterAll(() => rig.close());

  it('three forks run at once beside the main task, and merge', async () => {
    const main = rig.agent.script([{ wait: true }, { say: 'Main is done.' }]);
    const owner = rig.person();
    owner.say(main.prompt);
    const forks = [];
    for (const line of [1, 5, 9])
      forks.push(await rig.fork([sh(`sed -i.bak s/${line}/fork-${line}/ list.txt; rm *.bak`), { wait: true }]));
    const waiting = await Promise.all([main, ...forks.map(({ task }) => task)].map((task) => task.event('wait')));
    expect(new Set(waiting.map(({ who }) => who)).size).toBe(4);
    expect(new Set(forks.map(({ person }) => person.thread)).size).toBe(3);

    const late = rig.person();
    late.say('/fork one too many');
    await late.sees('limit of forks (3)');

    for (const { task } of forks) task.release();
    expect((await forks[1].card()).text).toMatch(/Merge this into.*main[\s\S]*-5\n\+fork-5/);
    await forks[0].choose('Merge', /Not merged.*running in the main workspace/s);
    expect(rig.inMain('git status --short; git rev-list --count HEAD')).toBe('1');
    main.release();
    await owner.sees('Main is done.');

    forks[0].person.say('/merge');
    for (const fork of forks) await fork.card();
    await Promise.all(forks.map((fork) => fork.choose('Merge', /Merged into/)));
    await Promise.all(forks.map((fork) => fork.removed()));
    expect(rig.inMain('grep fork list.txt')).toBe('fork-1\nfork-5\nfork-9');
    expect(rig.inMain('git status --short; git rev-list --count HEAD; git branch')).toBe('4\n* main');
    expect(rig.inMain('git worktree list').split('\n')).toHaveLength(1);
    expect(readdirSync(rig.home.forks)).toEqual(['ended']);
    expect(rig.audit('fork.merged')).toHaveLength(3);
    expect(rig.agent.alive()).toHaveLength(1);
  });

  it('is what the commands and messages of its topic are about', async () => {
    const fork = await rig.fork([{ ask: edit('new.txt', 'In the fork\n'), write: true }]);
    const { person } = fork;
    const request = await person.card('In the fork');
    expect(request.text).not.toContain('⚠️');
    person.tap(request, 'Allow');
    await fork.sees(/1 file.*\+1/);
    await fork.choose('Keep', /Kept/);

    person.say('/diff');
    await person.sees('+In the fork');
    person.say('/file new.txt');
    await rig.until('the file', () => person.news().find(({ file }) => file?.bytes.includes('In the fork')));
    const next = rig.agent.script([{ ask: edit(join(rig.main, 'list.txt'), 'Out of bounds') }]);
    person.say(next.prompt);
    expect((await person.card('Out of bounds')).text).toContain('⚠️');
    person.say('/status');
    await person.sees(fork.key);
    person.say('/stop');
    await person.sees('Stopped');
    expect(next.events('prompt')[0].sessionId).toBe(fork.task.events('prompt')[0].sessionId);

    await fork.discard();
    expect([existsSync(fork.top), rig.inMain('git status --short; git branch')]).toEqual([false, '* main']);
    person.say('hello');
    await person.sees('Noted.');
    expect(rig.db().prepare('SELECT workspace FROM runs ORDER BY seq DESC').pluck().get()).toBe('shop');
  });

  it('is refused in a read-only chat', async () => {
    const reader = rig.person({ chat: ROOM });
    reader.say('/fork anything');
    await reader.sees('cannot start');
  });

  it('says so where there is no commit to start from', async () => {
    rig.inMain('git checkout -q --orphan unborn');
    const owner = rig.person();
    owner.say('/fork anything');
    await owner.sees('at least one commit');
    rig.inMain('git checkout -q main');
    expect(rig.db().prepare('SELECT count(*) FROM forks').pluck().get()).toBe(0);
  });
});

describe('without topics, in a folder of a repository', () => {
  let rig;
  beforeAll(async () => {
    rig = await startForks({ topics: false, workspaces: [{ slug: 'shop', files: { 'web/index.html': 'Hi\n' } }] });
    rig.configure({ workspaces: [{ slug: 'shop', agent: 'scripted', path: join(rig.main, 'web') }] });
    await rig.restart();
  });
  afterAll(() => rig.close());

  it('the chat follows the fork, leaves it, comes back, and goes on as before once it is merged', async () => {
    const { owner } = rig;
    async function answer(steps) {
      const task = rig.agent.script([...steps, { say: 'Finished.' }]);
      owner.say(task.prompt);
      await owner.sees('Finished.');
      return task.events('prompt')[0].sessionId;
    }
    const before = await answer([]);
    const fork = await rig.fork([sh('echo one > one.txt')], owner);
    await fork.card();
    await answer([sh('echo two > two.txt')]);
    expect((await fork.card()).text).toMatch(/web\/one.txt.*web\/two.txt/s);

    owner.say('@shop');
    expect(await answer([])).toBe(before);
    owner.say('/sessions');
    owner.tap(await owner.card(), fork.key);
    await owner.sees('Continuing');
    owner.say('/merge');
    await fork.choose('Merge', /Merged into/);
    expect(rig.inMain('git status --short; cat web/*.txt')).toBe('one\ntwo');
    expect(await answer([])).toBe(before);
  });

  it('says so where the repository ignores the whole folder', async () => {
    rig.inMain('echo web > .git/info/exclude; git rm -qr --cached web; git commit -qm Untrack');
    rig.owner.say('/fork anything');
    await rig.owner.sees('ignores');
    rig.inMain(': > .git/info/exclude; git add web; git commit -qm Track');
  });

  it('a fork whose folder has become a link leads nowhere', async () => {
    const { owner } = rig;
    const fork = await rig.fork([sh(`cd ..; mv web moved; ln -s ${rig.home.root} web`)], owner);
    await fork.card();
    owner.say('/file config.yaml');
    await owner.sees('has been replaced');
    await fork.discard();
    expect(existsSync(rig.home.config)).toBe(true);
  });
});
