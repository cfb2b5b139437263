import { SetupError } from '../base/errors.ts';
import type { Service } from '../runtime/service.ts';
import type { Say } from './channel.ts';
import { wait } from './wait.ts';

const ALERT_TIMEOUT_MS = 5000;

/** Stops the service until the user fixes `problem`. The alert reaches the user through the other channels. */
export async function stopWithAlert(service: Service, say: Say, event: string, problem: string): Promise<never> {
  await Promise.race([say({ type: 'report', event, detail: problem, alert: problem }), wait(ALERT_TIMEOUT_MS)]);
  return service.fail(new SetupError(problem));
}
