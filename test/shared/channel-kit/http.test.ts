import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { openApi } from '../../../services/channel-telegram/api.ts';
import { openGraph } from '../../../services/channel-whatsapp/cloud/graph.ts';
import { createHttp } from '../../../shared/channel-kit/http.ts';
import { listen } from '../../support/listen.ts';
import { until } from '../../support/until.ts';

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

it('hands over the start of a download before the rest has been sent', async () => {
  const server = createHttpServer((_, response) => response.write('start'));
  const { url, close } = await listen(server);
  onTestFinished(close);
  const requested = once(server, 'request');
  const chunks = (await createHttp().download(url))[Symbol.asyncIterator]();
  expect(`${Buffer.from((await chunks.next()).value)}`).toBe('start');
  const [, response] = await requested;
  response.end(Buffer.alloc(5_000_000));
  expect((await buffer({ [Symbol.asyncIterator]: () => chunks })).length).toBe(5_000_000);
});

it('sends the start of an upload before the rest has been read', async () => {
  let received = '';
  const server = createHttpServer((request, response) => {
    request.on('data', (chunk) => {
      received += chunk;
    });
    request.on('end', () => response.end());
  });
  const { url, close } = await listen(server);
  onTestFinished(close);
  const body = new ReadableStream({
    async start(controller) {
      controller.enqueue(Buffer.from('start '));
      await until('the first chunk', () => received);
      controller.enqueue(Buffer.from('end'));
      controller.close();
    },
  });
  await createHttp().fetch(url, { method: 'POST', body, duplex: 'half' });
  expect(received).toBe('start end');
});

it('does not take a download, or its token, to where a redirect points', async () => {
  const paths: unknown[] = [];
  const server = createHttpServer((request, response) => {
    paths.push(request.url);
    response.writeHead(302, { location: '/elsewhere' }).end();
  });
  const { url, close } = await listen(server);
  onTestFinished(close);
  const download = createHttp().download(url, { authorization: 'Bearer t' });
  await expect(download).rejects.toMatchObject({ failure: { kind: 'refused' }, message: 'HTTP 302' });
  expect(paths).toEqual(['/']);
});

it('reports a response that breaks off as an outage', async () => {
  const server = createHttpServer((_, response) => response.write('{', () => response.destroy()));
  const { url, close } = await listen(server);
  onTestFinished(close);
  await expect(createHttp().request(url)).rejects.toMatchObject({
    failure: { kind: 'unreachable' },
    message: 'ECONNRESET',
  });
});

it('gives up a Telegram call at its deadline while a proxy has not answered', async () => {
  const sockets = [];
  const proxy = createServer((socket) => sockets.push(socket));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    proxy.close();
  });
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const call = openApi('1:token', address, address).call('getMe', {}, { deadlineMs: 50 });
  await expect(call).rejects.toMatchObject({ failure: { kind: 'unreachable' }, message: 'no answer' });
});

it('follows a redirect of the Telegram API', async () => {
  const server = createHttpServer((request, response) => {
    if (request.url === '/moved') response.end('{"ok":true,"result":{"id":1}}');
    else response.writeHead(307, { location: '/moved' }).end();
  });
  const { url, close } = await listen(server);
  onTestFinished(close);
  expect(await openApi('1:token', url).call('getMe', {})).toEqual({ id: 1 });
});
