// The gateway's rules for roles, for `workspaces` limits, and for people who lose rights.
import { describe, expect, it, onTestFinished } from 'vitest';
import { stopButton } from '../../../services/gateway/core/runs/stop-button.ts';
import { findRun } from '../../../services/gateway/core/runs/store.ts';
import { bindRoom } from '../../../services/gateway/core/workspaces/workspaces.ts';
import { grantFromTerminal } from '../../../services/gateway/features/approvals/grants/timed.ts';
import { applyConfig, readConfigFile } from '../../../services/gateway/kernel/config/apply.ts';
import { transact } from '../../../services/gateway/kernel/transactions/transactions.ts';
import { newId } from '../../../shared/base/ids.ts';
import { ROOM, startInProcess } from '../../support/in-process.ts';

const [LEAD, OTHER, THIRD] = ['1001', '1002', '1003'];
const FETCH = {
  form: 'command',
  title: 'git fetch',
  body: { text: 'git fetch' },
  risk: 'ordinary',
  scopes: [{ kind: 'command', value: 'git fetch', mayLast: true }],
};

/** `other` is the entry of the second person, or null to leave them out. `vault` has that workspace's settings. */
const configWith = (other, vault = {}) => ({
  workspaces: [
    { slug: 'vault', path: '/srv/vault', agent: 'scripted', sandbox: false, ...vault },
    { slug: 'blog', path: '/srv/blog', agent: 'scripted', sandbox: false },
  ],
  people: [
    { name: 'lead', role: 'operator', telegram: LEAD },
    ...(other ? [{ name: 'other', telegram: OTHER, ...other }] : []),
    { name: 'third', role: 'member', telegram: THIRD },
  ],
  telegram: { allowFrom: [], allowChats: [ROOM.id] },
  limits: { messagesPerMinute: 600 },
});

function start(other, vault) {
  const gateway = startInProcess({ config: configWith(other, vault) });
  const { gw, database, ordersOf, fromRunner } = gateway;
  onTestFinished(() => expect(gateway.errors).toEqual([]));
  const bind = (slugs) => transact(gw, () => bindRoom(gw, { channel: 'channel-telegram', chat: ROOM }, slugs, 'test'));
  const lastStart = () => ordersOf('start').at(-1);
  bind(['vault', 'blog']);
  return {
    ...gateway,
    bind,
    lastStart,
    finish: (run = lastStart().run) => fromRunner({ type: 'run.ended', run, outcome: 'done', answer: { text: 'Ok' } }),
    ask(request) {
      const id = newId();
      fromRunner({ type: 'permission', run: lastStart().run, id, request: { call: id, digest: id, ...request } });
    },
    rows: (table) => database.prepare(`SELECT * FROM ${table}`).all(),
    reconfigure(config) {
      gw.home.writeConfig(config);
      expect(applyConfig(gw, readConfigFile(gw))).toBe(true);
      // Any fact makes the test's peers settle the orders that the edit gave.
      gateway.write('/help', { from: THIRD });
    },
  };
}

/** Leaves a job, a running and a queued task, grants, a schedule and an open card in `vault`. */
function workInVault({ write, tap, lastCard, lastStart, fromRunner, ask }, from) {
  write('@vault payroll export', from);
  fromRunner({ type: 'jobs', session: lastStart().session, titles: ['payroll server'] });
  ask(FETCH);
  tap(lastCard(), 'always', from);
  ask({ ...FETCH, title: 'payroll', body: { text: 'rm -r payroll' }, risk: 'dangerous', scopes: undefined });
  write('payroll follow-up', from);
  write('/yolo 15m', from);
  tap(lastCard(), 'Grant it', from);
  write('/cron add daily 09:00 payroll report', from);
  tap(lastCard(), 'Schedule', from);
}

describe.each(['operator', 'member', 'guest', 'viewer'])('a limited %s', (role) => {
  it.each([
    ['their direct chat', {}],
    ['a room', { chat: ROOM }],
    ["a room's thread of it", { chat: ROOM, thread: '7', threads: true }],
  ])('neither sees nor changes another workspace with any command or button, in %s', (_name, place) => {
    const gateway = start({ role, workspaces: ['blog'] }, { allow: { commands: ['git pull'] } });
    const { gw, write, ordersOf, rows, database } = gateway;
    workInVault(gateway, { ...place, chat: ROOM });
    const stateOfVault = () =>
      ['runs', 'sessions', 'grants', 'schedules', 'locks', 'forks', 'sandboxSwitches']
        .map((table) => rows(`${table} WHERE workspace LIKE 'vault%'`))
        .concat([rows('jobs'), rows('endedConfigGrants')]);
    const stateBefore = stateOfVault();
    expect(stateBefore.slice(0, 4).map(({ length }) => length)).toEqual([2, 1, 2, 1]);
    const ORDERS = ['send', 'edit', 'start', 'warm', 'export', 'diff', 'evidence.flush', 'sandbox.check', 'desk.list'];
    const oldOrders = new Set(ORDERS.flatMap(ordersOf));
    const newOrders = () => ORDERS.flatMap(ordersOf).filter((order) => !oldOrders.has(order));

    // The sender types `VAULT`, so that an echo of their own word does not count as a leak.
    for (const { name } of gw.modules.flatMap((module) => module.commands ?? []))
      for (const words of ['', 'VAULT', '@VAULT', '@VAUL go', 'off', 'remove 1']) {
        const cardBefore = gateway.lastCard();
        write(`/${name} ${words}`, { ...place, from: OTHER });
        const card = gateway.lastCard();
        if (card !== cardBefore) gateway.tap(card, '', { from: OTHER });
      }

    expect(newOrders().length).toBeGreaterThan(100);
    const contents = newOrders().map(({ text, buttons = [], workspace }) =>
      [text, workspace, ...buttons.map(({ label }) => label)].join(),
    );
    expect(contents.filter((content) => /vault|payroll|git pull|git fetch/.test(content))).toEqual([]);
    expect(stateOfVault()).toEqual(stateBefore);
    expect(database.prepare("SELECT 1 FROM sessions WHERE thread = '7' AND workspace = 'blog'").all()).toEqual([]);
  });
});

it("refuses a limited person in another workspace's thread, and in a room that has none of theirs", () => {
  const { write, bind, ordersOf } = start({ role: 'member', workspaces: ['blog'] });
  const thread = { chat: ROOM, thread: '7', threads: true };
  write('@vault begin', thread);
  expect(write('go on', { ...thread, from: OTHER })).toContain('a workspace that you do not have');
  bind(['vault']);
  expect(write('go on', { chat: ROOM, from: OTHER })).toContain('None of your workspaces');
  expect(ordersOf('start')).toHaveLength(1);
});

it('answers a limited person alike for a workspace that they lack and one that does not exist', () => {
  const { write } = start({ role: 'member', workspaces: ['blog'] });
  expect(write('@vault go', { from: OTHER }).replace('vault', 'zebra')).toBe(write('@zebra go', { from: OTHER }));
});

it('checks a picked workspace again at the tap', () => {
  const { write, tap, lastCard, reconfigure, ordersOf } = start({ role: 'member' });
  write('do it', { chat: ROOM, from: OTHER });
  const card = lastCard();
  reconfigure(configWith({ role: 'member', workspaces: ['blog'] }));
  tap(card, 'vault', { from: OTHER });
  expect(ordersOf('edit').at(-1).text).toMatch(/no workspace/i);
});

it.each(['guest', 'viewer'])("keeps a %s from stopping or changing other people's work, but not their own", (role) => {
  const { write, say, gw, lastStart, fromRunner, finish, ordersOf, rows } = start({ role });
  const inRoom = { chat: ROOM, from: OTHER };
  write('@vault begin', { chat: ROOM });
  const { run, session } = lastStart();
  fromRunner({ type: 'session.opened', session, agentSession: 'a1', lost: false });
  expect(write('/stop', inRoom)).toContain("other people's work");
  const { data } = stopButton(gw, findRun(gw, run), rows('sessions')[0]);
  expect(say('channel-telegram', { type: 'tap', chat: ROOM, sender: { id: OTHER, name: 'x' }, data })).toMatchObject({
    refused: true,
  });
  expect(ordersOf('cancel')).toEqual([]);
  finish();
  for (const command of ['/close', '/compact', '/handoff', '/review'])
    expect(write(command, inRoom), command).toContain("other people's work");
  for (const command of ['/grants', '/lock']) expect(write(command, inRoom)).toContain('No grant applies');

  write('@blog my own', { from: OTHER });
  write('/stop', { from: OTHER });
  expect(ordersOf('cancel')).toMatchObject([{ run: lastStart().run }]);
});

it("sends a viewer's question to the workspace that it names, and leaves the room's pick alone", () => {
  const { write, lastStart } = start({ role: 'viewer' });
  write('/ws vault', { chat: ROOM });
  for (const text of ['/ws blog', '/new'])
    expect(write(text, { chat: ROOM, from: OTHER })).toContain('A viewer cannot');
  write('@blog what is this?', { chat: ROOM, from: OTHER });
  expect(lastStart().workspace).toBe('blog');
  write('go on', { chat: ROOM });
  expect(lastStart().workspace).toBe('vault');
});

describe('several operators', () => {
  const cardsMatching = ({ ordersOf }, pattern) => ordersOf('send').filter(({ text }) => pattern.test(text));
  const OPERATOR_CARDS = {
    room: [
      /Garden/,
      ({ write }) => write('hello', { from: THIRD, chat: { id: '-200', room: true }, chatTitle: 'Garden' }),
    ],
    'ignored file': [
      /Send .*from vault/,
      ({ write, settle, ordersOf }) => {
        write('/file @vault .env', { from: THIRD });
        settle(ordersOf('export')[0], { type: 'ignored', path: '.env' });
      },
    ],
    hooks: [
      /make lint/,
      ({ write, fromRunner, lastStart }) => {
        write('@vault go', { from: THIRD });
        fromRunner({
          type: 'code.found',
          run: lastStart().run,
          digest: 'd',
          summary: '1 hook',
          text: { text: 'make lint' },
          leavesSandbox: false,
        });
      },
    ],
  };

  it.each(Object.keys(OPERATOR_CARDS))('get the %s card as one choice, unless they lack its workspace', (name) => {
    const [pattern, cause] = OPERATOR_CARDS[name];
    for (const [workspaces, recipients] of [
      [undefined, [LEAD, OTHER]],
      [['blog'], [LEAD]],
    ]) {
      const gateway = start({ role: 'operator', workspaces });
      cause(gateway);
      expect(cardsMatching(gateway, pattern).map(({ to }) => to.chat.id)).toEqual(recipients);
      expect(gateway.rows('choices')).toHaveLength(1);
    }
  });

  it("do not replace each other's timed grant in a room", () => {
    const { write, tap, lastCard, rows } = start({ role: 'operator' });
    for (const from of [LEAD, OTHER, LEAD]) {
      write('/yolo @vault 15m', { chat: ROOM, from });
      tap(lastCard(), 'Grant it', { from });
    }
    expect(rows('grants').map(({ sender }) => sender)).toEqual([OTHER, LEAD]);
  });
});

describe('an operator who loses rights', () => {
  it.each([
    ['is removed', null, true],
    ['loses the workspace', { role: 'operator', workspaces: ['blog'] }, true],
    ['becomes a member', { role: 'member' }, false],
  ])('%s, and what took those rights ends', (_name, entry, losesTasks) => {
    const gateway = start({ role: 'operator' });
    const { rows, ordersOf, reconfigure, finish } = gateway;
    workInVault(gateway, { from: OTHER });
    reconfigure(configWith(entry));
    expect([rows('grants'), rows('schedules')]).toEqual([[], []]);
    expect(rows("audit WHERE actor = 'config' AND event IN ('trust.closed', 'schedule.removed')")).toHaveLength(3);
    expect(ordersOf('cancel')).toHaveLength(Number(losesTasks));
    finish();
    expect([ordersOf('start').length, rows('jobs').length, ordersOf('session.close').length]).toEqual(
      losesTasks ? [1, 0, 1] : [2, 1, 0],
    );
  });

  it('keeps everything in the workspace that they keep', () => {
    const gateway = start({ role: 'operator' });
    workInVault(gateway, { from: OTHER });
    gateway.reconfigure(configWith({ role: 'operator', workspaces: ['vault'] }));
    expect(['grants', 'schedules', 'jobs'].map((table) => gateway.rows(table).length)).toEqual([2, 1, 1]);
    expect(gateway.ordersOf('cancel')).toEqual([]);
  });

  it('keeps schedules and lasting grants when only the section of their channel is taken out', () => {
    const gateway = start({ role: 'operator' });
    workInVault(gateway, { from: OTHER });
    gateway.reconfigure({ workspaces: configWith(null).workspaces });
    expect(gateway.rows('grants').map(({ term }) => term)).toEqual(['lasting']);
    expect(gateway.rows('schedules')).toHaveLength(1);
  });

  it('loses the messages that still wait', () => {
    const { write, reconfigure, rows } = start({ role: 'operator' });
    write('@vault first half', { from: OTHER, more: true });
    expect(rows('pendingMessages')).toHaveLength(1);
    reconfigure(configWith(null));
    expect(rows('pendingMessages')).toEqual([]);
  });
});

describe('once secondApproval applies', () => {
  const SECOND = { secondApproval: ['lead', 'third'] };

  it('consent ends, with the turn that runs under it', () => {
    const { write, fromRunner, lastStart, tap, lastCard, rows, reconfigure, ordersOf } = start(null);
    write('@vault go');
    fromRunner({
      type: 'consent',
      run: lastStart().run,
      id: 'c',
      digest: 'd',
      name: 'Agent',
      reason: { why: 'tripped' },
    });
    tap(lastCard(), '');
    expect(rows('grants')).toMatchObject([{ scope: 'consent' }]);
    reconfigure(configWith(null, SECOND));
    expect(rows('grants')).toEqual([]);
    expect(ordersOf('agent.end')).toMatchObject([{ workspace: 'vault' }]);
  });

  it('a bypass ends, with the turn that runs under it, and other workspaces keep theirs', () => {
    const { gw, write, lastStart, rows, reconfigure, ordersOf } = start(null);
    for (const workspace of ['vault', 'blog'])
      transact(gw, () => grantFromTerminal(gw, { workspace, minutes: 5, bypass: true }));
    write('@vault go');
    expect(lastStart().bypass).toBe(true);
    reconfigure(configWith(null, SECOND));
    expect(rows('grants')).toMatchObject([{ workspace: 'blog' }]);
    expect(ordersOf('agent.end')).toMatchObject([{ workspace: 'vault' }]);
  });

  it('/grants cannot turn the sandbox off with one tap', () => {
    const { write, lastCard } = start(null, { ...SECOND, sandbox: true });
    expect(write('/grants')).toContain('/sandbox off');
    expect(lastCard()).toBeUndefined();
  });
});
