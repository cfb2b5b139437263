import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createHttp } from '../../../shared/channel-kit/http.ts';
import { openGraph } from '../../../services/channel-whatsapp/cloud/graph.ts';
import { listen } from '../../support/listen.ts';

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

it('stops waiting on such a proxy as soon as it is told to', async () => {
  const proxy = createServer();
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${proxy.address().port}`;
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const stop = new AbortController();
  const outcome = createHttp(address)
    .request(address, { signal: stop.signal })
    .catch((error) => error);
  const [socket] = await once(proxy, 'connection');
  onTestFinished(() => {
    vi.useRealTimers();
    socket.destroy();
    proxy.close();
  });
  stop.abort();
  expect(await outcome).toMatchObject({ failure: { kind: 'unreachable' } });
}, 5000);

it('names Caraka in each download, unless the caller names another client', async () => {
  const { url, close } = await listen(createHttpServer(({ headers }, response) => response.end(headers['user-agent'])));
  onTestFinished(close);
  expect(await text(await createHttp().download(url))).toMatch(/^caraka\/\d/);
  expect(await text(await createHttp().download(url, { 'User-Agent': 'other' }))).toBe('other');
});
