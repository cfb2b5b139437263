import { expect, it } from 'vitest';
import { COLLEAGUE, OPERATOR, startInProcess } from '../../support/in-process.ts';

function start() {
  const gateway = startInProcess();
  /** Runs a task in which the runner finds code. Returns the digest that the task was started with. */
  function runFinding(digest, sending = {}, leavesSandbox = false) {
    gateway.write('A task', sending);
    const { run, grantedCode } = gateway.ordersOf('start').at(-1);
    if (grantedCode !== digest)
      gateway.fromRunner({
        type: 'code.found',
        run,
        digest,
        summary: '1 hook',
        text: { text: '`lint.sh`' },
        leavesSandbox,
      });
    gateway.fromRunner({ type: 'run.ended', run, outcome: 'done', answer: { text: 'Ok' } });
    return grantedCode;
  }
  const offers = () => gateway.ordersOf('send').filter(({ text }) => text.includes('Turn on 1 hook'));
  return { ...gateway, runFinding, offers };
}

it('offers each digest once, to the operator, and again on /hooks', () => {
  const { runFinding, offers, tap, write } = start();
  runFinding('one', { from: COLLEAGUE });
  expect(offers()).toMatchObject([{ to: { chat: { id: OPERATOR } }, text: expect.stringContaining('lint.sh') }]);
  tap(offers()[0], 'Not now');
  expect([runFinding('one'), offers().length]).toEqual([undefined, 1]);
  write('/hooks');
  tap(offers()[1], 'Turn on');
  expect(runFinding('one')).toBe('one');
});

it('names code that is too long to review, and offers no grant for it', () => {
  const { write, ordersOf, fromRunner } = start();
  write('A task');
  const { run } = ordersOf('start').at(-1);
  const text = { text: 'The start', whole: 'all-the-text' };
  fromRunner({ type: 'code.found', run, digest: 'one', summary: '900 hooks', text, leavesSandbox: false });
  expect(ordersOf('send').at(-1).buttons).toBeUndefined();
  expect(ordersOf('send').at(-1).text).toMatch(/900 hooks.*too long to review/);
});

it('asks again when the code changes, and an older card then grants nothing', () => {
  const { runFinding, offers, tap, write } = start();
  runFinding('one');
  tap(offers()[0], 'Turn on');
  runFinding('two');
  runFinding('three', {}, true);
  expect(tap(offers()[1], 'Turn on').refused).toBe(true);
  expect(offers()[2].text).toMatch(/has changed.*outside the sandbox/s);
  tap(offers()[2], 'Turn on');
  expect(runFinding('three')).toBe('three');
  expect(write('/grants').match(/running 1 hook.*/g)).toEqual(['running 1 hook, outside the sandbox · always']);
});

it.each(['/lock', '/grants'])('is taken back by %s, which ends the agent that runs it', (command) => {
  const { runFinding, offers, tap, write, lastCard, ordersOf } = start();
  runFinding('one');
  tap(offers()[0], 'Turn on');
  write(command);
  if (command === '/grants') tap(lastCard(), 'End 1');
  expect(ordersOf('agent.end')).toHaveLength(1);
  expect(runFinding('one')).toBeUndefined();
});
