// The outbox module. The gateway does no slow work itself: it stores an order for a peer, and keeps the order until the
// peer reports a result.

import type { Module } from '../context.ts';
import { blobsIn } from '../store/blob-ids.ts';
import { dispatch, resendOrders, stopDispatching } from './dispatch.ts';
import { failOrder, settleOrder } from './settle.ts';
import { allSealedOrders, pruneSentOrders, savePartsSent } from './store.ts';

export const outbox: Module = {
  requests: {
    settled: settleOrder,
    'parts.sent': (gw, { order, parts }, peer) => savePartsSent(gw, peer, order, parts),
  },
  onRequestFailed(gw, request, peer) {
    if (request.type === 'settled') failOrder(gw, peer, request.order);
  },
  onPeerConnected: resendOrders,
  onCommit: dispatch,
  onStop: stopDispatching,
  blobsInUse: (gw) => blobsIn(gw, allSealedOrders(gw)),
  onPrune: pruneSentOrders,
};
