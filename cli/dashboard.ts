import { fork } from 'node:child_process';
import { once } from 'node:events';
import { isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { CHANNELS } from '../services/channels.ts';
import { packageRoot } from '../shared/base/home.ts';
import { expandCommands } from '../shared/cli-kit/hint.ts';
import { paint, print, printError } from '../shared/cli-kit/output.ts';
import { type Context, Refusal, type Verb } from '../shared/cli-kit/verb.ts';
import { loadConfig } from '../shared/config/load.ts';
import { DASHBOARD_PORT } from '../shared/config/schema.ts';
import { readBridge, viewOf } from '../shared/runtime/bridge.ts';
import { dashboardCommandTexts } from '../shared/runtime/dashboard-texts.ts';
import {
  type Address,
  DASHBOARD_HOST,
  findDashboard,
  LINK_MINUTES,
  loginLink,
  type RunningDashboard,
} from '../shared/runtime/login-ticket.ts';
import { tellGateway } from './bridge/control.ts';

/** Prints the warning and has the gateway commit an audit row. Both must happen before the dashboard listens. */
async function recordExposure(context: Context, address: Address) {
  const texts = dashboardCommandTexts[context.language];
  if (!viewOf(readBridge(context.home), 'gateway').pid) throw new Refusal(texts.needsGateway(address.host));
  printError(texts.exposed(address.host));
  await tellGateway(context, { type: 'dashboard.exposed', ...address });
}

/** The server is a child that ends when this command does. */
async function startServer({ home, language }: Context, { host, port }: Address) {
  const child = fork(join(packageRoot(), 'dist', 'dashboard.cjs'), [host, `${port}`], {
    env: { ...process.env, CARAKA_HOME: home.root },
  });
  const ended = once(child, 'exit');
  const [message] = await Promise.race([once(child, 'message'), ended]);
  const { running: server, problem }: { running?: RunningDashboard; problem?: string } = message ?? {};
  if (!server) throw new Refusal(problem ?? dashboardCommandTexts[language].ended);
  return { server, ended };
}

/** A link cannot name "every address", so this picks one that another device can reach. */
function reachableHost(host: string) {
  if (host !== '0.0.0.0' && host !== '::') return host;
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.find((found) => found?.family === 'IPv4' && !found.internal)?.address ?? DASHBOARD_HOST;
}

async function open(context: Context, options: Partial<Address> & { json?: boolean }) {
  const { home, language } = context;
  const texts = dashboardCommandTexts[language];
  const { dashboard } = loadConfig(home, CHANNELS);
  const { host, port = dashboard?.port ?? DASHBOARD_PORT, json } = options;
  function show(server: RunningDashboard, closing: string) {
    const url = loginLink({ ...server, host: reachableHost(server.host) });
    if (json) print(JSON.stringify({ url, host: server.host, port: server.port, pid: server.pid }));
    else print(`${texts.open(LINK_MINUTES)}\n\n  ${paint('cyan', url)}\n\n${expandCommands(closing)}`);
  }

  const running = findDashboard(home, port);
  if (running) {
    if (host && host !== running.host) throw new Refusal(texts.elsewhere(running.host, port));
    return show(running, texts.alreadyRunning);
  }
  const address = { host: host ?? DASHBOARD_HOST, port };
  if (address.host !== DASHBOARD_HOST) await recordExposure(context, address);
  const { server, ended } = await startServer(context, address);
  show(server, texts.inForeground);
  if ((await ended)[0] !== 0) throw new Refusal(texts.ended);
}

export const define: Verb = (command, context) => {
  const texts = dashboardCommandTexts[context.language];
  function parsePort(typed: string) {
    if (!/^\d+$/.test(typed) || Number(typed) > 65_535) throw new InvalidArgumentError(texts.portExample);
    return Number(typed);
  }
  function parseHost(typed: string) {
    if (typed === 'localhost') return DASHBOARD_HOST;
    if (!isIP(typed)) throw new InvalidArgumentError(texts.hostExample);
    return typed;
  }
  command
    .option('--port <n>', texts.help.port(DASHBOARD_PORT), parsePort)
    .option('--host <address>', texts.help.host, parseHost)
    .option('--json', texts.help.json)
    .examples('caraka dashboard', 'caraka dashboard --port 8080')
    .action((options) => open(context, options));
};
