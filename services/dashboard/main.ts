/**
 * Dashboard: shows state.db in a browser. Opens it read-only, and decrypts nothing.
 * Trusts only a browser that logged in with a fresh link, and treats all text in the database as untrusted.
 * If it dies, nothing is lost. Its links and cookies stop working, and `caraka dashboard` prints a new link.
 */
import { messageOf } from '../../shared/base/errors.ts';
import { findHome } from '../../shared/base/home.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { DASHBOARD_PORT } from '../../shared/config/schema.ts';
import { DASHBOARD_HOST } from '../../shared/runtime/login-ticket.ts';
import { runService, type Service } from '../../shared/runtime/service.ts';
import { CHANNELS } from '../channels.ts';
import { serve } from './serve.ts';

const RETRY_MS = 2000;

/** Runs as a child of `caraka dashboard`, apart from the bridge: it writes no status file, and exits with its parent. */
async function serveForTerminal(host: string, port: number) {
  const home = findHome();
  const reloadConfig = () => loadConfig(home, CHANNELS);
  const { running, close } = await serve(
    { home, config: reloadConfig(), reloadConfig, onError: console.error },
    { host, port },
  );
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => process.exit());
  process.on('exit', close);
  if (!process.connected) process.exit();
  process.send?.({ running });
}

/** Runs as one of the bridge's services. A taken port must not stop the bridge from starting, so it retries until the port is free. */
function serveForBridge({ home, config, log, report }: Service) {
  const onError = (error: unknown) => log.error('page failed', { error });
  const reloadConfig = () => loadConfig(home, CHANNELS);
  const address = { host: DASHBOARD_HOST, port: config.dashboard?.port ?? DASHBOARD_PORT };
  let stop = () => {};
  async function attempt() {
    try {
      stop = (await serve({ home, config, reloadConfig, onError }, address)).close;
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
