import { OWNER, STRANGER } from '../../support/fakes/signal/world.ts';
import { type SignalOptions, startSignal } from '../../support/fakes/signal.ts';
import type { Platform, Who } from '../driver.ts';
import { repliesIn } from './codes.ts';

const uuidOf = (who: Who = 'operator') =>
  typeof who === 'object' ? who.id : { operator: OWNER, stranger: STRANGER }[who];

export async function signalPlatform(options?: SignalOptions) {
  const fake = await startSignal(options);
  const lastShown = () =>
    fake.shown
      .slice(-15)
      .map(
        ({ to, text, file, deleted }) =>
          `${deleted ? 'deleted ' : ''}${to}: ${JSON.stringify(file?.name ?? text.slice(0, 300))}`,
      );
  const refused = () => fake.calls.flatMap(({ method, error }) => (error ? `${method}: ${error}` : [])).slice(-5);
  return {
    fake,
    services: ['channel-signal'],
    config: { signal: { allowFrom: [OWNER], program: fake.program } },
    prepare: fake.linkTo,
    transcript: () => ['--- shown in Signal', ...lastShown(), '--- refused by signal-cli', ...refused()].join('\n'),
    close: fake.close,
    say: (text, who) => fake.say(text, { from: uuidOf(who) }),
    attach: (name, content, caption) => fake.say(caption, { files: [{ name, mime: 'text/plain', content }] }),
    seen: (who) =>
      fake
        .view(uuidOf(who))
        .map(({ id, t, text }) => ({ id, t, text, options: repliesIn(text).map(([, label]) => label) })),
    glimpsed: () => fake.glimpsed,
    choose: ({ text }, label, who) =>
      fake.say(repliesIn(text).find((reply) => reply[1] === label)?.[0] ?? '', { from: uuidOf(who) }),
    redeliver: () => fake.redeliver(),
    rateLimit: (text) => fake.throttle(({ params }) => `${params.message}`.includes(text), 1),
  } satisfies Platform & { fake: unknown };
}
