import { type BaileysOptions, startBaileys } from '../../support/fakes/whatsapp/baileys.ts';
import { type Call, type CloudOptions, Refusal, startCloud } from '../../support/fakes/whatsapp/cloud.ts';
import { OWNER, STRANGER, transcriptOf } from '../../support/fakes/whatsapp/phone.ts';
import type { Platform, Who } from '../driver.ts';
import { repliesIn } from './codes.ts';

const phoneOf = (who: Who = 'operator') => (who === 'operator' ? OWNER : STRANGER);
const services = ['channel-whatsapp'];

export async function cloudPlatform(options: CloudOptions = {}) {
  // These runs send more in a minute than a person would get in ten.
  const fake = await startCloud({ pairRate: false, ...options });
  const { phoneNumberId, apiRoot, port } = fake;
  const labelOf = ({ title, description }: { title: string; description?: string }) => description ?? title;
  const refused = () => fake.calls.flatMap(({ error }) => error ?? []).slice(-5);
  return {
    fake,
    services,
    config: { whatsapp: { provider: 'cloud-api', allowFrom: [OWNER], phoneNumberId, apiRoot, webhook: { port } } },
    env: {
      CARAKA_WHATSAPP_TOKEN: fake.token,
      CARAKA_WHATSAPP_APP_SECRET: fake.appSecret,
      CARAKA_WHATSAPP_VERIFY_TOKEN: fake.verifyToken,
    },
    transcript: () =>
      ['--- shown in WhatsApp', transcriptOf(fake.shown), '--- refused by Meta', ...refused()].join('\n'),
    close: fake.close,
    say: (text, who) => fake.say(text, phoneOf(who)),
    attach: (filename, content, caption) =>
      fake.attach('document', Buffer.from(content), 'text/plain', { filename, caption }),
    seen: (who) =>
      fake.view(phoneOf(who)).map(({ id, t, text, options }) => ({ id, t, text, options: options.map(labelOf) })),
    choose({ id }, label, who) {
      const card = fake.shown.find((message) => message.id === id);
      const option = card?.options.find((each) => labelOf(each) === label);
      return card && option && fake.tap(card, option, phoneOf(who));
    },
    redeliver: fake.redeliver,
    rateLimit(text) {
      const refusals: Call[] = [];
      fake.intercept((call) => {
        if (!JSON.stringify(call.body ?? '').includes(text) || call.t > (refusals[0] ?? call).t + 900) return;
        refusals.push(call);
        throw new Refusal(131056, 'Pair rate limit hit');
      });
      return () => refusals.length;
    },
  } satisfies Platform & { fake: unknown };
}

export async function baileysPlatform(options?: BaileysOptions) {
  const fake = await startBaileys(options);
  return {
    fake,
    services,
    config: { whatsapp: { provider: 'baileys', acknowledgeRisk: true, allowFrom: [OWNER] } },
    prepare: fake.linkTo,
    transcript: () => `--- shown in WhatsApp\n${transcriptOf(fake.shown)}`,
    close: fake.close,
    say: (text, who) => fake.say(text, phoneOf(who)),
    attach: (fileName, content, caption) =>
      fake.attach('document', Buffer.from(content), { fileName, caption, mimetype: 'text/plain' }),
    seen: (who) =>
      fake
        .view(phoneOf(who))
        .map(({ id, t, text }) => ({ id, t, text, options: repliesIn(text).map(([, label]) => label) })),
    glimpsed: () => fake.glimpsed,
    choose: ({ text }, label, who) =>
      fake.say(repliesIn(text).find((reply) => reply[1] === label)?.[0] ?? '', phoneOf(who)),
    redeliver: fake.redeliver,
    // WhatsApp names no time to wait here, so it is one refusal.
    rateLimit(text) {
      let refusals = 0;
      fake.intercept(({ message }) => {
        if (refusals || !JSON.stringify(message ?? '').includes(text)) return;
        refusals++;
        throw new Error('rate-overlimit');
      });
      return () => refusals;
    },
  } satisfies Platform & { fake: unknown };
}
