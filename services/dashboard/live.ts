// Tells an open page when to reload its content, over server-sent events. Nothing is polled unless a page is visible.
import { statSync } from 'node:fs';
import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { Home } from '../../shared/base/home.ts';
import type { Store } from './store/open.ts';
import { readServiceStatuses } from './store/services.ts';

const POLL_INTERVAL_MS = 1000;
/** Pages reload this often even if nothing changed, to update relative times such as "expires in 3 min". */
const FORCED_REFRESH_MS = 30_000;

/**
 * A version string that changes whenever the pages need reloading. It detects database changes by the newest audit id,
 * since the gateway writes an audit row for every change that the dashboard shows.
 */
export const contentRevisionOf = (home: Home, { db }: Store) =>
  [
    db.count`SELECT max(id) FROM audit`,
    statSync(home.config, { throwIfNoEntry: false })?.mtimeMs,
    ...readServiceStatuses(home).map(({ state }) => state),
    Math.floor(Date.now() / FORCED_REFRESH_MS),
  ].join('-');

export const streamChanges = (context: Context, instanceId: string, readRevision: () => string) =>
  streamSSE(
    context,
    async (stream) => {
      // Send the content's revision on every poll, even if it is unchanged. A page skips an update while a link is
      // pressed, and the next message lets it catch up.
      while (!stream.aborted) {
        await stream.writeSSE({ data: `${instanceId} ${readRevision()}` });
        await stream.sleep(POLL_INTERVAL_MS);
      }
    },
    // Ignore stream errors. The browser reconnects by itself, and the page shows an offline banner meanwhile.
    async () => {},
  );
