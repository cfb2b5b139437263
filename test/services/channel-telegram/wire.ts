// The real channel process on the fake Telegram, with the test in the gateway's place on the real wire.

import { telegramChannel } from '../../support/bridge.ts';
import { startTelegram, type TelegramOptions } from '../../support/fakes/telegram.ts';
import { playGateway } from '../../support/gateway-side.ts';
import { makeHome } from '../../support/home.ts';
import { createServices } from '../../support/services.ts';
import { until } from '../../support/until.ts';

const PEER = 'channel-telegram';

export async function startOnWire(options: TelegramOptions = {}) {
  const tg = await startTelegram(options);
  const { config, env, transcript } = telegramChannel(tg, options);
  const home = makeHome();
  const services = createServices(home, { ...home.env, ...env });
  home.writeConfig({ workspaces: [{ slug: 'shop', path: home.makeWorkspace('shop') }], ...config });
  const wait: typeof until = (what, probe) =>
    until(what, probe, { explain: () => `${transcript()}\n${services.logs()}` });
  const gateway = await playGateway(home, PEER, wait);
  await services.start(PEER);
  const all = (type) => gateway.facts.filter((fact) => fact.type === type);

  return {
    tg,
    all,
    until: wait,
    /** The fact for a message that a person sent. */
    heard: ({ id }: { id: number }) =>
      wait(`message ${id}`, () => all('message').find(({ message }) => message === `${id}`)),
    order: gateway.order,
    confirmed: () => wait('every update to be confirmed', () => !tg.updates.pending()),
    crash: () => services.kill(PEER),
    async close() {
      await services.close();
      gateway.close();
      await tg.close();
      home.remove();
    },
  };
}
export type OnWire = Awaited<ReturnType<typeof startOnWire>>;
