// One tool call's link to the gateway. It ends with the call, so nothing is said after the client was told that it failed.

import { EventEmitter, once } from 'node:events';
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { CHANNELS } from '../../services/channels.ts';
import { newId } from '../../shared/base/ids.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { isUp } from '../../shared/runtime/bridge.ts';
import { openLog } from '../../shared/runtime/log.ts';
import { scrubberFor } from '../../shared/secrets/secrets.ts';
import { openLink } from '../../shared/wire/link.ts';
import type { Request } from '../../shared/wire/messages.ts';
import { mcpTexts } from './texts.ts';

/** Long enough for the gateway to restart. */
const ANSWER_MS = 10_000;
const LAST_WORD_MS = 60_000;

/** The calls whose last word the gateway has yet to take. */
export const unsettled = new Set<Promise<unknown>>();

export function openCall({ home, language }: Context, origin: string, cancelled: AbortSignal) {
  const texts = mcpTexts[language];
  if (!isUp(home, 'gateway')) throw new Refusal(texts.notRunning);
  const news = new EventEmitter();
  const link = openLink<'mcp'>({
    home,
    log: openLog(home, 'cli', scrubberFor(home, CHANNELS)),
    peer: `mcp-${newId()}`,
    onSignal: () => news.emit('news'),
    onWelcome: () => news.emit('news'),
  });
  const over = new AbortController();
  const signal = AbortSignal.any([cancelled, over.signal]);

  /** Gives up at the deadline, or when the client cancels. */
  function before<Value>(deadline: number, work: Promise<Value>) {
    const late = sleep(deadline - Date.now(), undefined, { signal });
    return Promise.race([work, late.then(() => Promise.reject(new Refusal(texts.silent)))]);
  }

  async function say<Sent extends Request<'mcp'>>(fact: Sent, deadline = Date.now() + ANSWER_MS) {
    const reply = await before(deadline, link.say(fact));
    if (reply.refused) throw new Refusal(reply.text);
    return reply;
  }

  async function lastWord(succeeded: boolean) {
    // By then the SDK has written the result, unless the call was cancelled.
    await breathe();
    const heard = succeeded && !cancelled.aborted && !(await new Promise((done) => process.stdout.write('', done)));
    await Promise.race([link.say({ type: 'mcp.done', origin, heard }), sleep(LAST_WORD_MS)]);
  }

  let reached = false;
  return {
    origin,
    async say<Sent extends Request<'mcp'>>(fact: Sent) {
      // A call that is cancelled on its way may have arrived all the same.
      reached = true;
      return say(fact).catch((error) => {
        reached = cancelled.aborted;
        throw error;
      });
    },
    /** Asks again at each nudge and after each restart of the gateway, until the question is closed. */
    async outcome(expiresAt: number) {
      for (;;) {
        const changed = once(news, 'news');
        const { outcome } = await say({ type: 'mcp.outcome' }, expiresAt + ANSWER_MS);
        if (outcome) return outcome;
        await before(expiresAt + ANSWER_MS, changed);
      }
    },
    end(succeeded: boolean) {
      over.abort();
      if (!reached) return link.close();
      const settling = lastWord(succeeded).finally(() => {
        link.close();
        unsettled.delete(settling);
      });
      unsettled.add(settling);
    },
  };
}
export type Call = ReturnType<typeof openCall>;
