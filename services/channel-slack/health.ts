// Reports how the connection to Slack is doing, for `caraka status`.
import { messageOf } from '../../shared/base/errors.ts';
import type { Service } from '../../shared/runtime/service.ts';
import type { slackTexts } from './texts.ts';

const FAILURES_BEFORE_REPORT = 5;

export type Health = ReturnType<typeof createHealth>;

export function createHealth({ report }: Service, texts: (typeof slackTexts)['en']) {
  let failureCount = 0;
  let identity: string | undefined;
  return {
    /** Counts a failed attempt to reach Slack, and throws its error again. */
    countFailure(error: unknown): never {
      if (++failureCount >= FAILURES_BEFORE_REPORT)
        report({ state: 'degraded', problem: texts.unreachable(messageOf(error)), identity });
      throw error;
    },
    /** A second connection is only a warning, because Slack also counts one that died with a laptop's sleep. */
    reportConnected(botHandle: string, connectionCount: number) {
      failureCount = 0;
      identity = botHandle;
      report({ state: 'ready', problem: connectionCount > 1 ? texts.otherConnections : undefined, identity });
    },
  };
}
