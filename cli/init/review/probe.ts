// Finds out whether an address leads to the review page's port, by comparing what the two answer at `health`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { CHANNELS } from '../../../services/channels.ts';
import { messageOf, SetupError } from '../../../shared/base/errors.ts';
import { expandCommands } from '../../../shared/cli-kit/hint.ts';
import type { Context } from '../../../shared/cli-kit/verb.ts';
import { loadAppliedConfig } from '../../../shared/config/applied.ts';
import { isUp } from '../../../shared/runtime/bridge.ts';
import { HEALTH_ANSWER } from '../../../shared/runtime/review.ts';
import { reviewTexts } from './texts.ts';

const LOCAL_TIMEOUT_MS = 10_000;

export const localUrlOf = (port: number) => `http://127.0.0.1:${port}`;

/** Reads only the start of the answer, since the address may lead to anything. */
async function fetchHealth(url: string, signal: AbortSignal) {
  const response = await fetch(new URL('health', url), { redirect: 'manual', signal });
  let text = '';
  for await (const chunk of response.body ?? []) {
    text += Buffer.from(chunk);
    if (text.length > HEALTH_ANSWER.length) break;
  }
  return { status: response.status, text };
}

/** Returns the answer that the port gives. Unless the review service has the port, this process answers until `close`. */
async function answerOnPort({ home, language }: Context, port: number) {
  const texts = reviewTexts[language];
  if (isUp(home, 'review') && loadAppliedConfig(home, CHANNELS).config.review?.port === port) {
    const health = await fetchHealth(localUrlOf(port), AbortSignal.timeout(LOCAL_TIMEOUT_MS)).catch(() => undefined);
    if (health?.status !== 200) throw new SetupError(expandCommands(texts.serviceSilent(port)));
    return { answer: health.text, close() {} };
  }
  const server = createServer((request, response) =>
    request.url === '/health' ? response.end(HEALTH_ANSWER) : response.writeHead(404).end(),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new SetupError(expandCommands(texts.portTaken(port, error.code)));
  });
  return { answer: HEALTH_ANSWER, close: () => server.close().closeAllConnections() };
}

/** Throws a SetupError if the review page could not have this port. Call `close` when done. */
export async function openProbe(context: Context, port: number) {
  const { faults } = reviewTexts[context.language];
  const { answer, close } = await answerOnPort(context, port);

  /** Says what is wrong with the address and what to do, or returns undefined if it leads to the port. */
  async function findFault(url: string, signal: AbortSignal) {
    try {
      const { status, text } = await fetchHealth(url, signal);
      return text === answer ? undefined : faults.elsewhere(url, status, localUrlOf(port));
    } catch (error) {
      // `fetch` throws only "fetch failed", and has the reason as its cause.
      const { cause } = error as { cause?: { code?: string } };
      const why = cause?.code ?? messageOf(cause ?? error);
      if (/^(ENOTFOUND|EAI_)/.test(why)) return faults.unknownHost(url);
      return (/CERT|SSL|TLS|SIGNATURE/.test(why) ? faults.certificate : faults.unreachable)(url, why);
    }
  }
  return { findFault, close };
}
export type Probe = Awaited<ReturnType<typeof openProbe>>;
