// Turning a workspace's sandbox on and off: `/sandbox`, the one offer, and the config.

import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { dropOutdatedSandboxSwitches, isSandboxOn } from '../../../services/gateway/core/workspaces/sandbox.ts';
import { writeAtomically } from '../../../shared/base/files.ts';
import { newId } from '../../../shared/base/ids.ts';
import { loadConfig } from '../../support/config.ts';
import { COLLEAGUE, OPERATOR, ROOM, startInProcess } from '../../support/in-process.ts';

const labelsOf = (card) => card.buttons.map(({ label }) => label);

function start(settings = {}, options = {}) {
  const gateway = startInProcess({ workspaces: ['shop'], ...options });
  const { gw, ordersOf, settle, write, tap, lastCard, fromRunner } = gateway;
  const lastText = (type) => ordersOf(type).at(-1).text;

  function editConfig(changes) {
    const config = parse(readFileSync(gw.home.config, 'utf8'));
    Object.assign(config.workspaces[0], changes);
    writeAtomically(gw.home.config, stringify(config));
  }
  /** Does what a restart of the gateway does to the config and the switches. */
  function restart() {
    gw.config = loadConfig(gw.home);
    dropOutdatedSandboxSwitches(gw);
  }
  const answerCheck = (problem?) => settle(ordersOf('sandbox.check').at(-1), { type: 'sandbox', problem });
  function beginTask(sending?, text = 'Fix the cart') {
    write(text, sending);
    return ordersOf('start').at(-1).run;
  }
  const endTask = (run) => fromRunner({ type: 'run.ended', run, outcome: 'done', answer: { text: 'Fixed.' } });

  editConfig(settings);
  restart();
  return {
    ...gateway,
    lastText,
    editConfig,
    restart,
    answerCheck,
    beginTask,
    endTask,
    isOn: () => isSandboxOn(gw, 'shop'),
    audited: (event) => gateway.database.prepare('SELECT actor, detail FROM audit WHERE event = ?').all(event),
    turnOn() {
      write('/sandbox on');
      answerCheck();
      tap(lastCard(), 'Turn on');
    },
    taskWithCard(sending = {}, text?) {
      const run = beginTask(sending, text);
      const request = { call: newId(), digest: 'd', form: 'command', title: 'Bash', risk: 'ordinary' };
      fromRunner({ type: 'permission', run, id: newId(), request: { ...request, body: { text: 'npm test' } } });
      tap(lastCard(), 'Allow', sending);
      endTask(run);
    },
  };
}

describe('/sandbox', () => {
  it("turns the sandbox on with the operator's tap, and starts an agent in it for the next task", () => {
    const { write, answerCheck, lastCard, lastText, tap, isOn, audited, ordersOf, beginTask } = start();
    write('/sandbox');
    answerCheck();
    const card = lastCard();
    expect(card.text).toMatch(/is \*\*off\*\*.*from the next task/s);
    tap(card, 'Turn on', { from: COLLEAGUE });
    expect(isOn()).toBe(false);

    tap(card, 'Turn on');
    expect(lastText('edit')).toContain('from the next task');
    expect(audited('sandbox.switched')).toEqual([
      { actor: `telegram:${OPERATOR}`, detail: '{"workspace":"shop","isOn":true}' },
    ]);
    expect(ordersOf('warm').at(-1).sandbox).toBeDefined();
    beginTask();
    expect(ordersOf('start').at(-1).sandbox).toBeDefined();
  });

  it('turns it off without asking the runner, and leaves the agent of a running task alone', () => {
    const { write, lastCard, tap, isOn, ordersOf, beginTask } = start({ sandbox: true });
    beginTask();
    const warmUps = ordersOf('warm').length;
    write('/sandbox OFF');
    tap(lastCard(), 'Keep on');
    expect(isOn()).toBe(true);
    write('/sandbox off');
    tap(lastCard(), 'Turn off');
    expect([isOn(), ordersOf('sandbox.check').length, ordersOf('warm').length]).toEqual([false, 0, warmUps]);
  });

  it.each([
    [true, /is on in .* but it is not working.*Install socat/s],
    [false, /cannot be turned on.*Install socat/s],
  ])('says why it does not work, and offers no card, with sandbox: %s', (sandbox, expected) => {
    const { write, answerCheck, lastText, lastCard } = start({ sandbox });
    write('/sandbox on');
    answerCheck('Install socat.');
    expect(lastText('send')).toMatch(expected);
    expect(lastCard()).toBeUndefined();
  });

  it('shows a colleague the state, but no card', () => {
    const { write, answerCheck, lastText, lastCard, audited } = start({ sandbox: true });
    write('/sandbox', { from: COLLEAGUE });
    answerCheck();
    expect(lastText('send')).toContain('is **on**');
    expect(write('/sandbox off', { from: COLLEAGUE })).toContain('Only the operator');
    expect([lastCard(), audited('command.refused').length]).toEqual([undefined, 1]);
  });

  it('is not turned on from a read-only chat, or by an unknown word', () => {
    const telegram = { allowFrom: [OPERATOR], modes: { [OPERATOR]: 'read-only' } };
    const { write, answerCheck, lastCard } = start({}, { config: { telegram } });
    expect(write('/sandbox on')).toContain('read-only');
    expect(write('/sandbox maybe')).toContain('`/sandbox on`');
    write('/sandbox');
    answerCheck();
    expect(lastCard()).toBeUndefined();
  });

  it('says that a lock has brought the cards back', () => {
    const { write, answerCheck, lastText } = start({ sandbox: true });
    write('/lock');
    write('/sandbox');
    answerCheck();
    expect(lastText('send')).toMatch(/is \*\*on\*\*.*locked/s);
  });

  it('answers at once while the runner is away', () => {
    const { write, fromRunner } = start({ sandbox: true });
    fromRunner({ type: 'goodbye' });
    expect(write('/sandbox')).toMatch(/is on in .* cannot check/);
  });
});

describe('a switch and the config', () => {
  it('outlives a restart, gives way to a later edit, and does not return when that edit is reverted', () => {
    const { turnOn, isOn, editConfig, restart } = start();
    turnOn();
    restart();
    expect(isOn()).toBe(true);
    for (const sandbox of [false, undefined]) {
      editConfig({ sandbox });
      restart();
      expect(isOn()).toBe(false);
    }
  });

  it('does not pass to another folder, and neither does an open card', () => {
    const { gw, turnOn, isOn, editConfig, restart, write, answerCheck, lastCard, tap, lastText } = start();
    write('/sandbox');
    answerCheck();
    const earlierCard = lastCard();
    turnOn();
    editConfig({ path: gw.home.logs });
    restart();
    tap(earlierCard, 'Turn on');
    expect(lastText('edit')).toContain('nothing was switched');
    expect(isOn()).toBe(false);
  });
});

describe('the offer of the sandbox', () => {
  it('follows the first task that needed a card, holds no later task, and is made once', () => {
    const gateway = start({}, { workspaces: ['shop', 'blog'] });
    const { beginTask, endTask, taskWithCard, answerCheck, lastCard, ordersOf, tap, isOn } = gateway;
    endTask(beginTask({}, '@shop Explain the cart'));
    expect(ordersOf('sandbox.check')).toEqual([]);

    taskWithCard({}, '@shop Fix the cart');
    answerCheck();
    const offer = lastCard();
    expect(labelsOf(offer)).toEqual(['Turn on', 'Not now']);
    taskWithCard({}, '@shop Fix the tax');
    tap(offer, 'Not now');
    taskWithCard({}, '@blog Fix the feed');
    expect([ordersOf('start').length, ordersOf('sandbox.check').length, isOn()]).toEqual([4, 1, false]);
  });

  it("goes to the operator after a colleague's task, and only once the sandbox works", () => {
    const { taskWithCard, answerCheck, lastCard, tap, isOn } = start();
    taskWithCard({ from: COLLEAGUE });
    answerCheck('Install socat.');
    expect(labelsOf(lastCard())).not.toContain('Turn on');
    taskWithCard({ from: COLLEAGUE });
    answerCheck();
    expect(lastCard().to.chat.id).toBe(OPERATOR);
    tap(lastCard(), 'Turn on');
    expect(isOn()).toBe(true);
  });

  it("comes beside the operator's own task in a group", () => {
    const { taskWithCard, answerCheck, lastCard, tap, isOn } = start();
    taskWithCard({ chat: ROOM, addressed: true });
    answerCheck();
    expect(lastCard().to.chat.id).toBe(ROOM.id);
    tap(lastCard(), 'Turn on', { from: COLLEAGUE });
    expect(isOn()).toBe(false);
    tap(lastCard(), 'Turn on');
    expect(isOn()).toBe(true);
  });

  it.each([true, false])('is not made where the config says sandbox: %s', (sandbox) => {
    const { taskWithCard, ordersOf } = start({ sandbox });
    taskWithCard();
    expect(ordersOf('sandbox.check')).toEqual([]);
  });
});

describe('a run without its sandbox', () => {
  function runUnconfined({ beginTask, endTask, fromRunner, ordersOf }, agentHasSandbox = true) {
    const run = beginTask();
    fromRunner({ type: 'run.unconfined', run, text: 'Install socat.', agentHasSandbox });
    endTask(run);
    return ordersOf('send').filter(({ text }) => /not working.*Install socat/s.test(text)).length;
  }

  it('is audited each time, and explained once in each session', () => {
    const gateway = start({ sandbox: true });
    expect([runUnconfined(gateway), runUnconfined(gateway)]).toEqual([1, 1]);
    gateway.write('/new');
    expect(runUnconfined(gateway)).toBe(2);
    expect(gateway.audited('run.unconfined')).toHaveLength(3);
  });

  it('is explained under a timed grant too, unless the agent has no sandbox at all', () => {
    const gateway = start();
    gateway.write('/yolo 5m');
    gateway.tap(gateway.lastCard(), 'Grant');
    expect([runUnconfined(gateway, false), runUnconfined(gateway, true)]).toEqual([0, 1]);
  });
});
