import { Router } from 'zeromq';
import { accessByChannel } from '../../../shared/config/schema.ts';
import { keepInPlace } from '../../../shared/run-folder.ts';
import { masterKey } from '../../../shared/secrets.ts';
import type { Service } from '../../../shared/service.ts';
import { createCodec } from '../../../shared/wire/codec.ts';
import { type Down, MAX_FRAME_BYTES } from '../../../shared/wire/frames.ts';
import { RUNNER } from './peers.ts';

export async function bindSocket({ home, config }: Service) {
  const services = [RUNNER, ...accessByChannel(config).keys()];
  const key = masterKey(home);
  const router = new Router({
    mandatory: true,
    handover: true,
    sendTimeout: 0,
    linger: 0,
    maxMessageSize: MAX_FRAME_BYTES,
  });
  await router.bind(home.socket);
  // Peers that are connected stay so. An asynchronous bind would fail the sends that are made meanwhile.
  const stopKeeping = keepInPlace(home, { path: home.socketFile, putBack: () => router.bindSync(home.socket) });
  /** The peers that have said hello to this process and are not known to have gone. */
  const present = new Set<string>();

  /** When a service's new process takes over its name, ZeroMQ gives the dead one's unread frames a made-up name. */
  const isLeftBehind = (peer: string, parts: Buffer[]) =>
    peer.startsWith('\0') && services.some((service) => createCodec(key, service, 'up').isSigned(parts));

  return {
    present,

    async *frames() {
      for await (const [name, ...parts] of router) {
        const peer = String(name);
        if (!isLeftBehind(peer, parts)) yield { peer, decode: () => createCodec(key, peer, 'up').decode(parts) };
      }
    },

    /** Resolves to false if the frame certainly did not leave: the peer is gone, or is not reading. */
    async send(peer: string, frame: Down) {
      try {
        await router.send([peer, ...createCodec(key, peer, 'down').encode(frame)]);
        return true;
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') present.delete(peer);
        return false;
      }
    },

    close() {
      stopKeeping();
      router.close();
    },
  };
}
export type Socket = Awaited<ReturnType<typeof bindSocket>>;
