import { once } from 'node:events';
import type { Server } from 'node:http';
import { type AddressInfo, connect, createServer } from 'node:net';

/** Puts a fake's server on a free loopback port, or on one from `reservePort`. */
export async function listen(server: Server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

/**
 * A loopback port where nothing listens, and which the system gives to nobody else while this process lives.
 * It is the near end of an idle connection, so a server that asks for it by number can still have it.
 */
export async function reservePort() {
  const host = '127.0.0.1';
  const far = createServer((socket) => socket.unref().on('error', () => {})).unref();
  await once(far.listen(0, host), 'listening');
  const near = connect({ host, port: (far.address() as AddressInfo).port, localAddress: host });
  await once(near, 'connect');
  return near.unref().on('error', () => {}).localPort as number;
}
