import { repliesIn } from '../../conformance/drivers/codes.ts';
import { startSignal } from '../../support/fakes/signal.ts';
import { divert, type Platform, SEATS, type Show } from './platform.ts';

/** Signal has no buttons, so a tap is the reply that the card asks for. */
export async function signal(show: Show): Promise<Omit<Platform, 'name'>> {
  const fake = await startSignal();
  const people = SEATS.map((seat) => `5a5a5a5a-0000-4000-8000-00000000000${seat}`);
  divert(fake.calls);
  divert(fake.glimpsed);
  divert(fake.shown, (message) => {
    const buttons = Object.fromEntries(repliesIn(message.text).map(([reply, label]) => [label, reply]));
    show({
      place: message.to,
      text: message.text,
      isFile: Boolean(message.file),
      silent: false,
      buttons,
      isDeleted: () => Boolean(message.deleted),
      tap: (label) => fake.say(buttons[label], { from: message.to }),
    });
  });
  return {
    ...fake,
    config: { allowFrom: people, program: fake.program },
    prepare: fake.linkTo,
    desks: people.map((from) => ({
      write(text) {
        const message = fake.say(text, { from });
        return () => fake.redeliver(message);
      },
    })),
    throttle: () => void fake.throttle(({ method }) => method === 'send', 1),
  };
}
