// Keeps the socket open, records how far the gateway has confirmed, and says how it goes.

import { SetupError } from '../../shared/base/errors.ts';
import type { Say } from '../../shared/channel-kit/channel.ts';
import { createCourier } from '../../shared/channel-kit/courier.ts';
import { failureOf } from '../../shared/channel-kit/failure.ts';
import type { Service } from '../../shared/runtime/service.ts';
import type { Bot } from './bot.ts';
import type { Attempt } from './catch-up.ts';
import { type SocketState, stayConnected } from './client/socket.ts';
import { createEvents } from './events.ts';

const BAD_TOKEN = 4004;

export function listen(service: Service, bot: Bot, say: Say, signal: AbortSignal) {
  const { memory, texts, log } = bot;
  const { persist } = createCourier({}, log);
  const attempt: Attempt = (call) =>
    persist(call).catch((error) => {
      if (!failureOf(error)) throw error;
      return void log.warn('not readable', { error: error.message });
    });
  const handle = createEvents(bot, say, attempt);
  let confirmed: Promise<unknown> = Promise.resolve();

  function report(next: SocketState) {
    const identity = memory.kept.name;
    if (next.state === 'connected') return service.report({ state: 'ready', identity });
    if (next.state === 'refused')
      service.fail(new SetupError(next.code === BAD_TOKEN ? texts.badToken : texts.closed(next.code, next.reason)));
    const problem = next.state === 'unreachable' ? texts.unreachable(next.reason) : texts.rationed(next.until);
    service.report({ state: 'degraded', problem, identity });
  }

  function save() {
    try {
      memory.save();
    } catch (error) {
      log.error('position not saved', { error });
    }
  }

  signal.addEventListener('abort', save);
  return stayConnected(bot, {
    memory,
    signal,
    report,
    onEvent(event, session) {
      if (event.t === 'READY') memory.kept.name = `@${event.d.user.username}`;
      // An event that cannot be read would otherwise come back for ever, ahead of all the others.
      const handled = handle(event).catch((error) => log.error('event skipped', { type: event.t, error }));
      confirmed = Promise.all([handled, confirmed]).then(([worthSaving]) => {
        memory.kept.session = session;
        if (worthSaving) save();
      });
    },
  });
}
