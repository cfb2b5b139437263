import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../../shared/cli-kit/verb.ts';
import type { GatewayAddress } from '../../shared/config/schema.ts';
import { describeSshEnd } from '../../shared/ssh/failure.ts';
import { startRelay } from '../../shared/ssh/ssh.ts';
import { sshTexts } from '../../shared/ssh/texts.ts';

const PROBE_TIMEOUT_MS = 15_000;
/** A ZeroMQ socket greets each connection with this byte, which no UTF-8 text contains. */
const GREETING_BYTE = 0xff;

/** Logs in as the runner would, and says what is wrong. Undefined if the gateway's socket answers. */
export async function probeGateway({ home, language }: Context, gateway: GatewayAddress) {
  const texts = sshTexts[language];
  const { output, ended, end } = startRelay(home, gateway, 'pipe');
  const outcomes: Promise<string | undefined>[] = [
    ended.then((sshEnd) => describeSshEnd(sshEnd, gateway, language)),
    sleep(PROBE_TIMEOUT_MS, texts.silent(gateway.ssh), { ref: false }),
  ];
  if (output)
    outcomes.push(
      once(output, 'data').then(([bytes]) => (bytes[0] === GREETING_BYTE ? undefined : texts.noisyShell(gateway.ssh))),
    );
  return Promise.race(outcomes).finally(end);
}
