// A phone's connection, as a relay on loopback.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** TCP and TLS 1.3 each take a round trip before the first request. */
export const HANDSHAKE_ROUND_TRIPS = 2;

const PACKET_BYTES = 16 * 1024;

/** Relays connections to `port`. All of them share the bandwidth, in each direction. */
export async function startSlowLink(port: number, { roundTripMs, mbitPerSecond }: Record<string, number>) {
  const freeAt = { up: 0, down: 0 };
  const sockets = new Set<Socket>();

  function relay(from: Socket, to: Socket, way: keyof typeof freeAt, opensAt = 0) {
    let delivered = Promise.resolve();
    function deliver(bytes: number, act: () => void) {
      freeAt[way] = Math.max(freeAt[way], performance.now()) + (bytes * 8) / (mbitPerSecond * 1000);
      const arrivesAt = Math.max(freeAt[way], opensAt) + roundTripMs / 2;
      const arrival = new Promise((resolve) => setTimeout(resolve, arrivesAt - performance.now()));
      delivered = delivered.then(() => arrival).then(act);
    }
    sockets.add(from.on('error', () => {}).on('close', () => deliver(0, () => to.destroy())));
    from.on('data', (data: Buffer) => {
      for (let at = 0; at < data.length; at += PACKET_BYTES) {
        const packet = data.subarray(at, at + PACKET_BYTES);
        deliver(packet.length, () => to.write(packet));
      }
    });
  }

  const server = createServer({ noDelay: true }, (phone) => {
    const service = connect({ host: '127.0.0.1', port, noDelay: true });
    relay(phone, service, 'up', performance.now() + HANDSHAKE_ROUND_TRIPS * roundTripMs);
    relay(service, phone, 'down');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
