/**
 * `caraka mcp`: an MCP server on stdio, for agents that Caraka cannot drive.
 * The gateway trusts nothing that it says, and lets it only notify, ask and read the inbox.
 * If it dies, its questions expire and the messages that it had not passed on return to the inbox.
 */
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { findHome } from '../../shared/base/home.ts';
import { findLanguage } from '../../shared/config/find-language.ts';
import { createServer } from './tools.ts';

const SHUTDOWN_TIMEOUT_MS = 1500;

function main() {
  const home = findHome();
  const pendingReports = new Set<Promise<unknown>>();
  const server = serveStdio(() => createServer({ home, language: findLanguage(home), pendingReports }));

  /** Closing the server cancels the running calls, and each then tells the gateway to withdraw its question. */
  async function stop() {
    await server.close();
    await nextTurn();
    await Promise.race([Promise.all(pendingReports), sleep(SHUTDOWN_TIMEOUT_MS)]);
    process.exit(0);
  }

  process.stdin.on('end', stop);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
}

main();
