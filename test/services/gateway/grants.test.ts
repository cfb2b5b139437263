import { mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { findHome } from '../../../shared/base/home.ts';
import { newId } from '../../../shared/base/ids.ts';
import { LastingGrants, resolveAllowedFolder } from '../../../shared/config/allow.ts';
import { makeHome } from '../../support/home.ts';
import { COLLEAGUE, OPERATOR, ROOM, startInProcess } from '../../support/in-process.ts';

const scope = (kind, value, mayLast = true) => ({ kind, value, mayLast });
const command = (text, fields = {}) => ({ form: 'command', title: text, body: { text }, risk: 'ordinary', ...fields });
const FETCH = command('git fetch origin', { scopes: [scope('command', 'git fetch')] });
const TEST = command('npm test', { scopes: [scope('exact', 'hash', false)] });
const INSIDE = command('./odd.sh', { risk: 'unknown', sandbox: 'inside', scopes: [scope('exact', 'odd', false)] });
const host = (name) => command(name, { form: 'host', risk: 'unknown', scopes: [scope('host', name)] });

/** A gateway whose workspace `shop` has these settings, with the test as its agent. */
function start(shop = {}) {
  const workspaces = [{ slug: 'shop', path: '/srv/shop', agent: 'scripted', sandbox: false, ...shop }];
  const gateway = startInProcess({ config: { workspaces } });
  const { gw, database, ordersOf, fromRunner, write } = gateway;
  onTestFinished(() => expect(gateway.errors).toEqual([]));
  const lastStart = () => ordersOf('start').at(-1);
  const finish = () => fromRunner({ type: 'run.ended', run: lastStart().run, outcome: 'done', answer: { text: 'Ok' } });
  const decisionOn = (id) => ordersOf('decide').find(({ request }) => request === id)?.decision ?? 'none';
  function send(request, run = lastStart().run) {
    const id = newId();
    fromRunner({ type: 'permission', run, id, request: { call: id, digest: id, ...request } });
    return id;
  }
  return {
    ...gateway,
    lastStart,
    finish,
    decisionOn,
    send,
    /** Returns the decision that came with no tap, or `none`. */
    ask: (request, run) => decisionOn(send(request, run)),
    nextTask(options) {
      if (lastStart()) finish();
      write('a task', options);
    },
    tapLast: (label, options) => gateway.tap(gateway.lastCard(), label, options),
    labels: () => gateway.lastCard().buttons.map(({ label }) => label),
    agentEnds: () => ordersOf('agent.end').length,
    audited: (event) => database.prepare('SELECT detail FROM audit WHERE event = ?').pluck().all(event).map(JSON.parse),
    /** Does what the gateway's modules do when it starts again. */
    restart() {
      for (const module of gw.modules) module.onStart?.(gw);
      write('/help');
    },
  };
}

describe('the sandbox', () => {
  it('lets work inside through on the record, but nothing that leaves it', () => {
    const { ask, nextTask, lastStart, ordersOf, audited } = start({ sandbox: true, allow: { folders: ['/srv/docs'] } });
    nextTask();
    expect([lastStart().sandbox, ordersOf('warm')[0].sandbox]).toEqual(Array(2).fill({ folders: ['/srv/docs'] }));
    expect(ask({ ...INSIDE, risk: 'dangerous' })).toBe('allow');
    expect(audited('request.allowed')).toMatchObject([{ by: 'sandbox', name: './odd.sh' }]);
    expect(ask(command('ls', { risk: 'read', sandbox: 'leaves' }))).toBe('none');
  });

  it('audits the whole of a long command, without its secrets', () => {
    const { ask, nextTask, audited } = start({ sandbox: true });
    nextTask();
    const script = `cat > notes.txt <<END\n${'a line of notes\n'.repeat(7000)}END\necho `;
    ask({ ...INSIDE, body: { text: `${script}ghp_${'a1B2'.repeat(9)}` } });
    ask(INSIDE);
    const [long, short] = audited('request.allowed').map(({ wholeCommand }) => wholeCommand);
    expect([long.startsWith(script), long.includes('a1B2'), short]).toEqual([true, false, undefined]);
  });

  it.each([
    ['a typed task', {}, 'allow', ['/srv/docs']],
    ['a forward', { forwardedFrom: 'Mallory' }, 'none', []],
  ])('treats a turn that the agent began after %s like that task', (_origin, fields, decision, folders) => {
    const { ask, nextTask, finish, lastStart, fromRunner } = start({
      sandbox: true,
      allow: { folders: ['/srv/docs'] },
    });
    nextTask(fields);
    expect([ask(INSIDE), lastStart().sandbox]).toEqual([decision, { folders }]);
    finish();
    fromRunner({ type: 'run.adopted', run: 'own', session: lastStart().session });
    expect(ask(INSIDE, 'own')).toBe(decision);
  });

  it('confines a turn that starts under a timed grant, and lets its work through only while that lasts', () => {
    const { ask, write, tapLast, nextTask, lastStart, labels } = start();
    write('/yolo 5m');
    tapLast('Grant');
    nextTask();
    expect([lastStart().sandbox, ask(INSIDE)]).toEqual([{ folders: [] }, 'allow']);
    expect([ask({ ...TEST, sandbox: 'leaves' }), ask({ ...host('a.example'), risk: 'ordinary' })]).toEqual([
      'none',
      'none',
    ]);
    write('/lock');
    expect([ask(INSIDE), labels()]).toEqual(['none', ['Allow', 'Reject', 'Reject with a note']]);
    nextTask();
    expect(lastStart().sandbox).toBeUndefined();
  });
});

describe('a card', () => {
  it('names its scope, and makes a lasting grant that covers other senders after a restart, but no forward', () => {
    const { ask, nextTask, lastCard, labels, tapLast, restart } = start();
    nextTask();
    ask(FETCH);
    expect(lastCard().text).toContain('cover `git fetch` commands');
    expect(labels().slice(3)).toEqual(['Allow for this task', 'Allow always in this workspace']);
    tapLast('always');
    restart();
    nextTask({ from: COLLEAGUE });
    expect(ask(FETCH)).toBe('allow');
    expect(ask({ ...FETCH, scopes: [scope('command', 'git fetch', false)] })).toBe('none');
    nextTask({ forwardedFrom: 'Mallory' });
    expect([ask(FETCH), labels().length]).toEqual(['none', 3]);
  });

  it.each([
    ['a colleague', COLLEAGUE, FETCH],
    ['a scope that may not last', OPERATOR, TEST],
  ])('offers only this task for %s', (_case, from, request) => {
    const { ask, nextTask, labels, tapLast } = start();
    nextTask({ from });
    ask(request);
    expect(labels().slice(3)).toEqual(['Allow for this task']);
    tapLast('for this task', { from });
    expect(ask(request)).toBe('allow');
    nextTask({ from });
    expect(ask(request)).toBe('none');
  });

  it('lets a plan allow the ordinary work of its task', () => {
    const { ask, nextTask, tapLast } = start();
    nextTask();
    ask(command('1. Fix it', { form: 'plan', risk: 'unknown' }));
    tapLast('for this task');
    expect([TEST, { ...TEST, risk: 'unknown' }, { ...TEST, sandbox: 'leaves' }].map((each) => ask(each))).toEqual([
      'allow',
      'none',
      'none',
    ]);
    nextTask();
    expect(ask(TEST)).toBe('none');
  });

  it('says when a command in the config cannot cover its request', () => {
    const { ask, nextTask, lastCard } = start({ allow: { commands: ['npm test', 'git fetch'] } });
    nextTask();
    expect([ask(FETCH), ask(TEST)]).toEqual(['allow', 'none']);
    expect(lastCard().text).toContain('`npm test` is under `allow`');
  });
});

describe('parallel requests', () => {
  it('are all cleared by one tap that grants them, open cards and queued ones alike', async () => {
    const { send, nextTask, tapLast, decisionOn, database, ordersOf } = start();
    nextTask();
    const ids = Array.from({ length: 8 }, () => send(FETCH));
    const other = send(TEST);
    expect(ordersOf('send').filter(({ buttons }) => buttons)).toHaveLength(5);
    tapLast('for this task');
    await expect.poll(() => ids.map(decisionOn)).toEqual(Array(8).fill('allow'));
    expect(decisionOn(other)).toBe('none');
    const outcomes = database.prepare('SELECT outcome FROM cards ORDER BY seq').pluck().all();
    expect(outcomes).toEqual([...Array(4).fill('covered'), 'task', 'open']);
  });

  it('take their turn in order, questions too, and a withdrawn one never shows', async () => {
    const { send, nextTask, tapLast, lastCard, lastStart, fromRunner, ordersOf } = start();
    nextTask();
    const ids = [1, 2, 3, 4, 5, 6, 7].map((n) => send(command(`rm ${n}`, { risk: 'dangerous' })));
    const questions = [{ text: 'Which one?', options: [], multiple: false }];
    fromRunner({ type: 'questions', run: lastStart().run, id: 'q', questions });
    fromRunner({ type: 'withdrawn', id: ids[5] });
    tapLast('Allow');
    await expect.poll(() => lastCard().text).toContain('rm 7');
    tapLast('Allow');
    await expect.poll(() => lastCard().text).toContain('Which one?');
    expect(ordersOf('decide').map(({ request }) => request)).toEqual([ids[4], ids[6]]);
    expect(ordersOf('answer')).toEqual([]);
  });
});

describe('an allowed host', () => {
  function startWithHost(options) {
    const gateway = start({ sandbox: true });
    gateway.nextTask(options);
    gateway.ask(host('a.example'));
    gateway.tapLast('Allow');
    return gateway;
  }

  it('is a grant for the session, whose agent keeps running for the same sender', () => {
    const { ask, write, nextTask, agentEnds } = startWithHost();
    nextTask();
    expect([ask(host('a.example')), ask(host('b.example')), agentEnds()]).toEqual(['allow', 'none', 0]);
    expect(write('/grants')).toContain('connections to `a.example` · only for the session');
    nextTask();
    write('/close');
    write('/new');
    nextTask();
    expect(ask(host('a.example'))).toBe('none');
  });

  it.each([
    ['another sender', { chat: ROOM, from: COLLEAGUE }],
    ['a forward', { chat: ROOM, forwardedFrom: 'Mallory' }],
  ])('is forgotten by the agent before it works for %s in that session', (_who, options) => {
    const { ask, nextTask, ordersOf, agentEnds } = startWithHost({ chat: ROOM });
    nextTask(options);
    expect(new Set(ordersOf('start').map(({ session }) => session)).size).toBe(1);
    expect([agentEnds(), ask(host('a.example'))]).toEqual([1, 'none']);
  });

  it.each(['/lock', '/grants'])('is taken back from a running agent by %s', (text) => {
    const { write, tapLast, agentEnds, ordersOf } = startWithHost();
    write(text);
    if (text === '/grants') tapLast('End 1');
    expect(agentEnds()).toBe(1);
    expect(ordersOf('send').some((message) => message.text.includes('/retry'))).toBe(true);
  });

  it("is taken back only after another session's turn", () => {
    const { write, finish, agentEnds } = startWithHost();
    finish();
    write('a task', { from: COLLEAGUE });
    write('/lock');
    expect(agentEnds()).toBe(0);
    finish();
    expect(agentEnds()).toBe(1);
  });
});

describe('a lock', () => {
  const allow = { commands: ['git fetch'], hosts: ['a.example'], folders: ['/srv/docs'] };

  it('brings the cards back without stopping the turn, across a restart, until the operator resumes', async () => {
    const gateway = start({ sandbox: true, allow });
    const { ask, send, write, nextTask, lastStart, agentEnds, labels, tapLast, decisionOn } = gateway;
    nextTask();
    expect(write('/lock', { from: COLLEAGUE })).toContain('4 lasting grants suspended');
    expect([ask(INSIDE), ask(FETCH), agentEnds()]).toEqual(['none', 'none', 0]);
    expect(labels().join()).not.toContain('always');
    gateway.restart();
    nextTask();
    expect([agentEnds(), lastStart().sandbox]).toEqual([1, { folders: [] }]);
    const waiting = send(INSIDE);
    expect(write('/grants', { from: COLLEAGUE })).toContain('suspended');
    expect(gateway.lastCard().to.chat.id).toBe(OPERATOR);
    write('/grants');
    expect(decisionOn(waiting)).toBe('none');
    tapLast('Resume');
    await expect.poll(() => decisionOn(waiting)).toBe('allow');
  });

  it('ends the other grants for good', () => {
    const { ask, write, tapLast, nextTask } = start({ allow });
    write('/yolo 5m');
    tapLast('Grant');
    expect(write('/lock')).toContain('1 grant ended');
    tapLast('Resume');
    nextTask();
    expect([ask(FETCH), ask(TEST)]).toEqual(['allow', 'none']);
  });

  it('follows a restore that could not tell what had been ended', () => {
    const { ask, nextTask, database, restart } = start({ allow });
    database.exec("INSERT INTO settings VALUES ('lockAtStart', 'true')");
    restart();
    nextTask();
    expect(ask(FETCH)).toBe('none');
  });
});

describe('/grants', () => {
  it('can end each of more grants than fit on a card, and they stay ended', () => {
    const hosts = Array.from({ length: 30 }, (_, n) => `h${n}.example`);
    const { ask, write, tapLast, lastCard, nextTask, lastStart, restart } = start({ sandbox: true, allow: { hosts } });
    write('/grants');
    for (let page = 1; page < 4; page++) tapLast('Next');
    expect(lastCard().text).toContain('7. **shop**: connections to `h29.example`');
    tapLast('End 7');
    nextTask();
    expect([ask(host('h29.example')), ask(host('h28.example'))]).toEqual(['none', 'allow']);
    write('/grants');
    for (let left = 30; left > 0; left--) tapLast('End 1');
    restart();
    expect(write('/grants')).toContain('no grants');
    nextTask();
    expect(lastStart().sandbox).toBeUndefined();
  });

  it('shows a group only what applies there, and the operator everything', () => {
    const { ask, write, tapLast, nextTask, database } = start({ allow: { tools: ['WebSearch'] } });
    nextTask({ from: COLLEAGUE });
    ask(host('private.example'));
    tapLast('Allow', { from: COLLEAGUE });
    expect(write('/grants')).toContain('private.example');
    expect(write('/grants', { chat: ROOM }).match(/WebSearch|private/g)).toEqual(['WebSearch']);
    database.exec('DELETE FROM roomWorkspaces');
    expect(write('/grants', { chat: ROOM })).not.toContain('WebSearch');
  });

  it('drops a lasting grant when its workspace gets another folder', () => {
    const { gw, ask, write, tapLast, nextTask, restart } = start();
    nextTask();
    ask(FETCH);
    tapLast('always');
    gw.config.workspaces[0].path = '/srv/other';
    restart();
    expect(write('/grants')).toContain('no grants');
  });
});

describe('a timed grant', () => {
  function startWithTimedGrant() {
    vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const gateway = start();
    gateway.write('/yolo 30m');
    gateway.tapLast('Grant');
    function passMinutes(minutes) {
      vi.setSystemTime(Date.now() + minutes * 60_000);
      gateway.write('/help');
    }
    return { ...gateway, passMinutes };
  }

  it('can be extended before its end while a task runs, which then needs no card', async () => {
    const { ask, nextTask, passMinutes, lastCard, tapLast, audited } = startWithTimedGrant();
    nextTask();
    passMinutes(26);
    await expect.poll(lastCard).toMatchObject({ kind: 'card', text: expect.stringContaining('ends in') });
    tapLast('Extend for 30 min');
    passMinutes(20);
    expect(ask(TEST)).toBe('allow');
    expect(audited('trust.closed')).toMatchObject([{ why: 'replaced' }]);
  });

  it('ends quietly, with no warning, if no task is using it', async () => {
    const { nextTask, passMinutes, lastCard, database, audited } = startWithTimedGrant();
    nextTask({ forwardedFrom: 'Mallory' });
    passMinutes(26);
    await expect.poll(() => database.prepare("SELECT 1 FROM timers WHERE kind = 'grant.endsSoon'").get()).toBeFalsy();
    passMinutes(5);
    await expect.poll(lastCard).toMatchObject({ kind: 'notice', text: expect.stringContaining('has ended') });
    expect(audited('choice.offered')).toHaveLength(2);
  });

  it('is extended after its end with one tap, which clears the cards that waited meanwhile', async () => {
    const { send, tap, lastCard, nextTask, passMinutes, decisionOn } = startWithTimedGrant();
    nextTask();
    passMinutes(31);
    await expect.poll(() => lastCard().text).toContain('has ended');
    const offer = lastCard();
    const requests = [TEST, INSIDE, { ...TEST, risk: 'dangerous' }].map((request) => send(request));
    expect(requests.map(decisionOn)).toEqual(['none', 'none', 'none']);
    tap(offer, 'Extend');
    await expect.poll(() => requests.map(decisionOn)).toEqual(['allow', 'allow', 'none']);
  });

  it('can still be extended by a user who comes back to the task hours later', async () => {
    const { ask, tapLast, lastCard, nextTask, passMinutes } = startWithTimedGrant();
    nextTask();
    passMinutes(31);
    await expect.poll(() => lastCard().text).toContain('has ended');
    passMinutes(180);
    tapLast('Extend');
    expect(ask(TEST)).toBe('allow');
  });
});

describe('allow in the config', () => {
  it.each([
    ['commands', 'git fetch *', 'no flags, paths or wildcards'],
    ['commands', 'git fetch && ls', 'no flags, paths or wildcards'],
    ['hosts', 'https://a.example', 'one host name'],
    ['hosts', '*.example.com', 'one host name'],
    ['tools', 'Bash(git:*)', 'one tool'],
    ['folders', '../docs', 'whole path'],
    ['folders', '~', 'whole home folder'],
    ['folders', '/', 'whole home folder'],
    ['folders', findHome().secrets, "Caraka's own files"],
  ])('refuses %s: %s', (key, entry, advice) => {
    expect(LastingGrants.safeParse({ [key]: [entry] }).error.issues).toMatchObject([
      { path: [key, 0], message: expect.stringContaining(advice) },
    ]);
  });

  it('resolves ~ and links in a folder, but no link that an agent could change', () => {
    const home = makeHome();
    onTestFinished(() => home.remove());
    const [docs, shop, link] = ['docs', 'a-shop', 'link'].map((name) => join(realpathSync(home.base), name));
    for (const folder of [docs, shop]) mkdirSync(folder);
    for (const path of [link, join(shop, 'link')]) symlinkSync(docs, path);
    const resolved = [`${link}/`, join(shop, 'link'), '~/no-such-folder'].map((each) =>
      resolveAllowedFolder(each, [shop]),
    );
    expect(resolved).toEqual([docs, join(shop, 'link'), join(homedir(), 'no-such-folder')]);
  });
});
