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
import { readBridge, serviceViewOf } from '../shared/runtime/bridge.ts';
import { dashboardCommandTexts } from '../shared/runtime/dashboard-texts.ts';
import { ownEnvironment } from '../shared/runtime/environment.ts';
import {
  type Address,
  DASHBOARD_HOST,
  findDashboard,
  findDashboardOnAnyPort,
  LOGIN_LINK_LIFETIME_MINUTES,
  loginLink,
  type RunningDashboard,
} from '../shared/runtime/login-ticket.ts';
import { tellGateway } from './bridge/control.ts';

/** Warns that the dashboard will be reachable from the network, and records that in the audit log before it starts. */
async function recordExposure(context: Context, address: Address) {
  const texts = dashboardCommandTexts[context.language];
  if (!serviceViewOf(readBridge(context.home), 'gateway').pid) throw new Refusal(texts.needsGateway(address.host));
  printError(texts.exposed(address.host));
  await tellGateway(context, { type: 'dashboard.exposed', ...address });
}

/** Starts the dashboard's server as a child process, which ends when this command does. */
async function startServer({ home, language }: Context, { host, port }: Address) {
  const child = fork(join(packageRoot(), 'dist', 'dashboard.cjs'), [host, `${port}`], {
    env: ownEnvironment(home, 'dashboard', [], process.env),
  });
  const serverExited = once(child, 'exit');
  const [message] = await Promise.race([once(child, 'message'), serverExited]);
  const { running: dashboardServer, problem }: { running?: RunningDashboard; problem?: string } = message ?? {};
  if (!dashboardServer) throw new Refusal(problem ?? dashboardCommandTexts[language].ended);
  return { server: dashboardServer, ended: serverExited };
}

/** The host for the login link. A browser cannot open a wildcard like 0.0.0.0, so a network address replaces it. */
function reachableHost(host: string) {
  if (host !== '0.0.0.0' && host !== '::') return host;
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.find((candidate) => candidate?.family === 'IPv4' && !candidate.internal)?.address ?? DASHBOARD_HOST;
}

async function openDashboard(context: Context, options: Partial<Address> & { json?: boolean }) {
  const { home, language } = context;
  const texts = dashboardCommandTexts[language];
  const { dashboard } = loadConfig(home, CHANNELS);
  const { host, port = dashboard?.port ?? DASHBOARD_PORT, json } = options;
  function printLoginLink(server: RunningDashboard, footer: string) {
    const url = loginLink({ ...server, host: reachableHost(server.host) });
    if (json) print(JSON.stringify({ url, host: server.host, port: server.port, pid: server.pid }));
    else print(`${texts.open(LOGIN_LINK_LIFETIME_MINUTES)}\n\n  ${paint('cyan', url)}\n\n${expandCommands(footer)}`);
  }

  const address = { host: host ?? DASHBOARD_HOST, port };
  const runningServer = port ? findDashboard(home, port) : findDashboardOnAnyPort(home, address.host);
  if (runningServer) {
    if (host && host !== runningServer.host) throw new Refusal(texts.elsewhere(runningServer.host, port));
    return printLoginLink(runningServer, texts.alreadyRunning);
  }
  if (address.host !== DASHBOARD_HOST) await recordExposure(context, address);
  const { server, ended: serverExited } = await startServer(context, address);
  printLoginLink(server, texts.inForeground);
  if ((await serverExited)[0] !== 0) throw new Refusal(texts.ended);
}

export const defineVerb: Verb = (command, context) => {
  const texts = dashboardCommandTexts[context.language];
  function parsePort(input: string) {
    if (!/^\d+$/.test(input) || Number(input) > 65_535) throw new InvalidArgumentError(texts.portExample);
    return Number(input);
  }
  function parseHost(input: string) {
    if (input === 'localhost') return DASHBOARD_HOST;
    if (!isIP(input)) throw new InvalidArgumentError(texts.hostExample);
    return input;
  }
  command
    .option('--port <n>', texts.help.port(DASHBOARD_PORT), parsePort)
    .option('--host <address>', texts.help.host, parseHost)
    .option('--json', texts.help.json)
    .examples('caraka dashboard', 'caraka dashboard --port 8080')
    .action((options) => openDashboard(context, options));
};
