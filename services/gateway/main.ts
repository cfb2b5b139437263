/**
 * Gateway: makes every decision and keeps all state. It is the only writer of state.db. It lets a peer do only what its
 * role allows, and trusts no text. It calls no chat app or other server, and starts no process. If it dies, peers keep
 * their facts and running turns continue; only timed grants are lost.
 */

import { runService } from '../../shared/runtime/service.ts';
import { masterKey } from '../../shared/secrets/secrets.ts';
import { CHANNELS } from '../channels.ts';
import { FEATURES } from './features.ts';
import { startGateway, stopGateway } from './gateway.ts';
import { watchConfig } from './kernel/config/watch.ts';
import { provideForChannels } from './kernel/peers/channels.ts';
import { receiveFrames } from './kernel/peers/receive.ts';
import { bindSocket } from './kernel/peers/socket.ts';
import { holdGatewayLock, openDatabase } from './kernel/store/open.ts';

void runService('gateway', CHANNELS, async (service, configText) => {
  // A second bind would steal the socket path, so the lock comes first.
  const lock = holdGatewayLock(service);
  const database = openDatabase(service);
  const socket = await bindSocket(service);
  const gw = startGateway({ service, database, transport: socket, masterKey: masterKey(service.home) }, FEATURES);
  const stopWatchingConfig = watchConfig(gw, configText);
  const stopProviding = provideForChannels(service);
  receiveFrames(gw, socket).catch(service.fail);
  service.report({ state: 'ready' });

  return () => {
    stopProviding();
    stopWatchingConfig();
    stopGateway(gw);
    socket.close();
    database.close();
    lock.close();
  };
});
