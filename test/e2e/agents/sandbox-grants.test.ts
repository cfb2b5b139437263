// Real Claude Code remembers a host that it was allowed. These tests reach only a loopback server of their own.
import { expect, it } from 'vitest';
import { startSandboxed, startServer } from './sandboxed.ts';

it('an allowed host holds for its session alone, and is asked about again once its grant has ended', async () => {
  const server = await startServer();
  const { bridge, run } = await startSandboxed();
  const { owner } = bridge;
  async function countCardsToFetch(path, options) {
    const { cards } = await run([`curl -sm 60 --noproxy '' ${server.url}${path}`], options);
    return cards.length;
  }

  expect(await countCardsToFetch('/allowed', { allowedHost: '127.0.0.1' })).toBe(1);
  expect(await countCardsToFetch('/remembered')).toBe(0);

  const firstThread = owner.thread;
  owner.thread = undefined;
  expect(await countCardsToFetch('/other-session')).toBe(1);

  owner.thread = firstThread;
  owner.say('/grants');
  owner.tap(await owner.card(/1\. shop: connections to 127\.0\.0\.1/), 'End 1');
  await owner.sees('Ended in shop');
  expect(await countCardsToFetch('/ended')).toBe(1);
  expect(server.requests).toEqual(['/allowed', '/remembered']);
});
