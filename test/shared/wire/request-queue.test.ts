import { expect, it, onTestFinished } from 'vitest';
import { createCodec } from '../../../shared/wire/codec.ts';
import { createRequestQueue } from '../../../shared/wire/request-queue.ts';

const notice = (text = '') => ({ type: 'run.notice', run: 'r', text });

function startQueue(options?) {
  const [peer, gateway] = (['up', 'down'] as const).map((way) => createCodec('key', ['knock', 'nonce'], way));
  const sent = [];
  function send(body) {
    const { id, after } = gateway.open(peer.sign(body));
    sent.push(after ? `${id} after ${after}` : id);
    return true;
  }
  const queue = createRequestQueue(send, 3_600_000, options);
  onTestFinished(queue.stop);
  return { ...queue, sent };
}

it('sends one request at a time', () => {
  const queue = startQueue();
  for (const id of ['a', 'b']) void queue.ask(notice(), id);
  expect(queue.sent).toEqual(['a']);
  queue.receiveReply('a', {});
  expect(queue.sent).toEqual(['a', 'b']);
});

it('sends an early copy of a small fact, and the fact again in its turn', () => {
  const queue = startQueue({ sendsEarlyCopies: true });
  void queue.ask(notice(), 'a');
  void queue.ask(notice(), 'b');
  void queue.ask(notice('x'.repeat(100_000)), 'large');
  void queue.ask({ type: 'machines' }, 'query');
  void queue.ask(notice(), 'c');
  expect(queue.sent.splice(0)).toEqual(['a', 'b after a', 'c after query']);
  for (const id of ['a', 'b', 'large', 'query']) queue.receiveReply(id, {});
  expect(queue.sent).toEqual(['b', 'large', 'query', 'c']);
});
