import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { startBridge } from '../../support/bridge.ts';
import { listen } from '../../support/listen.ts';

it('reaches a Telegram that only the configured proxy can, for calls and for downloads', async () => {
  const bridge = await startBridge();
  onTestFinished(bridge.close);
  const { tg, owner, agent } = bridge;
  // The configured address refuses every request, and the proxy tunnels to the fake instead.
  const blocked = await listen(createServer((_, response) => response.destroy()));
  const proxy = await listen(
    createServer().on('connect', (_, client) => {
      const upstream = connect(Number(new URL(tg.apiRoot).port), '127.0.0.1');
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      for (const socket of [client, upstream]) socket.on('error', () => {});
      client.pipe(upstream).pipe(client);
    }),
  );
  onTestFinished(() => void [blocked.close(), proxy.close()]);
  bridge.configure({ proxy: proxy.url, telegram: { apiRoot: blocked.url } });
  await bridge.kill('channel-telegram');

  const task = agent.script([{ say: 'Seen.' }]);
  tg.photo('pixels', { caption: task.prompt });
  await owner.sees('Seen.');
  const { blocks } = await task.event('prompt');
  expect(atob(blocks.find(({ type }) => type === 'image').data)).toBe('pixels');
});
