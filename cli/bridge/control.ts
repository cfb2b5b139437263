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

/** Sends one request to the gateway and prints its reply. */
export async function tellGateway({ home, language }: Context, request: Request<'control'>) {
  const texts = runningTexts[language];
  if (!serviceViewOf(readBridge(home), 'gateway').pid) throw new Refusal(texts.notRunning);
  const log = openLog(home, 'cli', scrubberFor(home, CHANNELS));
  const link = openLink<'control'>({ home, log, peer: 'control' });
  const reply = await Promise.race([link.say(request), sleep(REPLY_TIMEOUT_MS, undefined)]);
  link.close();
  if (!reply) throw new Refusal(texts.gatewaySilent);
  const text = escapeControls(('text' in reply && reply.text) || '');
  if (reply.refused) throw new Refusal(text);
  if (text) print(text);
}
