// Runs a Channel: connects it to the gateway, carries out the gateway's orders, and shuts it down.
import type { Config } from '../config/schema.ts';
import type { Service } from '../runtime/service.ts';
import { type Link, openLink } from '../wire/link.ts';
import type { Request } from '../wire/messages.ts';
import type { Channel, Say } from './channel.ts';
import { createCommandPrefixer } from './command-prefix.ts';
import type { Kit } from './kit.ts';
import { createOrderHandler } from './orders.ts';
import { createPreviews } from './previews.ts';
import { createRetrier } from './retrier.ts';
import { channelTexts } from './texts.ts';
import { wait } from './wait.ts';

/** A stopping channel exits once it has had no work for this long. */
const IDLE_BEFORE_EXIT_MS = 400;
/** How long a stopping channel may go on delivering orders. */
const MAX_DRAIN_MS = 2300;

/** What `runChannel` needs of a Service. `name` is the peer's name on the wire, such as `channel-terminal`. */
type ChannelHost = Pick<Service, 'name' | 'home' | 'log'> & {
  config: Pick<Config, 'language'>;
  fail(error: unknown): void;
};

/** Starts the channel, and returns the function that stops it, as `runService` expects. */
export function runChannel({ name, home, log, config, fail }: ChannelHost, channel: Channel) {
  const retrier = createRetrier(channel, log);
  const prefixer = createCommandPrefixer(channel.commandPrefix);
  /**
   * In a `bounced` (delivery failed) request, replaces the id of one part of a long message with the id of the whole
   * message. The gateway knows only the latter.
   */
  async function withWholeMessageId<AnyRequest extends Request<'channel'>>(request: AnyRequest) {
    if (request.type !== 'bounced') return request;
    const wholeMessageId = await kit.messageIdByPartId.get(request.message)?.catch(() => undefined);
    // Yield once, so that the `send` order's result goes out first. The gateway learns the message's id from it.
    await new Promise(setImmediate);
    return { ...request, message: wholeMessageId ?? request.message };
  }
  const say: Say = async (request, id) => {
    if (request.type === 'message' || request.type === 'tap') retrier.noteUserAction();
    const reply = await gatewayLink.say(request.type === 'bounced' ? await withWholeMessageId(request) : request, id);
    // The gateway now holds what it has for that person, but what it had handed over would go to their new key.
    if (request.type === 'identity.changed') {
      orders.giveBack(request.user);
      previews.endFor(request.user);
    }
    // A reply's text is a toast.
    return 'text' in reply && typeof reply.text === 'string'
      ? { ...reply, text: await prefixer.inText(reply.text) }
      : reply;
  };
  const stopController = new AbortController();
  let lastWorkAt = 0;
  let publishedMenuJson = '';

  async function publishCommandMenu() {
    const reply = await gatewayLink.say({ type: 'menu' });
    if (reply.refused) return;
    const { entries: menuEntries } = reply;
    prefixer.setNames(menuEntries.map((entry) => entry.name));
    const menuJson = JSON.stringify(menuEntries);
    if (menuJson === publishedMenuJson) return;
    publishedMenuJson = menuJson;
    retrier
      .retry(async () => channel.menu?.(menuEntries), stopController.signal)
      .catch((error) => {
        if (!stopController.signal.aborted) log.warn('menu refused', { error });
      });
  }

  const gatewayLink: Link<'channel'> = openLink<'channel'>({
    home,
    log,
    peer: name,
    capabilities: channel.capabilities,
    onOrder(order, id) {
      return prefixer
        .inOrder(order)
        .then((shownOrder) => orders.carryOut(shownOrder, id))
        .finally(() => {
          lastWorkAt = Date.now();
        });
    },
    onSignal(frame) {
      if (stopController.signal.aborted) return;
      if (frame.type === 'menu.changed') void publishCommandMenu();
      else previews.receive(frame);
    },
    onWelcome: publishCommandMenu,
    onDisconnect: () => previews.endAll(),
  });
  const kit: Kit = {
    channel,
    retrier,
    say,
    messageIdByPartId: new Map(),
    blobs: gatewayLink.blobs,
    log,
    texts: channelTexts[config.language],
  };
  const orders = createOrderHandler(kit);
  const previews = createPreviews(kit);

  async function listen() {
    try {
      await channel.listen(say, stopController.signal);
    } catch (error) {
      if (!stopController.signal.aborted) fail(error);
    }
  }
  void listen();

  /**
   * Stops the channel. First it keeps delivering orders for a moment, because a gateway that is shutting down sends
   * last notices to chats. It also waits for a gateway that is restarting, which would otherwise repeat a sent message.
   */
  return async function stop() {
    stopController.abort();
    previews.endAll();
    lastWorkAt = Date.now();
    const drainDeadline = lastWorkAt + MAX_DRAIN_MS;
    const isBusy = () =>
      gatewayLink.hasUnsettledOrders() ||
      previews.isBusy() ||
      gatewayLink.isAwaitingReply() ||
      Date.now() - lastWorkAt < IDLE_BEFORE_EXIT_MS;
    while (Date.now() < drainDeadline && isBusy()) await wait(25);
    gatewayLink.close();
  };
}
