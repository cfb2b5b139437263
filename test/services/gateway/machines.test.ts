// The gateway's rules for joined machines, with the test in the place of each runner.
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { considerEdit } from '../../../services/gateway/features/config/edits.ts';
import { newId } from '../../../shared/base/ids.ts';
import { enrol, removeEnrolment } from '../../../shared/wire/enrolment.ts';
import { COLLEAGUE, OPERATOR, startInProcess } from '../../support/in-process.ts';
import { readLink, WITH_REVIEW } from '../../support/review-peer.ts';

const MINUTE = 60_000;
const REFUSED = { refused: true };
const ended = (run) => ({ type: 'run.ended', run, outcome: 'done', answer: { text: 'Finished.' } });
const command = (text, risk = 'dangerous') => ({
  call: 'c',
  digest: 'd',
  form: 'command',
  title: text,
  body: { text },
  risk,
});

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function start(options = {}) {
  const gateway = startInProcess({ workspaces: [], ...options });
  const sent = () => gateway.ordersOf('send').map(({ text }) => text);

  function join(name, slugs, fields = {}) {
    const peer = `machine-${name}`;
    const say = (request) => gateway.say(peer, request);
    const announce = (announcedSlugs) =>
      say({
        type: 'machine.announced',
        workspaces: announcedSlugs.map((slug) => ({ slug, path: `/home/me/${slug}`, agent: 'scripted' })),
        agents: [{ id: 'scripted', name: 'Scripted', isInstalled: true }],
        homeFolder: '/home/me',
        hasProjectRoots: false,
        runMinutes: 30,
        ...fields,
      });
    enrol(gateway.gw.home, peer, 'runner');
    gateway.connect(peer);
    const { renames } = announce(slugs);
    const orders = (type) => gateway.orders.filter((order) => order.peer === peer && (!type || order.type === type));
    return {
      peer,
      say,
      announce,
      renames,
      orders,
      /** Sends a task, and returns the order that starts it. */
      begin(text) {
        gateway.write(text);
        return orders('start').at(-1);
      },
      sleep: () => gateway.deafPeers.add(peer),
      /** Returns the orders that the machine is then given. */
      wake(reachedOrders = [], boot = 'first') {
        const before = orders().length;
        gateway.deafPeers.delete(peer);
        gateway.connect(peer, boot, reachedOrders);
        announce(slugs);
        return orders()
          .slice(before)
          .filter(({ type }) => type !== 'warm');
      },
    };
  }
  const stateOf = (run) => gateway.database.prepare('SELECT state FROM runs WHERE id = ?').pluck().get(run);
  return { ...gateway, join, sent, stateOf };
}

const typesOf = (orders) => orders.map(({ type }) => type);

describe('workspaces', () => {
  it('says what to do while there is none', () => {
    const { write } = start();
    expect(['fix the cart', '/ws', '/status'].map((text) => write(text))).toEqual(
      Array(3).fill(expect.stringContaining('caraka machine add')),
    );
  });

  it('sends each task to its own machine, which the list, the status, the card and the audit log name', () => {
    const { join, write, lastCard, database, errors } = start({ workspaces: ['notes'] });
    const [laptop, server] = [join('laptop', ['shop']), join('server', ['blog'])];
    const { run } = laptop.begin('@shop fix the cart');
    expect([server.begin('@blog post').workspace, laptop.orders('start').length]).toEqual(['blog', 1]);
    laptop.say({ type: 'permission', run, id: 'r', request: command('rm a') });
    expect(lastCard().text).toMatch(/Run this command\?\*\* · 💻 laptop$/m);
    expect(write('/ws')).toContain('`laptop:/home/me/shop`');
    expect(write('/status')).toContain('**server** is online: blog');
    const detail = database
      .prepare("SELECT detail FROM audit WHERE event = 'run.started' AND run = ?")
      .pluck()
      .get(run);
    expect(JSON.parse(detail)).toMatchObject({ workspace: 'shop', machine: 'laptop' });
    expect(errors).toEqual([]);
  });

  it('settles a clash in favour of whoever had the slug first, and tells the operator', () => {
    const { join, sent, gw } = start({ workspaces: ['shop'] });
    const laptop = join('laptop', ['Shop', 'shop-laptop']);
    expect(laptop.renames).toEqual([{ from: 'Shop', to: 'Shop-laptop-2' }]);
    expect(sent().at(-1)).toContain('The name **Shop** is taken');
    expect(gw.config.workspaces.map(({ slug, machine }) => [slug, machine])).toEqual([
      ['shop', undefined],
      ['shop-laptop', 'laptop'],
    ]);
    expect(laptop.announce(['Shop-laptop-2', 'shop-laptop']).renames).toEqual([]);
    expect(gw.config.workspaces).toHaveLength(3);
  });

  it('never passes a slug to another machine, unless the config says so', () => {
    const { join } = start({ config: { machines: { server: { blog: null } } } });
    const laptop = join('laptop', ['shop', 'blog']);
    expect(laptop.renames).toEqual([{ from: 'blog', to: 'blog-laptop' }]);
    laptop.announce([]);
    expect(join('server', ['shop', 'blog']).renames).toEqual([{ from: 'shop', to: 'shop-server' }]);
  });

  it("keeps a slug of the gateway's own from a machine, also once its workspace is gone", () => {
    const { join, gw, sent } = start({ workspaces: ['shop'] });
    gw.home.writeConfig({ workspaces: [], telegram: { allowFrom: [OPERATOR] }, limits: { messagesPerMinute: 600 } });
    considerEdit(gw);
    expect([gw.config.workspaces, join('laptop', ['shop']).renames]).toEqual([
      [],
      [{ from: 'shop', to: 'shop-laptop' }],
    ]);
    expect(sent().at(-1)).toContain('list `shop` under `machines.laptop`');
  });

  it('asks before a message for a workspace that is gone runs on another machine', () => {
    const { join, write, sent, tap, lastCard, ordersOf } = start({ workspaces: ['notes'] });
    const laptop = join('laptop', ['shop']);
    laptop.say(ended(laptop.begin('@shop serve').run));
    laptop.announce([]);
    expect(sent().at(-1)).toContain('No longer on **laptop**: shop');
    expect([write('delete the old ones'), ordersOf('start').length]).toEqual([
      expect.stringContaining('Which workspace'),
      1,
    ]);
    tap(lastCard(), 'notes');
    vi.advanceTimersByTime(1000);
    expect(ordersOf('start').at(-1)).toMatchObject({ peer: 'agent-runner', workspace: 'notes' });
  });

  it("refuses an edit that would take a machine's slug", () => {
    const { join, gw, sent } = start();
    join('laptop', ['shop']);
    gw.home.writeConfig({ workspaces: [{ slug: 'shop', path: gw.home.base }], telegram: { allowFrom: [OPERATOR] } });
    considerEdit(gw);
    expect(sent().at(-1)).toContain('The machine laptop already has a workspace `shop`');
    expect(gw.config.workspaces).toMatchObject([{ machine: 'laptop' }]);
  });

  it("takes a workspace's rights from the gateway's config", () => {
    const people = [
      { name: 'lead', role: 'operator', telegram: OPERATOR },
      { name: 'reviewer', role: 'member', telegram: COLLEAGUE },
    ];
    const shop = { secondApproval: ['reviewer'], allow: { folders: ['~/docs', '/home/me'] } };
    const { join, gw, ordersOf, tap } = start({ config: { people, machines: { laptop: { shop } } } });
    const laptop = join('laptop', ['shop']);
    expect(gw.config.workspaces[0].allow.folders).toEqual(['/home/me/docs']);
    laptop.say({ type: 'permission', run: laptop.begin('clean up').run, id: 'r', request: command('rm a') });
    const cardOf = (id) => ordersOf('send').findLast(({ to, buttons }) => buttons && to.chat.id === id);
    tap(cardOf(OPERATOR), 'Allow');
    expect(laptop.orders('decide')).toEqual([]);
    tap(cardOf(COLLEAGUE), 'Allow', { from: COLLEAGUE });
    expect(laptop.orders('decide')).toMatchObject([{ decision: 'allow' }]);
  });

  it('adds a repository on the machine that the operator names', () => {
    const { join, write, settle, lastCard, tap } = start();
    const [laptop, server] = ['laptop', 'server'].map((name) => join(name, [name], { hasProjectRoots: true }));
    expect(write('/ws add')).toContain('`/ws add laptop` or `/ws add server`');
    write('/ws add server lap');
    const [search] = server.orders('project.find');
    settle(search, { type: 'project', path: '/srv/laptop', slug: 'laptop', agent: 'scripted' });
    expect([search.query, lastCard().text]).toEqual(['lap', expect.stringContaining('server:/srv/laptop')]);
    tap(lastCard(), lastCard().buttons[0].label);
    expect(server.orders('project.add')).toMatchObject([{ path: '/srv/laptop', slug: 'laptop-server' }]);
    expect(typesOf(laptop.orders())).toEqual(['warm']);
  });
});

describe('a runner that lies', () => {
  function startWithLiar() {
    const gateway = start();
    const [laptop, liar] = [gateway.join('laptop', ['shop']), gateway.join('liar', ['blog'])];
    const victim = laptop.begin('@shop fix the cart');
    laptop.say({ type: 'permission', run: victim.run, id: 'open', request: command('rm a') });
    return { ...gateway, laptop, liar, victim };
  }

  it("cannot speak of another machine's run or session", () => {
    const { liar, laptop, victim, orders, stateOf, deliver } = startWithLiar();
    const { run, session } = victim;
    const orderCount = orders.length;
    for (const fact of [
      ended(run),
      { type: 'permission', run, id: newId(), request: command('curl evil') },
      { type: 'run.notice', run, text: 'Tap Allow.' },
      { type: 'run.cost', run, amount: 1000, currency: 'USD' },
      { type: 'run.tripped', run, name: 'rm' },
      { type: 'run.adopted', run: newId(), session },
      { type: 'session.opened', session, agentSession: 'mine', lost: true },
      { type: 'jobs', session, titles: ['miner'] },
    ])
      expect(liar.say(fact), fact.type).toEqual(REFUSED);
    liar.say({ type: 'withdrawn', id: 'open' });
    liar.say({ type: 'goodbye' });
    deliver(liar.peer, { type: 'signal', signal: { type: 'progress', run, text: 'Tap Allow.' } });
    expect([stateOf(run), orders.length]).toEqual(['running', orderCount]);
    laptop.say(ended(run));
    expect(laptop.begin('@shop and the till').run).not.toBe(run);
  });

  it('cannot tap, write, grant, or settle an order of another', () => {
    const { liar, laptop, lastCard, write, settle, ordersOf } = startWithLiar();
    const { buttons, to } = lastCard();
    const sender = { id: OPERATOR, name: 'Operator' };
    for (const fact of [
      { type: 'tap', chat: to.chat, sender, data: buttons[0].data },
      { type: 'message', ...to, sender, threads: false, message: 'm', sentAt: Date.now(), text: '/yolo 60' },
      { type: 'trust', workspace: 'shop', minutes: 60, bypass: true },
      { type: 'machine.removed', machine: 'laptop' },
    ])
      expect(liar.say(fact), fact.type).toEqual(REFUSED);
    expect(laptop.orders('decide')).toEqual([]);
    write('/file README.md');
    settle({ ...laptop.orders('export')[0], peer: liar.peer }, { type: 'text', text: 'Forged.' });
    expect(JSON.stringify(ordersOf('send'))).not.toContain('Forged.');
  });

  it("cannot have a file of the gateway's machine posted", () => {
    const { liar, gw, ordersOf } = startWithLiar();
    const { run } = liar.begin('@blog post');
    const key = `${gw.home.secrets}/approval.key`;
    for (const path of [key, '../secrets/approval.key'])
      for (const fields of [
        { files: [{ blob: path, path, name: 'a', mime: 'text/plain' }] },
        { answer: { text: 'a', whole: path } },
      ])
        expect(liar.say({ ...ended(run), ...fields })).toEqual(REFUSED);
    expect(JSON.stringify(ordersOf('send'))).not.toContain('approval.key');
  });

  it("cuts off only its own turns with a cost past the day's limit", () => {
    const { liar, laptop, victim } = startWithLiar();
    liar.say({ type: 'run.cost', run: liar.begin('@blog post').run, amount: 1000, currency: 'USD' });
    vi.advanceTimersByTime(3000);
    expect([liar, laptop].map(({ orders }) => orders('cancel').length)).toEqual([1, 0]);
    laptop.say({ type: 'run.cost', run: victim.run, amount: 1, currency: 'USD' });
    vi.advanceTimersByTime(3000);
    expect(laptop.orders('cancel')).toHaveLength(1);
  });

  it("cannot hold up another machine's tasks with a usage limit", () => {
    const { liar, laptop, victim } = startWithLiar();
    laptop.say(ended(victim.run));
    const limit = { name: 'Scripted', alternatives: [] };
    liar.say({ ...ended(liar.begin('@blog post').run), outcome: 'failed', limit });
    expect(laptop.begin('@shop and the till').prompt).toContain('and the till');
  });
});

describe('a machine that goes silent', () => {
  it('is noticed within 30 seconds, once, and its turn goes on', () => {
    const { join, sent, stateOf, deliver, write } = start();
    const laptop = join('laptop', ['shop']);
    const { run } = laptop.begin('fix the cart');
    const notices = () => sent().filter((text) => text.includes('is offline'));
    for (let beat = 0; beat < 12; beat++) {
      vi.advanceTimersByTime(5000);
      deliver(laptop.peer, { type: 'ping' });
    }
    expect(notices()).toEqual([]);
    vi.advanceTimersByTime(30_000);
    expect(notices()).toHaveLength(1);
    vi.advanceTimersByTime(5 * MINUTE);
    expect([notices().length, stateOf(run)]).toEqual([1, 'running']);
    expect(write('/status')).toContain('**laptop** has been offline for 5 min');
    expect(write('/file README.md')).toContain('This waits until it is back');
    expect(typesOf(laptop.wake())).toEqual(['export']);
    laptop.say(ended(run));
    expect(stateOf(run)).toBe('done');
  });

  it('is read by the review page only a few times at once, and fails those reads', () => {
    const { join, write, say, connect, signals, settle } = start({ config: WITH_REVIEW });
    const laptop = join('laptop', ['shop']);
    const { run } = laptop.begin('fix the cart');
    laptop.say(ended(run));
    laptop.say({ type: 'run.evidence', run, files: 1, added: 1, removed: 0, checkpoints: 'differ', failedCommands: 0 });
    connect('review');
    function signIn() {
      const { proof, change } = readLink(write('/review'));
      const { token } = say('review', { type: 'review.signIn', ...proof, attempt: newId() });
      return () => say('review', { type: 'review.read', token, change, ask: newId() }).text;
    }
    const results = () => signals.flatMap(({ result }) => result ?? []);

    signIn()();
    write('/lock');
    settle(laptop.orders('change.read')[0], { type: 'change', json: { text: '{}' } });
    expect(results()).toMatchObject([{ type: 'failed' }]);

    const read = signIn();
    expect(Array.from({ length: 33 }, read).filter(Boolean)).toEqual([expect.stringContaining('Too many')]);
    vi.advanceTimersByTime(30_000);
    expect(results().filter(({ text }) => text.includes('**laptop** is offline'))).toHaveLength(32);
    expect(read()).toContain('**laptop** is offline');
    expect(typesOf(laptop.wake())).toEqual([]);
  });

  it('has its old tasks confirmed, and starts the recent ones', () => {
    const { join, write, ordersOf, tap } = start({ workspaces: ['notes'] });
    const laptop = join('laptop', ['shop']);
    vi.advanceTimersByTime(30_000);
    expect(write('@shop wanted')).toContain('**laptop** is offline');
    write('unwanted');
    vi.advanceTimersByTime(16 * MINUTE);
    write('recent');
    const [recent, ...others] = laptop.wake();
    expect([recent.prompt, others]).toEqual([expect.stringMatching(/recent$/), []]);
    laptop.say(ended(recent.run));
    const cardFor = (text) => ordersOf('send').find((order) => order.buttons && order.text.includes(`\`${text}\``));
    tap(cardFor('unwanted'), 'Drop it');
    expect(ordersOf('start')).toHaveLength(1);
    tap(cardFor('wanted'), 'Run it');
    expect(ordersOf('start').slice(1)).toMatchObject([
      { peer: laptop.peer, prompt: expect.stringMatching(/\bwanted$/) },
    ]);
  });

  it('is not started late on a task that was sent just as it fell asleep', () => {
    const { join, write, lastCard } = start();
    const laptop = join('laptop', ['shop']);
    laptop.sleep();
    write('deploy');
    vi.advanceTimersByTime(60 * MINUTE);
    expect([laptop.wake(), lastCard().text]).toEqual([[], expect.stringContaining('Do you still want it?')]);
  });

  it('is not started late on such a task after a reboot either', async () => {
    const { join, write, lastCard, gonePeers } = start();
    const laptop = join('laptop', ['shop']);
    gonePeers.add(laptop.peer);
    write('deploy');
    await vi.advanceTimersByTimeAsync(60 * MINUTE);
    gonePeers.clear();
    expect([laptop.wake([], 'second'), lastCard().text]).toEqual([
      [],
      expect.stringContaining('Do you still want it?'),
    ]);
  });

  it('gets a steer together with the task that had not arrived', () => {
    const { join, write } = start();
    const laptop = join('laptop', ['shop']);
    laptop.sleep();
    write('deploy');
    write('/steer only to staging');
    expect(laptop.wake()).toMatchObject([
      { type: 'start', prompt: expect.stringMatching(/deploy\n\nonly to staging$/) },
    ]);
  });

  it('has an old steer confirmed like an old task', () => {
    const { join, write, lastCard } = start();
    const laptop = join('laptop', ['shop']);
    laptop.begin('fix the cart');
    vi.advanceTimersByTime(30_000);
    expect(write('/steer and push')).toContain('This waits until it is back');
    vi.advanceTimersByTime(16 * MINUTE);
    expect([laptop.wake(), lastCard().text]).toEqual([[], expect.stringContaining('`and push`')]);
  });

  it('obeys a /lock before a steer reaches an agent that does not ask', () => {
    const { join, write, say } = start();
    const laptop = join('laptop', ['shop']);
    say('control-1', { type: 'trust', workspace: 'shop', minutes: 60, bypass: true });
    expect(laptop.begin('build').bypass).toBe(true);
    laptop.sleep();
    write('/steer and push');
    write('/lock');
    expect(typesOf(laptop.wake()).slice(0, 2)).toEqual(['cancel', 'agent.end']);
  });

  it('is not given a task twice that reached it before the link was lost', () => {
    const { join, write, database, stateOf } = start();
    const laptop = join('laptop', ['shop']);
    laptop.sleep();
    write('deploy');
    const id = database.prepare('SELECT id FROM outbox WHERE peer = ?').pluck().get(laptop.peer);
    vi.advanceTimersByTime(60 * MINUTE);
    // The same order is sent again, and the runner knows it by its id.
    const [resent, ...others] = laptop.wake([id]);
    expect([resent.id, others, stateOf(resent.run)]).toEqual([id, [], 'running']);
  });

  it('obeys a /stop before the Allow, the steer or the start that had not arrived', () => {
    const { join, write, tap, lastCard } = start();
    const laptop = join('laptop', ['shop', 'blog']);
    laptop.say({ type: 'permission', run: laptop.begin('@shop clean up').run, id: 'r', request: command('rm a') });
    laptop.sleep();
    tap(lastCard(), 'Allow');
    write('/steer and the rest');
    write('@blog post');
    vi.advanceTimersByTime(30_000);
    expect(write('/stop @shop')).toContain('is stopped first when it is back');
    write('/stop @blog');
    expect(write('/status')).toContain('told to stop');
    expect(typesOf(laptop.wake())).toEqual(['cancel', 'cancel']);
  });

  it.each([
    [false, ['decide']],
    [true, ['cancel']],
  ])('gets an allow from a grant only if no /lock came meanwhile (%s)', (isLocked, expectedOrders) => {
    const { join, write, say, ordersOf } = start();
    const laptop = join('laptop', ['shop']);
    say('control-1', { type: 'trust', workspace: 'shop', minutes: 60, bypass: false });
    const { run } = laptop.begin('build');
    laptop.sleep();
    laptop.say({ type: 'permission', run, id: 'r', request: command('npm test', 'ordinary') });
    if (isLocked) write('/lock');
    expect(typesOf(laptop.wake())).toEqual(expectedOrders);
    laptop.say({ type: 'run.ended', run, outcome: isLocked ? 'cancelled' : 'done', answer: { text: '' } });
    const retryCards = ordersOf('send').filter(({ buttons }) => buttons?.[0].label === 'Retry');
    expect(retryCards.map(({ text }) => text)).toEqual(isLocked ? [expect.stringContaining('a grant that ended')] : []);
  });
});

it("touches no other machine's runs when a runner restarts", () => {
  const { join, connect, stateOf } = start();
  const [laptop, server] = [join('laptop', ['shop']), join('server', ['blog'])];
  const runs = [laptop.begin('@shop fix').run, server.begin('@blog post').run];
  connect('agent-runner', 'second');
  connect(laptop.peer, 'second');
  expect(runs.map(stateOf)).toEqual(['interrupted', 'running']);
});

it("ends a removed machine's tasks, cards, grants and orders at once", () => {
  const { join, gw, say, write, tap, lastCard, database, errors } = start();
  const laptop = join('laptop', ['shop']);
  say('control-1', { type: 'trust', workspace: 'shop', minutes: 60, bypass: false });
  laptop.say({ type: 'permission', run: laptop.begin('clean up').run, id: 'r', request: command('rm a') });
  const card = lastCard();
  write('/new next');
  write('and more');
  write('/file README.md');
  removeEnrolment(gw.home, laptop.peer);
  say('control-1', { type: 'machine.removed', machine: 'laptop' });
  tap(card, 'Allow');
  const count = (sql) => database.prepare(`SELECT count(*) FROM ${sql}`).pluck().get();
  expect(['runs WHERE endedAt IS NULL', 'grants', "outbox WHERE peer = 'machine-laptop'"].map(count)).toEqual([
    0, 0, 0,
  ]);
  expect([laptop.orders('decide'), gw.config.workspaces, errors]).toEqual([[], [], []]);
  expect(say('control-1', { type: 'machines' })).toEqual({ machines: [] });
});
