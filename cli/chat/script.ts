// The chat with its input piped in. Each line waits for its turn, as if a person had typed it.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Language } from '../../shared/base/catalogue.ts';
import { inert, paint, print, printError } from '../../shared/cli-kit/output.ts';
import { refusalOf } from './choices.ts';
import { createTerminal, isNumber, type Terminal } from './terminal.ts';

const RECHECK_MS = 500;

/** These are meant for the task that is running. */
const URGENT = /^\s*\/(stop|steer)\b/;

export async function nextDelivery({ deliveries }: Terminal) {
  await once(deliveries, 'delivered', { signal: AbortSignal.timeout(RECHECK_MS) }).catch(() => {});
  // The gateway is told of a delivery just after it.
  await sleep(1);
}

/** A request or a question, as opposed to an offer such as Retry, which holds nothing up. */
const isAsking = ({ choices: { current } }: Terminal) => current && refusalOf(current);

async function finish(terminal: Terminal) {
  for (; ; await nextDelivery(terminal)) {
    await terminal.refuseOpenRequests();
    if (!(await terminal.isBusy())) return;
  }
}

export function scriptedChat(language: Language) {
  const terminal = createTerminal(language, { print: (text) => print(`${text}\n`) });

  async function converse() {
    let hasBegun = false;
    for await (const read of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
      const line = read.replace(/^\ufeff/, '');
      if (!line.trim()) continue;
      if (!URGENT.test(line)) {
        // The numbers further down are meant for this script's tasks, not for one that an earlier chat left running.
        if (!hasBegun && !isNumber(line)) await finish(terminal);
        hasBegun = true;
        while (!isAsking(terminal) && (await terminal.isBusy())) await nextDelivery(terminal);
      }
      // On the error stream, so that the output is only what came back.
      printError(`${paint('bold', '›')} ${inert(line)}\n`);
      await terminal.enter(line);
    }
    await finish(terminal);
  }

  return { terminal, converse, close() {} };
}
