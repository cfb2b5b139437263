// The gateway's rules for an /ask that runs beside a task.
import { expect, it } from 'vitest';
import { COLLEAGUE, ROOM, startInProcess } from '../../support/in-process.ts';

function start() {
  const gateway = startInProcess();
  function run(text, sending) {
    gateway.write(text, sending);
    return gateway.ordersOf('start').at(-1).run;
  }
  const end = (id) => gateway.fromRunner({ type: 'run.ended', run: id, outcome: 'done', answer: { text: 'Ok' } });
  const runsOf = (type) => gateway.ordersOf(type).map((order) => order.run);
  return { ...gateway, run, end, runsOf };
}

it('steers the task, and not the question beside it, from outside every thread', () => {
  const { run, write, runsOf } = start();
  const task = run('Fix the cart', { threads: true, thread: 't1' });
  run('/ask Why?', { threads: true, thread: 't1' });
  write('/steer use pnpm', { threads: true });
  expect(runsOf('steer')).toEqual([task]);
});

it.each([
  ["the question's chat", { from: COLLEAGUE }, 'question'],
  ["the task's chat", {}, 'task'],
])('stops only its own run from %s', (_, sending, stopped) => {
  const { run, write, runsOf } = start();
  const runs = { task: run('Fix the cart'), question: run('/ask Why?', { from: COLLEAGUE }) };
  write('/stop', sending);
  expect(runsOf('cancel')).toEqual([runs[stopped]]);
});

it('lets a question finish before a task restarts the agent to take a grant from it', () => {
  const { run, end, write, fromRunner, tap, lastCard, ordersOf } = start();
  const first = run('Fetch it', { chat: ROOM });
  const scopes = [{ kind: 'host', value: 'a.example', mayLast: true }];
  const request = { call: 'c', digest: 'd', form: 'host', title: '', body: { text: 'a' }, risk: 'unknown', scopes };
  fromRunner({ type: 'permission', run: first, id: 'r', request });
  tap(lastCard(), 'Allow');
  end(first);
  const question = run('/ask Why?', { from: COLLEAGUE });
  write('Fetch more', { chat: ROOM, from: COLLEAGUE });
  expect(ordersOf('agent.end')).toEqual([]);
  end(question);
  expect([ordersOf('agent.end').length, ordersOf('start').length]).toEqual([1, 3]);
});

it('ends the hooks and MCP servers that a question started, at /lock', () => {
  const { run, end, write, fromRunner, tap, lastCard, ordersOf } = start();
  const first = run('A task');
  const found = { digest: 'one', summary: '1 hook', text: { text: 'lint' }, leavesSandbox: false };
  fromRunner({ type: 'code.found', run: first, ...found });
  end(first);
  tap(lastCard(), 'Turn on');
  run('/ask Why?');
  write('/lock');
  expect(ordersOf('agent.end')).toHaveLength(1);
});

it("does not offer a fork's merge again after a question about it", () => {
  const { run, end, write, settle, ordersOf } = start();
  write('/fork Fix the cart');
  settle(ordersOf('fork.open')[0], { type: 'done' });
  end(ordersOf('start')[0].run);
  settle(ordersOf('fork.review')[0], { type: 'failed', text: 'Not read.' });
  end(run('/ask Why?'));
  expect([ordersOf('start').at(-1).workspace, ordersOf('fork.review').length]).toEqual([
    expect.stringContaining('+'),
    1,
  ]);
});
