import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf, SetupError } from '../../shared/base/errors.ts';
import { writeAtomically } from '../../shared/base/files.ts';
import { prepareHome } from '../../shared/base/home.ts';
import { currentProcessStamp } from '../../shared/base/process.ts';
import { restoreIfDeleted } from '../../shared/base/run-folder.ts';
import { dashboardCommandTexts } from '../../shared/runtime/dashboard-texts.ts';
import {
  type Address,
  dashboardFile,
  findDashboard,
  type RunningDashboard,
} from '../../shared/runtime/login-ticket.ts';
import { type AppOptions, createApp } from './app.ts';
import { generateDashboardSecrets } from './guard.ts';

export async function serve(options: AppOptions, { host, port }: Address) {
  const { home, config } = options;
  const texts = dashboardCommandTexts[config.language];
  const secrets = generateDashboardSecrets();
  const server = createServer(getRequestListener(createApp(options, secrets).fetch));
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EADDRINUSE')
      throw new SetupError(findDashboard(home, port) ? texts.heldByCommand(port) : texts.portTaken(port));
    throw new SetupError(error.code === 'EADDRNOTAVAIL' ? texts.notMine(host) : texts.cannotListen(messageOf(error)));
  });

  const runningDashboard: RunningDashboard = {
    ...currentProcessStamp(),
    host,
    port: (server.address() as AddressInfo).port,
    key: secrets.ticketKey,
    isOnAnyPort: port === 0,
  };
  const file = dashboardFile(home, runningDashboard.port);
  prepareHome(home);
  const writeDashboardFile = () => writeAtomically(file, JSON.stringify(runningDashboard), { flush: false });
  writeDashboardFile();
  const stopRestoring = restoreIfDeleted(home, { path: file, restore: writeDashboardFile });
  return {
    running: runningDashboard,
    close() {
      stopRestoring();
      rmSync(file, { force: true });
      server.close().closeAllConnections();
    },
  };
}
