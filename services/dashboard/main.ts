/**
 * Dashboard: shows state.db in a browser. Opens it read-only, and decrypts nothing.
 * Trusts only a browser that logged in with a fresh link, and treats all text in the database as untrusted.
 * If it dies, nothing is lost. Its links and cookies stop working, and `caraka dashboard` prints a new link.
 */

import { inspect } from 'node:util';
import { messageOf } from '../../shared/base/errors.ts';
import { findHome } from '../../shared/base/home.ts';
import { loadAppliedConfig } from '../../shared/config/applied.ts';
import { loadConfig } from '../../shared/config/load.ts';
import { DASHBOARD_PORT } from '../../shared/config/schema.ts';
import { DASHBOARD_HOST } from '../../shared/runtime/login-ticket.ts';
import { runService, type Service } from '../../shared/runtime/service.ts';
import { createStackMapper } from '../../shared/runtime/source-lines.ts';
import { CHANNELS } from '../channels.ts';
import { serve } from './serve.ts';
import { isGatewayUp } from './store/services.ts';

const LISTEN_RETRY_MS = 2000;

/**
 * Serves the dashboard as a child process of `caraka dashboard`, not under pm2. It writes no status file, and exits
 * with its parent.
 */
async function serveAsChildProcess(host: string, port: number) {
  const home = findHome();
  const toSourceLines = createStackMapper();
  const reloadConfig = () =>
    isGatewayUp(home) ? loadAppliedConfig(home, CHANNELS).config : loadConfig(home, CHANNELS);
  const { running: runningDashboard, close: closeServer } = await serve(
    { home, config: reloadConfig(), reloadConfig, onError: (error) => console.error(toSourceLines(inspect(error))) },
    { host, port },
  );
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => process.exit());
  process.on('exit', closeServer);
  if (!process.connected) process.exit();
  process.send?.({ running: runningDashboard });
}

/**
 * Serves the dashboard as a service under pm2. If the port is taken it keeps retrying, so that the other services can
 * still start.
 */
function serveUnderPm2({ home, config, log, report }: Service) {
  const onError = (error: unknown) => log.error('page failed', { error });
  const reloadConfig = () => loadAppliedConfig(home, CHANNELS).config;
  const address = { host: DASHBOARD_HOST, port: config.dashboard?.port ?? DASHBOARD_PORT };
  let stopServing = () => {};
  async function tryToListen() {
    try {
      stopServing = (await serve({ home, config, reloadConfig, onError }, address)).close;
      report({ state: 'ready', identity: `${address.host}:${address.port}` });
    } catch (error) {
      report({ state: 'degraded', problem: messageOf(error) });
      setTimeout(tryToListen, LISTEN_RETRY_MS);
    }
  }
  void tryToListen();
  return () => stopServing();
}

const [host, port] = process.argv.slice(2);
if (host) serveAsChildProcess(host, Number(port)).catch((error) => process.send?.({ problem: messageOf(error) }));
else void runService('dashboard', CHANNELS, serveUnderPm2);
