import { createServer } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { authFolder, openAuth } from '../../../services/channel-whatsapp/baileys/auth.ts';
import { createDialler } from '../../../services/channel-whatsapp/baileys/library.ts';
import { createDownloader } from '../../../services/channel-whatsapp/baileys/media.ts';
import { openGraph } from '../../../services/channel-whatsapp/cloud/graph.ts';
import { loadReal } from '../../support/fakes/whatsapp/baileys.ts';
import { startCloud } from '../../support/fakes/whatsapp/cloud.ts';
import { makeHome } from '../../support/home.ts';
import { listen } from '../../support/listen.ts';

/** Tunnels everything to `port` on loopback, or refuses it. */
async function startProxy(port?: string) {
  const asked: string[] = [];
  const server = createServer().on('connect', ({ url }, client) => {
    asked.push(url);
    if (!port) return client.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const upstream = connect(Number(port), '127.0.0.1');
    for (const socket of [client, upstream]) socket.on('error', () => {});
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(upstream).pipe(client);
  });
  const { url, close } = await listen(server);
  onTestFinished(() => void close());
  return { url, asked };
}

it('takes Cloud API calls and downloads through the proxy', async () => {
  const cloud = await startCloud();
  const proxy = await startProxy(new URL(cloud.apiRoot).port);
  const blocked = await listen(createServer((_, response) => response.destroy()));
  onTestFinished(() => void [cloud.close(), blocked.close()]);
  const graph = openGraph({ ...cloud, apiRoot: blocked.url, proxy: proxy.url });
  const file = { bytes: Buffer.from('pixels'), mime: 'image/png', url: '' };
  const id = cloud.store(file);
  file.url = `${blocked.url}/attachments?mid=${id}`;
  expect(await text(await graph.download(id))).toBe('pixels');
});

it("takes Baileys' real socket, its look-up of the version, and downloads, through the proxy", async () => {
  const [baileys, home, proxy] = [loadReal(), makeHome(), await startProxy()];
  onTestFinished(home.remove);
  const dial = await createDialler(baileys, openAuth(baileys, authFolder(home)), proxy.url);
  const { ev } = await dial();
  await new Promise((resolve) => ev.on('connection.update', ({ connection }) => connection === 'close' && resolve(0)));
  const ref = JSON.stringify({ kind: 'image', directPath: '/v/1', mediaKey: 'AAAA' });
  await expect(createDownloader(baileys, proxy.url)(ref)).rejects.toThrow('403');
  expect(proxy.asked).toEqual(['web.whatsapp.com:443', 'web.whatsapp.com:443', 'mmg.whatsapp.net:443']);
});
