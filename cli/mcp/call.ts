// Each MCP tool call opens its own connection to the gateway and closes it when the call ends. That way a request is
// never resent after its call has failed.

import { EventEmitter, once } from 'node:events';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { CHANNELS } from '../../services/channels.ts';
import { newId } from '../../shared/base/ids.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { isUp } from '../../shared/runtime/bridge.ts';
import { openLog } from '../../shared/runtime/log.ts';
import { scrubberFor } from '../../shared/secrets/secrets.ts';
import { openLink } from '../../shared/wire/link.ts';
import type { Request } from '../../shared/wire/messages.ts';
import { mcpTexts } from './texts.ts';

/** How long to wait for the gateway's reply. It is long enough for the gateway to restart. */
const REPLY_TIMEOUT_MS = 10_000;
const REPORT_TIMEOUT_MS = 60_000;

/** Resolves to whether everything written so far has reached the client's pipe. */
const flushStdout = () => new Promise<boolean>((resolve) => process.stdout.write('', (error) => resolve(!error)));

export interface McpContext extends Context {
  /** The `mcp.done` reports that the gateway has not yet acknowledged. The server waits for them before it exits. */
  pendingReports: Set<Promise<unknown>>;
}

export function openCall({ home, language, pendingReports }: McpContext, origin: string, cancelSignal: AbortSignal) {
  const texts = mcpTexts[language];
  if (!isUp(home, 'gateway')) throw new Refusal(texts.notRunning);
  const events = new EventEmitter();
  const link = openLink<'mcp'>({
    home,
    log: openLog(home, 'cli', scrubberFor(home, CHANNELS)),
    peer: `mcp-${newId()}`,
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

  async function say<SentRequest extends Request<'mcp'>>(fact: SentRequest, deadline = Date.now() + REPLY_TIMEOUT_MS) {
    const reply = await withDeadline(deadline, link.say(fact));
    if (reply.refused) throw new Refusal(reply.text);
    return reply;
  }

  /** Tells the gateway that the call has ended, and whether the client received its result. */
  async function reportDone(succeeded: boolean) {
    // After one turn of the event loop the SDK has written the result, unless the call was cancelled.
    await nextTurn();
    const didClientGetResult = succeeded && !cancelSignal.aborted && (await flushStdout());
    await Promise.race([link.say({ type: 'mcp.done', origin, heard: didClientGetResult }), sleep(REPORT_TIMEOUT_MS)]);
  }

  let mayHaveReachedGateway = false;
  return {
    origin,
    async say<SentRequest extends Request<'mcp'>>(fact: SentRequest) {
      // A request that is cancelled in transit may still have reached the gateway.
      mayHaveReachedGateway = true;
      return say(fact).catch((error) => {
        mayHaveReachedGateway = cancelSignal.aborted;
        throw error;
      });
    },
    /**
     * Waits for the outcome of the question put to the user. It polls the gateway after each signal or reconnection.
     */
    async outcome(expiresAt: number) {
      for (;;) {
        const nextChange = once(events, 'changed');
        const { outcome } = await say({ type: 'mcp.outcome' }, expiresAt + REPLY_TIMEOUT_MS);
        if (outcome) return outcome;
        await withDeadline(expiresAt + REPLY_TIMEOUT_MS, nextChange);
      }
    },
    end(succeeded: boolean) {
      callEnded.abort();
      if (!mayHaveReachedGateway) return link.close();
      const report = reportDone(succeeded).finally(() => {
        link.close();
        pendingReports.delete(report);
      });
      pendingReports.add(report);
    },
  };
}
export type Call = ReturnType<typeof openCall>;
