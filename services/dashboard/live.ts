// Tells an open page when to draw itself again. With no page in view, nothing here runs.
import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { Home } from '../../shared/base/home.ts';
import type { Store } from './store/open.ts';
import { servicesOf } from './store/services.ts';

const LOOK_EVERY_MS = 1000;
/** How often "3 min ago" goes stale. */
const TICK_MS = 30_000;

/** Changes whenever a page would. The gateway audits all that the panels show. */
export const markOf =
  (home: Home) =>
  ({ db }: Store) =>
    [
      db.count`SELECT max(id) FROM audit`,
      ...servicesOf(home).map(({ state }) => state),
      Math.floor(Date.now() / TICK_MS),
    ].join('-');

export const streamChanges = (context: Context, proof: string, mark: () => string) =>
  streamSSE(
    context,
    async (stream) => {
      // Said again even when nothing changed, so a page that had to put off an update makes it next time.
      while (!stream.aborted) {
        await stream.writeSSE({ data: `${proof} ${mark()}` });
        await stream.sleep(LOOK_EVERY_MS);
      }
    },
    // The page comes back by itself, and says meanwhile that it is cut off.
    async () => {},
  );
