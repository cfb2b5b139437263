// Joins a Channel to the gateway.
import type { Config } from '../config/schema.ts';
import type { Service } from '../runtime/service.ts';
import { openLink } from '../wire/link.ts';
import type { Request } from '../wire/messages.ts';
import type { Channel, Say } from './channel.ts';
import type { Kit } from './kit.ts';
import { createOrders } from './orders.ts';
import { createPreviews } from './previews.ts';
import { createRetrier } from './retrier.ts';
import { channelTexts } from './texts.ts';
import { wait } from './wait.ts';

/** A stopping channel exits once it has had no work for this long. */
const QUIET_MS = 400;
/** The longest that a stopping channel goes on delivering. */
const DRAIN_MS = 2300;

/** What `runChannel` needs of a Service. `name` is the peer's name on the wire, such as `channel-terminal`. */
type Host = Pick<Service, 'name' | 'home' | 'log'> & { config: Pick<Config, 'language'>; fail(error: unknown): void };

/** Starts the channel, and returns the function that stops it, as `runService` expects. */
export function runChannel({ name, home, log, config, fail }: Host, channel: Channel) {
  const retrier = createRetrier(channel, log);
  /** A platform reports a failed delivery by a part's id, but the gateway knows only the whole message's id. */
  async function withWholeMessage<Sent extends Request<'channel'>>(request: Sent) {
    if (request.type !== 'bounced') return request;
    const whole = await kit.messageOfPart.get(request.message)?.catch(() => undefined);
    // Let the order's result, which tells the gateway that id, be sent first.
    await new Promise(setImmediate);
    return { ...request, message: whole ?? request.message };
  }
  const say: Say = async (request, id) => {
    if (request.type === 'message' || request.type === 'tap') retrier.noteUserAction();
    return link.say(request.type === 'bounced' ? await withWholeMessage(request) : request, id);
  };
  const kit: Kit = { channel, retrier, say, messageOfPart: new Map(), home, log, texts: channelTexts[config.language] };
  const carryOut = createOrders(kit);
  const previews = createPreviews(kit);
  const stopping = new AbortController();
  let ordersInFlight = 0;
  let lastWorkAt = 0;
  let menuShown = '';

  async function showMenu() {
    const reply = await link.say({ type: 'menu' });
    if (reply.refused) return;
    const { entries } = reply;
    const menu = JSON.stringify(entries);
    if (menu === menuShown) return;
    menuShown = menu;
    retrier
      .retry(async () => channel.menu?.(entries), stopping.signal)
      .catch((error) => {
        if (!stopping.signal.aborted) log.warn('menu refused', { error });
      });
  }

  const link = openLink<'channel'>({
    home,
    log,
    peer: name,
    capabilities: channel.capabilities,
    onOrder(order, id) {
      ordersInFlight++;
      return carryOut(order, id).finally(() => {
        ordersInFlight--;
        lastWorkAt = Date.now();
      });
    },
    onSignal(frame) {
      if (!stopping.signal.aborted) previews.receive(frame);
    },
    onWelcome: showMenu,
    onDisconnect: previews.endAll,
  });

  async function listen() {
    try {
      await channel.listen(say, stopping.signal);
    } catch (error) {
      if (!stopping.signal.aborted) fail(error);
    }
  }
  void listen();

  /** Goes on delivering for a moment, because a gateway that is also stopping still sends notices to the chat. */
  return async function stop() {
    stopping.abort();
    previews.endAll();
    lastWorkAt = Date.now();
    const deadline = lastWorkAt + DRAIN_MS;
    const isBusy = () =>
      ordersInFlight || previews.isBusy() || link.isAwaitingReply() || Date.now() - lastWorkAt < QUIET_MS;
    while (Date.now() < deadline && isBusy()) await wait(25);
    link.close();
  };
}
