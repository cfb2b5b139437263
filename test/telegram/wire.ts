// The real channel process on the fake Telegram, with the test in the gateway's place on the real wire.
import { Router } from 'zeromq';
import { newId } from '../../shared/ids.ts';
import { masterKey } from '../../shared/secrets.ts';
import { createCodec } from '../../shared/wire/codec.ts';
import { type Down, FACTS, type FactOf, type Order, Up } from '../../shared/wire/frames.ts';
import { startTelegram, type TelegramOptions } from '../fakes/telegram.ts';
import { telegramChannel } from '../support/bridge.ts';
import { makeHome } from '../support/home.ts';
import { createServices } from '../support/services.ts';
import { until } from '../support/until.ts';

const PEER = 'channel-telegram';

export async function startOnWire(options: TelegramOptions = {}) {
  const tg = await startTelegram(options);
  const { config, env, transcript } = telegramChannel(tg, options);
  const home = makeHome();
  const services = createServices(home, { ...home.env, ...env });
  home.writeConfig({ workspaces: [{ slug: 'shop', path: home.makeWorkspace('shop') }], ...config });
  const [up, down] = [createCodec(masterKey(home), PEER, 'up'), createCodec(masterKey(home), PEER, 'down')];
  const socket = new Router({ handover: true, sendTimeout: 0, linger: 0 });
  const send = async (frame: Down) => socket.closed || socket.send([PEER, ...down.encode(frame)]);
  const facts = new Map<string, FactOf<string>>();

  async function acknowledge() {
    for await (const [, ...parts] of socket) {
      const frame = Up.parse(up.decode(parts));
      if (frame.type === 'hello') await send({ type: 'welcome', menu: [] });
      if (frame.type !== 'fact') continue;
      if (!facts.has(frame.id)) facts.set(frame.id, FACTS.channel.parse(frame.fact) as FactOf<string>);
      await send({ type: 'ack', id: frame.id, reply: {} });
    }
  }
  await socket.bind(home.socket);
  void acknowledge();
  await services.start(PEER);

  const wait: typeof until = (what, probe) =>
    until(what, probe, { explain: () => `${transcript()}\n${services.logs()}` });
  const all = <Type extends string>(type: Type) =>
    [...facts.values()].filter((fact: { type: string }) => fact.type === type) as FactOf<Type>[];

  return {
    tg,
    all,
    until: wait,
    /** The fact for a message that a person sent. */
    heard: ({ id }: { id: number }) =>
      wait(`message ${id}`, () => all('message').find(({ message }) => message === `${id}`)),
    /** Resolves with the result that settles it. */
    async order(order: Order) {
      const id = newId();
      await send({ type: 'order', id, order });
      return (await wait(`the end of ${order.type}`, () => all('settled').find((fact) => fact.order === id))).result;
    },
    confirmed: () => wait('every update to be confirmed', () => !tg.updates.pending()),
    crash: () => services.kill(PEER),
    async close() {
      await services.close();
      socket.close();
      await tg.close();
      home.remove();
    },
  };
}
export type OnWire = Awaited<ReturnType<typeof startOnWire>>;
