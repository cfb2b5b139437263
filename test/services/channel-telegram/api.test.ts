import { afterAll, expect, it, vi } from 'vitest';
import { openApi } from '../../../services/channel-telegram/api.ts';
import { poll } from '../../../services/channel-telegram/poll.ts';
import { startTelegram } from '../../support/fakes/telegram.ts';
import { until } from '../../support/until.ts';

const tg = await startTelegram();
const api = openApi(tg.token, tg.apiRoot);
afterAll(tg.close);

it('ends a poll that hangs, as after sleep, and then gets what waited', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const stop = new AbortController();
  const heard = [];
  tg.updates.stall();
  const polling = poll({ api, signal: stop.signal, handle: async (updates) => heard.push(...updates), report() {} });
  await until('a poll', tg.updates.polling);
  tg.say('sent during the sleep');
  await until('the update', () => vi.advanceTimersByTimeAsync(1000).then(() => heard.length));
  stop.abort();
  await polling;
  vi.useRealTimers();
  expect(heard.map(({ message }) => message.text)).toEqual(['sent during the sleep']);
});

it.each(['outage', 'badGateway'])('keeps the token out of the error from an %s', async (fault) => {
  const end = tg[fault]();
  const error = await api.call('getMe', {}).catch((thrown) => thrown);
  end();
  expect(error.failure).toEqual({ kind: 'unreachable' });
  expect(JSON.stringify([error, error.stack, error.cause])).not.toContain(tg.token.split(':')[1]);
});
