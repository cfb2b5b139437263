/**
 * Dashboard: shows state.db in a browser. Opens it read-only, and never opens the vault.
 * Trusts only a browser that came in by a fresh link, and no text in the database.
 * If it dies, nothing is lost: its links and cookies die with it, and `caraka dashboard` prints a new link.
 */
import { loadConfig } from '../../shared/config/load.ts';
import { DASHBOARD_PORT } from '../../shared/config/schema.ts';
import { DASHBOARD_HOST } from '../../shared/door.ts';
import { messageOf } from '../../shared/errors.ts';
import { findHome } from '../../shared/home.ts';
import { runService } from '../../shared/service.ts';
import { serve } from './serve.ts';

/** For `caraka dashboard`, which is no part of the bridge: it keeps no status file, and ends with its parent. */
async function serveForTerminal(host: string, port: number) {
  const home = findHome();
  const { door, close } = await serve({ home, config: loadConfig(home), onError: console.error }, { host, port });
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => process.exit());
  process.on('exit', close);
  if (!process.connected) process.exit();
  process.send?.({ door });
}

const [host, port] = process.argv.slice(2);
if (host) serveForTerminal(host, Number(port)).catch((error) => process.send?.({ problem: messageOf(error) }));
else
  void runService('dashboard', async ({ home, config, log, report }) => {
    const onError = (error: unknown) => log.error('page failed', { error });
    const address = { host: DASHBOARD_HOST, port: config.dashboard?.port ?? DASHBOARD_PORT };
    const { close } = await serve({ home, config, onError }, address);
    report({ state: 'ready', identity: `${address.host}:${address.port}` });
    return close;
  });
