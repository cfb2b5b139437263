// Keeps the socket open, saves the last event that the gateway confirmed, and reports the channel's health.

import { SetupError } from '../../shared/base/errors.ts';
import type { Say } from '../../shared/channel-kit/channel.ts';
import { createTryRead } from '../../shared/channel-kit/retrier.ts';
import type { Service } from '../../shared/runtime/service.ts';
import type { Bot } from './bot.ts';
import { type SocketState, stayConnected } from './client/socket.ts';
import { createEventHandler } from './events.ts';

const BAD_TOKEN_CLOSE_CODE = 4004;

export function listen(service: Service, bot: Bot, say: Say, signal: AbortSignal) {
  const { stateFile, texts, log } = bot;
  const tryRead = createTryRead(log);
  const handleEvent = createEventHandler(bot, say, tryRead);
  let allEventsConfirmed: Promise<unknown> = Promise.resolve();

  function reportHealth(socketState: SocketState) {
    const botHandle = stateFile.state.name;
    if (socketState.state === 'connected') return service.report({ state: 'ready', identity: botHandle });
    if (socketState.state === 'refused')
      service.fail(
        new SetupError(
          socketState.code === BAD_TOKEN_CLOSE_CODE
            ? texts.badToken
            : texts.closed(socketState.code, socketState.reason),
        ),
      );
    const problem =
      socketState.state === 'unreachable' ? texts.unreachable(socketState.reason) : texts.rationed(socketState.until);
    service.report({ state: 'degraded', problem, identity: botHandle });
  }

  function saveState() {
    try {
      stateFile.save();
    } catch (error) {
      log.error('position not saved', { error });
    }
  }

  signal.addEventListener('abort', saveState);
  return stayConnected(bot, {
    stateFile,
    signal,
    report: reportHealth,
    onEvent(event, session) {
      if (event.t === 'READY') stateFile.state.name = `@${event.d.user.username}`;
      // An event that throws is skipped. Otherwise Discord would replay it for ever, and block all later ones.
      const eventHandled = handleEvent(event).catch((error) => log.error('event skipped', { type: event.t, error }));
      allEventsConfirmed = Promise.all([eventHandled, allEventsConfirmed]).then(([needsSaving]) => {
        stateFile.state.session = session;
        if (needsSaving) saveState();
      });
    },
  });
}
