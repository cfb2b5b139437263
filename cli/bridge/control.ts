import { setTimeout as sleep } from 'node:timers/promises';
import { CHANNELS } from '../../services/channels.ts';
import { escapeControls, print } from '../../shared/cli-kit/output.ts';
import { type Context, Refusal } from '../../shared/cli-kit/verb.ts';
import { readBridge, serviceViewOf } from '../../shared/runtime/bridge.ts';
import { openLog } from '../../shared/runtime/log.ts';
import { scrubberFor } from '../../shared/secrets/secrets.ts';
import { openLink } from '../../shared/wire/link.ts';
import type { Request } from '../../shared/wire/messages.ts';
import { runningTexts } from './texts.ts';

const REPLY_TIMEOUT_MS = 5000;

/** Sends one request to the gateway and returns its reply. Throws a Refusal if it gets none, or is refused. */
export async function askGateway<SentRequest extends Request<'control'>>(
  { home, language }: Context,
  request: SentRequest,
) {
  const texts = runningTexts[language];
  if (!serviceViewOf(readBridge(home), 'gateway').pid) throw new Refusal(texts.notRunning);
  const log = openLog(home, 'cli', scrubberFor(home, CHANNELS));
  const link = openLink<'control'>({ home, log, peer: 'control' });
  const reply = await Promise.race([link.say(request), sleep(REPLY_TIMEOUT_MS, undefined)]);
  link.close();
  if (!reply) throw new Refusal(texts.gatewaySilent);
  if (reply.refused) throw new Refusal(escapeControls(reply.text ?? ''));
  return reply;
}

/** Sends one request to the gateway and prints its reply. */
export async function tellGateway(context: Context, request: Request<'control'>) {
  const reply = await askGateway(context, request);
  if ('text' in reply && reply.text) print(escapeControls(reply.text));
}
