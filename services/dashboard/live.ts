// Tells an open page when to reload its content, over server-sent events. Nothing is polled unless a page is visible.
import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { Home } from '../../shared/base/home.ts';
import type { Store } from './store/open.ts';
import { servicesOf } from './store/services.ts';

const POLL_INTERVAL_MS = 1000;
/** Pages reload this often even if nothing changed, to update relative times such as "expires in 3 min". */
const FORCED_REFRESH_MS = 30_000;

/**
 * A version string that changes whenever the pages need reloading. The newest audit id stands in for the whole
 * database, since the gateway audits every change that a panel shows.
 */
export const revisionOf = (home: Home, { db }: Store) =>
  [
    db.count`SELECT max(id) FROM audit`,
    ...servicesOf(home).map(({ state }) => state),
    Math.floor(Date.now() / FORCED_REFRESH_MS),
  ].join('-');

export const streamChanges = (context: Context, instanceId: string, readRevision: () => string) =>
  streamSSE(
    context,
    async (stream) => {
      // The revision is sent even when it is unchanged, so that a page that postponed an update tries again.
      while (!stream.aborted) {
        await stream.writeSSE({ data: `${instanceId} ${readRevision()}` });
        await stream.sleep(POLL_INTERVAL_MS);
      }
    },
    // Errors are ignored: the page reconnects by itself, and shows a banner until it has.
    async () => {},
  );
