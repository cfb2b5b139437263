// Each MCP tool call opens its own connection to the gateway and closes it when the call ends. That way a request is
// never resent after its call has failed.

import { EventEmitter, once } from 'node:events';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { CHANNELS } from '../../services/channels.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { isUp } from '../../shared/runtime/bridge.ts';
import { openLog } from '../../shared/runtime/log.ts';
import { scrubberFor } from '../../shared/secrets/secrets.ts';
import { openLink } from '../../shared/wire/link.ts';
import type { Request } from '../../shared/wire/messages.ts';
import { mcpTexts } from './texts.ts';

/** How long to wait for the gateway's reply. It is long enough for the gateway to restart. */
const REPLY_TIMEOUT_MS = 10_000;
const DONE_REPORT_TIMEOUT_MS = 60_000;

/** Resolves to whether everything written so far has reached the client's pipe. */
const flushStdout = () => new Promise<boolean>((resolve) => process.stdout.write('', (error) => resolve(!error)));

export interface McpContext extends Context {
  /**
   * The `mcp.done` messages that the gateway has not acknowledged yet. The MCP server waits for them before it exits.
   */
  pendingReports: Set<Promise<unknown>>;
}

export function openCall({ home, language, pendingReports }: McpContext, origin: string, cancelSignal: AbortSignal) {
  const texts = mcpTexts[language];
  if (!isUp(home, 'gateway')) throw new Refusal(texts.notRunning);
  const events = new EventEmitter();
  const link = openLink<'mcp'>({
    home,
    log: openLog(home, 'cli', scrubberFor(home, CHANNELS)),
    peer: 'mcp',
    onSignal: () => events.emit('changed'),
    onWelcome: () => events.emit('changed'),
  });
  const callEnded = new AbortController();
  const signal = AbortSignal.any([cancelSignal, callEnded.signal]);

  /** Waits for `work`, but rejects at the deadline or when the client cancels. */
  function withDeadline<Value>(deadline: number, work: Promise<Value>) {
    const deadlineReached = sleep(deadline - Date.now(), undefined, { signal });
    return Promise.race([work, deadlineReached.then(() => Promise.reject(new Refusal(texts.silent)))]);
  }

  async function sendRequest<SentRequest extends Request<'mcp'>>(
    fact: SentRequest,
    deadline = Date.now() + REPLY_TIMEOUT_MS,
  ) {
    const reply = await withDeadline(deadline, link.say(fact));
    if (reply.refused) throw new Refusal(reply.text);
    return reply;
  }

  /** Tells the gateway that the MCP tool call has ended, and whether the MCP client received its result. */
  async function reportDone(succeeded: boolean) {
    // Wait one turn of the event loop, so that the MCP SDK has written the tool's result (unless the call was
    // cancelled).
    await nextTurn();
    const didClientGetResult = succeeded && !cancelSignal.aborted && (await flushStdout());
    await Promise.race([
      link.say({ type: 'mcp.done', origin, heard: didClientGetResult }),
      sleep(DONE_REPORT_TIMEOUT_MS),
    ]);
  }

  let mayHaveReachedGateway = false;
  return {
    origin,
    async say<SentRequest extends Request<'mcp'>>(fact: SentRequest) {
      // Set the flag before sending: even if the call is cancelled midway, the gateway may have received the request.
      mayHaveReachedGateway = true;
      return sendRequest(fact).catch((error) => {
        mayHaveReachedGateway = cancelSignal.aborted;
        throw error;
      });
    },
    /**
     * Waits until the question that was put to the user is answered or closed. Asks the gateway again after each of its
     * signals, and after each reconnect.
     */
    async outcome(expiresAt: number) {
      for (;;) {
        const nextChange = once(events, 'changed');
        const { outcome } = await sendRequest({ type: 'mcp.outcome' }, expiresAt + REPLY_TIMEOUT_MS);
        if (outcome) return outcome;
        await withDeadline(expiresAt + REPLY_TIMEOUT_MS, nextChange);
      }
    },
    end(succeeded: boolean) {
      callEnded.abort();
      if (!mayHaveReachedGateway) return link.close();
      const pendingReport = reportDone(succeeded).finally(() => {
        link.close();
        pendingReports.delete(pendingReport);
      });
      pendingReports.add(pendingReport);
    },
  };
}
export type Call = ReturnType<typeof openCall>;
