import { Refusal, startCloud } from '../../support/fakes/whatsapp/cloud.ts';
import { divert, type Platform, SEATS, type Show } from './platform.ts';

export async function whatsapp(show: Show): Promise<Omit<Platform, 'name'>> {
  const wa = await startCloud({ pairRate: false });
  const people = SEATS.map((seat) => `62811100010${seat}`);
  const { phoneNumberId, apiRoot, port } = wa;
  let downUntil = 0;
  let throttled = false;
  let written = 0;
  // An operator gets notices, such as that of a joined machine, before their first task.
  for (const person of people) wa.openWindow(person);
  divert(wa.calls);
  divert(wa.shown, (message) =>
    show({
      place: message.to,
      text: message.text,
      isFile: Boolean(message.file),
      silent: false,
      buttons: Object.fromEntries(message.options.map(({ title, id }) => [title, id])),
      isDeleted: () => false,
      tap: (label) => void wa.tap(message, message.options.filter(({ title }) => title === label)[0], message.to),
    }),
  );
  wa.intercept(({ body }) => {
    if (Date.now() < downUntil) throw new Refusal(2, 'Service temporarily unavailable', 503);
    if (!throttled || !body?.to) return;
    throttled = false;
    throw new Refusal(130429, 'Rate limit hit', 429);
  });
  return {
    ...wa,
    config: { provider: 'cloud-api', allowFrom: people, phoneNumberId, apiRoot, webhook: { port } },
    env: {
      CARAKA_WHATSAPP_TOKEN: wa.token,
      CARAKA_WHATSAPP_APP_SECRET: wa.appSecret,
      CARAKA_WHATSAPP_VERIFY_TOKEN: wa.verifyToken,
    },
    desks: people.map((from) => ({
      write(text) {
        const id = `wamid.${++written}`;
        const deliver = () => void wa.say(text, from, { id });
        deliver();
        return deliver;
      },
    })),
    outage(ms) {
      downUntil = Date.now() + ms;
    },
    throttle() {
      throttled = true;
    },
  };
}
