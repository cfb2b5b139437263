// Joins a Channel to the gateway.
import type { Config } from '../config/schema.ts';
import type { Service } from '../runtime/service.ts';
import { channelTexts } from './texts.ts';
import { openLink } from '../wire/link.ts';
import type { Request } from '../wire/messages.ts';
import type { Channel, Say } from './channel.ts';
import { createCourier } from './courier.ts';
import type { Kit } from './kit.ts';
import { createOrders } from './orders.ts';
import { createPreviews } from './previews.ts';
import { wait } from './wait.ts';

const QUIET_MS = 400;
const DRAIN_MS = 2300;

/** A Service is one. `name` is the peer's name on the wire, such as `channel-terminal`. */
type Host = Pick<Service, 'name' | 'home' | 'log'> & { config: Pick<Config, 'language'>; fail(error: unknown): void };

/** Starts listening at once. Returns how to stop: `runService(name, (service) => runChannel(service, channel))`. */
export function runChannel({ name, home, log, config, fail }: Host, channel: Channel) {
  const courier = createCourier(channel, log);
  /** A bounce names one part of a message, and the gateway knows only the id of the whole. */
  async function withWholeMessage<Sent extends Request<'channel'>>(request: Sent) {
    if (request.type !== 'bounced') return request;
    const whole = await kit.wholes.get(request.message)?.catch(() => undefined);
    // The order's result goes first.
    await new Promise(setImmediate);
    return { ...request, message: whole ?? request.message };
  }
  const say: Say = async (request, id) => {
    if (request.type === 'message' || request.type === 'tap') courier.noteHeard();
    return link.say(request.type === 'bounced' ? await withWholeMessage(request) : request, id);
  };
  const kit: Kit = { channel, courier, say, wholes: new Map(), home, log, texts: channelTexts[config.language] };
  const carryOut = createOrders(kit);
  const previews = createPreviews(kit);
  const stopping = new AbortController();
  let working = 0;
  let lastWorkAt = 0;
  let menuShown = '';

  async function showMenu() {
    const reply = await link.say({ type: 'menu' });
    if (reply.refused) return;
    const { entries } = reply;
    const menu = JSON.stringify(entries);
    if (menu === menuShown) return;
    menuShown = menu;
    courier
      .persist(async () => channel.menu?.(entries), stopping.signal)
      .catch((error) => stopping.signal.aborted || log.warn('menu refused', { error }));
  }

  const link = openLink<'channel'>({
    home,
    log,
    peer: name,
    capabilities: channel.capabilities,
    onOrder(order, id) {
      working++;
      return carryOut(order, id).finally(() => {
        working--;
        lastWorkAt = Date.now();
      });
    },
    onSignal: (frame) => stopping.signal.aborted || previews.receive(frame),
    onWelcome: showMenu,
    onDisconnect: previews.endAll,
  });
  (async () => channel.listen(say, stopping.signal))().catch((error) => stopping.signal.aborted || fail(error));

  /** Goes on delivering for a moment, because a gateway that is stopping too has last words for the chat. */
  return async function stop() {
    stopping.abort();
    previews.endAll();
    lastWorkAt = Date.now();
    const deadline = lastWorkAt + DRAIN_MS;
    const isBusy = () => working || previews.isBusy() || link.isAwaitingReply() || Date.now() - lastWorkAt < QUIET_MS;
    while (Date.now() < deadline && isBusy()) await wait(25);
    link.close();
  };
}
