/**
 * Gateway: decides and remembers. The only writer of state.db.
 * Trusts a peer only as far as its role, and no text at all. Calls no chat app and starts no process.
 * If it dies, peers keep their facts and turns go on; only trust windows and grants are lost.
 */

import { runService } from '../../shared/service.ts';
import { closeAllTrust } from './approvals/trust.ts';
import { audit } from './audit/audit.ts';
import { startClock } from './clock.ts';
import { createGateway } from './gateway.ts';
import { bindRoomsToOnlyWorkspace } from './intake/bindings.ts';
import { reopenWaiting } from './intake/inbox.ts';
import { dispatch } from './outbox/dispatch.ts';
import { receiveFrames } from './peers/receive.ts';
import { bindSocket } from './peers/socket.ts';
import { rearmSchedules } from './schedules/schedules.ts';
import { checkKey } from './store/key.ts';
import { holdLock, openDatabase } from './store/open.ts';
import { MINUTE, setTimer } from './store/timers.ts';

void runService('gateway', async (service) => {
  // A second bind would steal the socket path, so the lock comes first.
  const lock = holdLock(service);
  const database = openDatabase(service);
  const socket = await bindSocket(service);
  const gw = createGateway(service, database, socket);

  gw.afterEveryCommit(() => dispatch(gw));
  startClock(gw);
  gw.transact(() => {
    checkKey(gw);
    audit(gw, 'gateway.started');
    closeAllTrust(gw);
    bindRoomsToOnlyWorkspace(gw);
    reopenWaiting(gw);
    rearmSchedules(gw);
    setTimer(gw, 'prune', '', Date.now() + MINUTE);
  });
  receiveFrames(gw).catch(service.fail);
  service.report({ state: 'ready' });

  return () => {
    socket.close();
    database.close();
    lock.close();
  };
});
