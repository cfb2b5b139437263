// The gateway's ZeroMQ socket, to which every peer connects.

import { Router } from 'zeromq';
import { restoreIfDeleted } from '../../../../shared/base/run-folder.ts';
import { accessByChannel } from '../../../../shared/config/access.ts';
import type { Service } from '../../../../shared/runtime/service.ts';
import { masterKey } from '../../../../shared/secrets/secrets.ts';
import { createCodec } from '../../../../shared/wire/codec.ts';
import { MAX_FRAME_BYTES, MEMORY_SERVER, RUNNER } from '../../../../shared/wire/frames.ts';
import type { Transport } from '../internals.ts';

export async function bindSocket({ home, config }: Service) {
  const serviceNames = [RUNNER, MEMORY_SERVER, ...accessByChannel(config).keys()];
  const key = masterKey(home);
  const router = new Router({
    mandatory: true,
    handover: true,
    sendTimeout: 0,
    linger: 0,
    maxMessageSize: MAX_FRAME_BYTES,
  });
  await router.bind(home.socket);
  // Bind again if the socket's file is deleted. Use `bindSync`, because sends fail while an async bind is pending.
  const stopWatchingSocketFile = restoreIfDeleted(home, {
    path: home.socketFile,
    restore: () => router.bindSync(home.socket),
  });

  /**
   * Whether a frame is left over from a service's previous process. When the new process takes over the routing id,
   * ZeroMQ gives the old one's unread frames a generated id that starts with a zero byte.
   */
  const isFromReplacedProcess = (peer: string, parts: Buffer[]) =>
    peer.startsWith('\0') && serviceNames.some((service) => createCodec(key, service, 'up').isSigned(parts));

  const send: Transport['send'] = async (peer, frame) => {
    try {
      await router.send([peer, ...createCodec(key, peer, 'down').encode(frame)]);
      return 'sent';
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'EAGAIN' ? 'busy' : 'gone';
    }
  };

  return {
    send,
    async *frames() {
      for await (const [routingId, ...parts] of router) {
        const peer = String(routingId);
        if (!isFromReplacedProcess(peer, parts))
          yield { peer, decode: () => createCodec(key, peer, 'up').decode(parts) };
      }
    },
    close() {
      stopWatchingSocketFile();
      router.close();
    },
  };
}
export type Socket = Awaited<ReturnType<typeof bindSocket>>;
