import type { Up } from '../../../shared/wire/frames.ts';
import type { Of } from '../../../shared/wire/values.ts';
import { audit } from '../audit/audit.ts';
import { loseCardsOn } from '../choices/answer.ts';
import { menu } from '../commands/table.ts';
import type { Gateway } from '../gateway.ts';
import { reopenWaiting } from '../intake/inbox.ts';
import { resendAll } from '../outbox/dispatch.ts';
import { loseRuns } from '../runs/finish.ts';
import { showPreviewsOn } from '../runs/progress.ts';
import { startWaiting, warmUp } from '../runs/queue.ts';
import { bootOf, RUNNER, rememberPeer } from './peers.ts';

/** Takes in a service that has started, or has found the gateway again. */
export function welcome(gw: Gateway, peer: string, hello: Of<Up, 'hello'>) {
  const restarted = bootOf(gw, peer) !== hello.boot;
  gw.socket.present.add(peer);
  gw.afterCommit(() => {
    void gw.socket.send(peer, { type: 'welcome', menu: menu(gw) });
    resendAll(peer);
  });
  if (restarted) {
    rememberPeer(gw, peer, hello.boot, hello.capabilities);
    audit(gw, 'service.started', { actor: peer });
    if (hello.capabilities?.forgets) loseCardsOn(gw, peer);
  }
  if (peer !== RUNNER) {
    reopenWaiting(gw);
    return showPreviewsOn(gw, peer);
  }
  if (restarted) loseRuns(gw);
  startWaiting(gw);
  if (restarted) warmUp(gw);
}
