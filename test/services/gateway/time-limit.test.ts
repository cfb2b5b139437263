// A run that reaches its time limit.
import { expect, it } from 'vitest';
import { startInProcess } from '../../support/in-process.ts';

function startTask() {
  const gateway = startInProcess();
  gateway.write('port the cart');
  const [{ run }] = gateway.ordersOf('start');
  function runOutOfTime() {
    gateway.fromRunner({ type: 'run.outOfTime', run });
    gateway.fromRunner({ type: 'run.ended', run, outcome: 'cancelled', answer: { text: 'Half is ported.' } });
  }
  return { gateway, runOutOfTime, prompts: () => gateway.ordersOf('start').map(({ prompt }) => prompt) };
}

it('pauses the task below its partial answer, and holds its follow-ups', () => {
  const { gateway, runOutOfTime, prompts } = startTask();
  gateway.write('then the checkout');
  runOutOfTime();
  const [answer, card] = gateway.ordersOf('send').slice(-2);
  expect(answer.text).toContain('Half is ported.');
  expect(card.text).toMatch(/limit of 30 min.*1 queued message/s);
  expect(card.buttons.map(({ label }) => label)).toEqual(['Continue']);
  expect(gateway.write('/status')).toContain(': paused');
  expect(prompts()).toEqual(['port the cart']);
});

it('continues on a tap, ahead of the follow-ups, and tells the agent why it stopped', () => {
  const { gateway, runOutOfTime, prompts } = startTask();
  gateway.write('then the checkout');
  runOutOfTime();
  const card = gateway.lastCard();
  gateway.tap(card, 'Continue');
  expect(prompts()).toEqual(['port the cart', expect.stringMatching(/its time limit.*port the cart$/s)]);
  expect(gateway.errors).toEqual([]);
});

it('stays stopped if /stop came first', () => {
  const { gateway, runOutOfTime } = startTask();
  gateway.write('/stop');
  runOutOfTime();
  expect(gateway.ordersOf('send').at(-1).text).toContain('Stopped.');
  expect(gateway.lastCard()).toBeUndefined();
});
