import { expect, it } from 'vitest';
import { COLLEAGUE, ROOM, startInProcess } from '../../support/in-process.ts';

function startMidRun() {
  const gateway = startInProcess();
  gateway.write('Add a package');
  const { run } = gateway.ordersOf('start')[0];
  function ask(id) {
    const request = {
      call: id,
      digest: id,
      form: 'command',
      title: '',
      body: { text: `npm i ${id}` },
      risk: 'dangerous',
    };
    gateway.fromRunner({ type: 'permission', run, id, request });
    return gateway.lastCard();
  }
  function type(text) {
    gateway.write(text);
    return gateway.lastCard();
  }
  const end = () => gateway.fromRunner({ type: 'run.ended', run, outcome: 'done', answer: { text: 'Ok' } });
  const prompts = () => gateway.ordersOf('start').map(({ prompt }) => prompt);
  return { ...gateway, ask, type, end, prompts };
}
const labelsOf = ({ buttons }) => buttons.map(({ label }) => label);

it.each([
  ['Send it now', ['use pnpm']],
  ['Remove it', []],
])('"%s" takes the text out of the queue', (label, steered) => {
  const { type, tap, ordersOf, end, prompts } = startMidRun();
  const notice = type('use pnpm');
  expect([notice.kind, labelsOf(notice)]).toEqual(['notice', ['Send it now', 'Remove it']]);
  tap(notice, label);
  tap(notice, label);
  end();
  expect([ordersOf('steer').map(({ text }) => text), prompts()]).toEqual([steered, ['Add a package']]);
});

it('rejects the open request with the text, which alone decides nothing', () => {
  const { ask, type, tap, ordersOf, end, prompts } = startMidRun();
  ask('a');
  const notice = type('yes, but use pnpm');
  expect(ordersOf('decide')).toEqual([]);
  tap(notice, 'Reject with this');
  expect(ordersOf('decide')).toMatchObject([{ request: 'a', decision: 'reject' }]);
  expect(ordersOf('steer')[0].text).toMatch(/npm i a.*yes, but use pnpm/);
  end();
  expect(prompts()).toHaveLength(1);
});

it('never rejects a later request, and keeps the text instead', () => {
  const { ask, type, tap, ordersOf, end, prompts } = startMidRun();
  const card = ask('a');
  const notice = type('no, use pnpm');
  tap(card, 'Allow');
  ask('b');
  tap(notice, 'Reject with this');
  expect(ordersOf('decide')).toHaveLength(1);
  end();
  expect(prompts().at(-1)).toContain('no, use pnpm');
});

it('closes its offer once the text has started as a task', () => {
  const { type, tap, end, ordersOf } = startMidRun();
  const notice = type('then the docs');
  end();
  expect(tap(notice, 'Send it now').refused).toBe(true);
  expect(ordersOf('steer')).toEqual([]);
});

it("offers nothing for someone else's running task", () => {
  const { write, lastCard } = startInProcess();
  write('Add a package', { chat: ROOM });
  expect(write('use pnpm', { chat: ROOM, from: COLLEAGUE })).toContain('Queued');
  expect(lastCard()).toBeUndefined();
});
