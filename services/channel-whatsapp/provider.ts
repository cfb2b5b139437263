// What WhatsApp's two providers, the Cloud API and Baileys, have in common.

import { SetupError } from '../../shared/base/errors.ts';
import type { Say } from '../../shared/channel-kit/channel.ts';
import { wait } from '../../shared/channel-kit/wait.ts';
import type { Service } from '../../shared/runtime/service.ts';

export const COMMON_CAPABILITIES = { rooms: false, liveThreadNames: false, bounces: true };
export const MAX_FILE_BYTES = 100 * 2 ** 20;

const ALERT_TIMEOUT_MS = 5000;

/** How WhatsApp will show a file. It plays only these formats, and only up to these sizes. */
export function mediaKindOf(mime: string, sizeBytes: number) {
  if (/^image\/(jpeg|png)$/.test(mime) && sizeBytes <= 5e6) return 'image';
  if (sizeBytes > 16e6) return 'document';
  if (/^audio\/(ogg|opus)\b/.test(mime)) return 'voice';
  if (/^audio\/(aac|amr|mpeg|mp4)$/.test(mime)) return 'audio';
  return mime === 'video/mp4' ? 'video' : 'document';
}

/** Stops the service until the user fixes `problem`. The alert reaches the user through the other channels. */
export async function stopWithAlert(service: Service, say: Say, event: string, problem: string): Promise<never> {
  await Promise.race([say({ type: 'report', event, detail: problem, alert: problem }), wait(ALERT_TIMEOUT_MS)]);
  return service.fail(new SetupError(problem));
}
