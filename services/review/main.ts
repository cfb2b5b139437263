/**
 * Review: serves the review page on loopback, for a proxy that gives it an HTTPS address. It runs only while the config
 * has `review`. It trusts no header and no address, and holds no rights: the gateway checks the sign-in behind every
 * request. It opens no database and reads no workspace. A crash loses nothing, since drafts stay in the browser.
 */

import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { SetupError } from '../../shared/base/errors.ts';
import { runService } from '../../shared/runtime/service.ts';
import { REVIEW } from '../../shared/wire/frames.ts';
import { CHANNELS } from '../channels.ts';
import { createApp } from './app.ts';
import { reviewTexts } from './common/texts.ts';
import { connectGateway } from './source/gateway.ts';
import { warmUp } from './view/files.ts';

const REQUEST_TIMEOUT_MS = 30_000;
/** Longer than a proxy keeps an idle connection, so that it never sends a request on one that is being closed. */
const KEEP_ALIVE_MS = 125_000;
const MAX_CONNECTIONS = 1000;

void runService(REVIEW, CHANNELS, async (service) => {
  const { review, language } = service.config;
  const texts = reviewTexts[language];
  if (!review) throw new SetupError(texts.notSetUp);

  const server = createServer({ requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(review.port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new SetupError(texts.cannotListen(review.port, error.code ?? error.message));
  });
  const gateway = connectGateway(service, () => service.report({ state: 'ready', identity: review.url }));
  server.on('request', getRequestListener(createApp(service, gateway, review.url).fetch));
  // The service is idle for a round trip between sending the document and getting its sign-in.
  server.once('request', (_, response) => response.once('finish', () => warmUp(language)));
  return () => {
    server.close().closeAllConnections();
    gateway.close();
  };
});
