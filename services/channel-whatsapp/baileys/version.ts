// Looks up the current version of WhatsApp Web. WhatsApp refuses old ones, and the one built into Baileys soon ages.
import type * as Library from '@whiskeysockets/baileys';
import { createHttp } from '../../../shared/channel-kit/http.ts';

const FETCH_TIMEOUT_MS = 10_000;
/** WhatsApp Web's site answers only requests that look like a browser's. */
const BROWSER_HEADERS = {
  'user-agent': 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/131.0.0.0 Safari/537.36',
  'sec-fetch-site': 'none',
};

/** Fetches the version, or gives undefined on failure. Baileys' own look-up ignores the proxy and has no timeout. */
export async function fetchWebVersion(baileys: typeof Library, proxy?: string): Promise<Library.WAVersion | undefined> {
  const serviceWorkerResponse = await createHttp(proxy)
    .request(`${baileys.DEFAULT_ORIGIN}/sw.js`, {
      headers: BROWSER_HEADERS,
      signal: AbortSignal.timeout(FETCH_TIMEOUT_MS),
    })
    .catch(() => undefined);
  const revision = serviceWorkerResponse && /client_revision\\?":\s*(\d+)/.exec(`${serviceWorkerResponse.bytes}`)?.[1];
  if (!revision) return;
  const [major, minor, builtInRevision] = baileys.DEFAULT_CONNECTION_CONFIG.version;
  return [major, minor, Math.max(builtInRevision, Number(revision))];
}
