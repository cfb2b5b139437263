import { messageOf } from '../../shared/base/errors.ts';
import { findHome } from '../../shared/base/home.ts';
/**
 * Dashboard: shows state.db in a browser. Opens it read-only, and never opens the vault.
 * Trusts only a browser that came in by a fresh link, and no text in the database.
 * If it dies, nothing is lost: its links and cookies die with it, and `caraka dashboard` prints a new link.
 */
import { loadConfig } from '../../shared/config/load.ts';
import { DASHBOARD_PORT } from '../../shared/config/schema.ts';
import { DASHBOARD_HOST } from '../../shared/runtime/login-ticket.ts';
import { runService, type Service } from '../../shared/runtime/service.ts';
import { CHANNELS } from '../channels.ts';
import { serve } from './serve.ts';

const RETRY_MS = 2000;

/** For `caraka dashboard`, which is no part of the bridge: it keeps no status file, and ends with its parent. */
async function serveForTerminal(host: string, port: number) {
  const home = findHome();
  const { running, close } = await serve(
    { home, config: loadConfig(home, CHANNELS), onError: console.error },
    { host, port },
  );
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => process.exit());
  process.on('exit', close);
  if (!process.connected) process.exit();
  process.send?.({ running });
}

/** A port that is taken must not keep the bridge from starting, so this waits for it. */
function serveForBridge({ home, config, log, report }: Service) {
  const onError = (error: unknown) => log.error('page failed', { error });
  const address = { host: DASHBOARD_HOST, port: config.dashboard?.port ?? DASHBOARD_PORT };
  let stop = () => {};
  async function attempt() {
    try {
      stop = (await serve({ home, config, onError }, address)).close;
      report({ state: 'ready', identity: `${address.host}:${address.port}` });
    } catch (error) {
      report({ state: 'degraded', problem: messageOf(error) });
      setTimeout(attempt, RETRY_MS);
    }
  }
  void attempt();
  return () => stop();
}

const [host, port] = process.argv.slice(2);
if (host) serveForTerminal(host, Number(port)).catch((error) => process.send?.({ problem: messageOf(error) }));
else void runService('dashboard', CHANNELS, serveForBridge);
