// The terminal chat for piped input. Each line is sent only when the agent is idle or is waiting for an answer.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Language } from '../../shared/base/catalogue.ts';
import { escapeControls, paint, print, printError } from '../../shared/cli-kit/output.ts';
import { rejectButtonOf } from './choices.ts';
import { createTerminal, isButtonNumber, type Terminal } from './terminal.ts';

const MAX_DELIVERY_WAIT_MS = 500;

/** Matches /stop and /steer. They act on the running task, so they are sent without waiting for it to end. */
const IMMEDIATE_COMMAND_PATTERN = /^\s*\/(stop|steer)\b/;

/** Waits until the terminal is given its next message, or for `MAX_DELIVERY_WAIT_MS` at most. */
export async function waitForNextDelivery({ deliveries }: Terminal) {
  await once(deliveries, 'delivered', { signal: AbortSignal.timeout(MAX_DELIVERY_WAIT_MS) }).catch(() => {});
  // Give the channel a moment to report this delivery to the gateway.
  await sleep(1);
}

/** Whether the agent is waiting for an answer. An optional offer, such as Retry, does not count. */
const isAgentAwaitingAnswer = ({ choices: { current } }: Terminal) => current && rejectButtonOf(current);

async function rejectRequestsUntilIdle(terminal: Terminal) {
  for (; ; await waitForNextDelivery(terminal)) {
    await terminal.rejectOpenRequests();
    if (!(await terminal.isBusy())) return;
  }
}

export function createScriptedChat(language: Language) {
  const terminal = createTerminal(language, { print: (text) => print(`${text}\n`) });

  async function converse() {
    let hasSentFirstLine = false;
    for await (const rawLine of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
      const line = rawLine.replace(/^\ufeff/, '');
      if (!line.trim()) continue;
      if (!IMMEDIATE_COMMAND_PATTERN.test(line)) {
        // Before the first line, reject the requests of any task left by an earlier chat. Otherwise a piped "1" could
        // approve a request that it was not meant for.
        if (!hasSentFirstLine && !isButtonNumber(line)) await rejectRequestsUntilIdle(terminal);
        hasSentFirstLine = true;
        while (!isAgentAwaitingAnswer(terminal) && (await terminal.isBusy())) await waitForNextDelivery(terminal);
      }
      // Echo the input on stderr, so that stdout holds only the replies.
      printError(`${paint('bold', '›')} ${escapeControls(line)}\n`);
      await terminal.enter(line);
    }
    await rejectRequestsUntilIdle(terminal);
  }

  return { terminal, converse, close() {} };
}
