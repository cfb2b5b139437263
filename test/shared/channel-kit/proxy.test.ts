// Each kind of proxy, in front of a plain server and a TLS server.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttpServer, type Server as HttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createHttp } from '../../../shared/channel-kit/http.ts';
import { hasTools } from '../../support/tools.ts';

const hasOpenssl = hasTools('openssl');
beforeEach(({ skip }) => skip(!hasOpenssl));

const CERTIFICATE_REQUEST = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout -'.split(' ');
const pem = hasOpenssl ? execFileSync('openssl', CERTIFICATE_REQUEST, { stdio: 'pipe' }) : '';
const SELF_SIGNED = { key: pem, cert: pem };
const CREDENTIALS = 'ana:p%40ss';

/** Resolves to the server's port. */
async function start(server: Server) {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return (server.address() as AddressInfo).port;
}

function relay(client: Socket, port: number) {
  client.on('error', () => {});
  client.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(client);
}

const connectProxy = (server: HttpServer, tunnels: string[]) =>
  server.on('connect', ({ url = '', headers }, client: Socket) => {
    if (headers['proxy-authorization'] !== `Basic ${btoa('ana:p@ss')}`) return client.end('HTTP/1.1 407 No\r\n\r\n');
    tunnels.push(url);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    relay(client, Number(url.split(':')[1]));
  });

/** SOCKS 5 with a password (RFC 1928 and 1929), for IPv4 addresses. */
const socksProxy = (tunnels: string[]) =>
  createServer(async (client) => {
    const next = async (): Promise<Buffer> => (await once(client, 'data'))[0];
    await next();
    client.write(Buffer.from([5, 2]));
    if (`${await next()}` !== '\x01\x03ana\x04p@ss') return client.end(Buffer.from([1, 1]));
    client.write(Buffer.from([1, 0]));
    const request = await next();
    const port = request.readUInt16BE(8);
    tunnels.push(`${request.subarray(4, 8).join('.')}:${port}`);
    client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
    relay(client, port);
  });

const PROXIES = {
  http: (tunnels: string[]) => connectProxy(createHttpServer(), tunnels),
  https: (tunnels: string[]) => connectProxy(createHttpsServer(SELF_SIGNED), tunnels),
  socks5: socksProxy,
};
const SERVERS = { http: () => createHttpServer(), https: () => createHttpsServer(SELF_SIGNED) };

describe.each(Object.entries(PROXIES))('through %s', (kind, createProxy) => {
  it.each(Object.entries(SERVERS))('calls and downloads from %s share one tunnel', async (scheme, createTarget) => {
    vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
    onTestFinished(() => {
      vi.unstubAllEnvs();
    });
    const tunnels: string[] = [];
    const http = createHttp(`${kind}://${CREDENTIALS}@127.0.0.1:${await start(createProxy(tunnels))}`);
    const echo = createTarget().on('request', async (request, response) => response.end(`got ${await text(request)}`));
    const target = `127.0.0.1:${await start(echo)}`;

    const { bytes } = await http.request(`${scheme}://${target}`, { method: 'POST', body: 'this' });
    expect(`${bytes}`).toBe('got this');
    // undici frees a connection one turn of the event loop after its response.
    await new Promise(setImmediate);
    expect(await text(await http.download(`${scheme}://${target}`))).toBe('got ');
    expect(tunnels).toEqual([target]);
  });
});

it("checks the server's certificate inside a tunnel", async () => {
  const http = createHttp(`socks5://${CREDENTIALS}@127.0.0.1:${await start(socksProxy([]))}`);
  const call = http.request(`https://127.0.0.1:${await start(SERVERS.https())}`);
  await expect(call).rejects.toThrow('DEPTH_ZERO_SELF_SIGNED_CERT');
});

it('names the status with which a proxy refuses, and gives a download up', async () => {
  const url = `http://127.0.0.1:${await start(PROXIES.http([]))}`;
  const http = createHttp(url);
  await expect(http.request(url)).rejects.toMatchObject({ failure: { kind: 'unreachable' }, message: 'HTTP 407' });
  await expect(http.download(url)).rejects.toMatchObject({ failure: { kind: 'refused' }, message: 'HTTP 407' });
});

it('makes one attempt at a proxy that hangs up', async () => {
  let attempts = 0;
  const proxy = createServer((client) => {
    attempts++;
    client.resume().end();
  });
  const url = `http://127.0.0.1:${await start(proxy)}`;
  await expect(createHttp(url).request(url)).rejects.toMatchObject({ failure: { kind: 'unreachable' } });
  expect(attempts).toBe(1);
});
