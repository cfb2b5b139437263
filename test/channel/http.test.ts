import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openGraph } from '../../shared/whatsapp/graph.ts';

it('gives up on a proxy that takes the connection and never answers', async () => {
  const proxy = createServer();
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const graph = openGraph({ apiRoot: address, proxy: address, phoneNumberId: '1', token: 't' });
  const outcome = graph.describeNumber().catch((error) => error);
  const [socket] = await once(proxy, 'connection');
  onTestFinished(() => {
    vi.useRealTimers();
    socket.destroy();
    proxy.close();
  });
  vi.advanceTimersByTime(20_000);
  expect(await outcome).toMatchObject({ failure: { kind: 'unreachable' }, message: 'no answer' });
});
