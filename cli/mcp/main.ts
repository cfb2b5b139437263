/**
 * `caraka mcp`: an MCP server on stdio, for agents that Caraka cannot drive.
 * The gateway trusts nothing that it says, and lets it only notify, ask and read the inbox.
 * If it dies, its questions expire and the messages that it had not passed on return to the inbox.
 */
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { findHome } from '../../shared/base/home.ts';
import { findLanguage } from '../../shared/config/find-language.ts';
import { unsettled } from './call.ts';
import { createServer } from './tools.ts';

const GOODBYE_MS = 1500;

const home = findHome();
const server = serveStdio(() => createServer({ home, language: findLanguage(home) }));

/** Closing cancels the calls under way, which then take their questions back. */
async function stop() {
  await server.close();
  await breathe();
  await Promise.race([Promise.all(unsettled), sleep(GOODBYE_MS)]);
  process.exit(0);
}

process.stdin.on('end', stop);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
