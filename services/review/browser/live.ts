// Keeps a screen's live regions up to date. It long-polls, since some tunnels hold back an event stream.
import { patchChildren } from '../../../shared/web/browser/patch.ts';
import type { Live } from '../common/api.ts';
import { CallFailed, call, pause } from './api.ts';
import { find, texts, toNodes } from './dom.ts';

const RETRY_DELAYS_MS = [200, 1000, 2000, 5000];

export interface LiveHandlers {
  /** Called after the regions are drawn. */
  onLive(live: Live): void;
  /** Called if the rest of the screen no longer fits the live part, or may no longer be seen. */
  onOutdated(): void;
}

function showConnection(isLost: boolean) {
  const banner = find('#connection');
  const text = isLost ? texts.reconnecting : '';
  if (banner && banner.textContent !== text) banner.textContent = text;
}

export function followLive(change: string | undefined, first: Live, handlers: LiveHandlers, signal: AbortSignal) {
  let shown: Live | undefined;
  let polling = new AbortController();

  function show(live: Live) {
    showConnection(false);
    if (live.version !== first.version) return handlers.onOutdated();
    if (live.revision === shown?.revision) return;
    for (const [id, html] of Object.entries(live.regions)) {
      const region = find(`#${id}`);
      if (region) patchChildren(region, toNodes(html));
    }
    shown = live;
    handlers.onLive(live);
  }

  async function poll() {
    polling.abort();
    polling = new AbortController();
    const stop = AbortSignal.any([signal, polling.signal]);
    for (let failures = 0; !stop.aborted; ) {
      try {
        // After a failure, an answer at once tells that the connection is back.
        show(await call('live', { change, seen: failures ? undefined : shown?.revision }, stop));
        failures = 0;
      } catch (error) {
        if (stop.aborted) return;
        if (!(error instanceof CallFailed)) throw error;
        if (error.failure === 'refused') return handlers.onOutdated();
        showConnection(failures > 0);
        await pause(RETRY_DELAYS_MS[failures++] ?? 10_000);
      }
    }
  }

  show(first);
  void poll();
  // A phone that slept or changed networks may have lost the connection without being told.
  for (const event of ['online', 'offline', 'visibilitychange'])
    addEventListener(event, () => document.hidden || poll(), { signal });
  signal.addEventListener('abort', () => showConnection(false));

  /** Resolves once the regions show the outcome of whatever was done before this call. */
  return async function refresh() {
    polling.abort();
    try {
      show(await call('live', { change }, signal));
    } catch (error) {
      // The poll reports a failure, if it lasts.
      if (!(error instanceof CallFailed)) throw error;
    } finally {
      void poll();
    }
  };
}
