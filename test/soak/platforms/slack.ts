import { ACK_DEADLINE_MS } from '../../support/fakes/slack/socket.ts';
import type { Message } from '../../support/fakes/slack/world.ts';
import { startSlack } from '../../support/fakes/slack.ts';
import { divert, type Platform, SEATS, type Show } from './platform.ts';

/** Two people write in direct chats, and two in rooms. Each session is a thread. */
export async function slack(show: Show): Promise<Omit<Platform, 'name'>> {
  const sl = await startSlack();
  const people = SEATS.map((seat) => ({
    from: `U0SOAK0000${seat}`,
    room: seat > 2 ? sl.createChannel().id : undefined,
  }));

  /** Slack drops a tap that the bot does not take within 3 s, and shows a warning. The person then taps again. */
  function tapUntilTaken(card: Message, value: string, from?: string) {
    sl.tap(card, value, from);
    setTimeout(() => {
      if (card.buttons.some((button) => button.value === value)) tapUntilTaken(card, value, from);
    }, ACK_DEADLINE_MS).unref();
  }

  divert(sl.calls);
  divert(sl.shown, ({ kind, message, channel, thread, text }) => {
    if (kind !== 'send' || !message) return;
    const from = people.find(({ from, room }) => (room ?? sl.world.directChat(from).id) === channel)?.from;
    const buttons = Object.fromEntries(message.buttons.map(({ label, value }) => [label, value]));
    show({
      place: `${channel}/${thread}`,
      text: text + message.files.map(({ bytes }) => bytes).join(''),
      isFile: message.files.length > 0,
      silent: false,
      buttons,
      isDeleted: () => Boolean(message.deleted),
      tap: (label) => tapUntilTaken(message, buttons[label], from),
    });
  });
  const allowChats = people.flatMap(({ room }) => room ?? []);
  return {
    ...sl,
    config: { allowFrom: people.map(({ from }) => from), allowChats, apiRoot: sl.apiRoot },
    env: { CARAKA_SLACK_TOKEN: sl.token, CARAKA_SLACK_APP_TOKEN: sl.appToken },
    desks: people.map(({ from, room }) => {
      let thread: string | undefined;
      return {
        write(text, anew) {
          const typed = text.replace(/^\//, '!');
          const message = sl.say(room ? `@Caraka ${typed}` : typed, {
            from,
            channel: room,
            thread: anew ? undefined : thread,
          });
          if (anew) thread = message.ts;
          return () => sl.redeliver(message);
        },
      };
    }),
    throttle: () =>
      void setTimeout(
        sl.throttle(({ method }) => method === 'chat.postMessage', 1),
        1000,
      ),
  };
}
