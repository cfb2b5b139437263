// An agent that is run once for each turn. Between turns it has no process.

import { Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import type { Agent } from '../agent.ts';
import type { CliSpec } from '../spec.ts';
import { agentTexts } from '../texts.ts';
import { CliSession } from './session.ts';

export function startAgent(service: RunnerService, spec: CliSpec): Agent {
  const sessions = new Set<CliSession>();
  let resolveGone: (reason: Error) => void;
  return {
    ready: Promise.resolve(),
    async open(id) {
      const session = new CliSession(service, spec, id);
      sessions.add(session);
      return session;
    },
    prepare: async () => {},
    list: async () => undefined,
    gone: new Promise((resolve) => {
      resolveGone = resolve;
    }),
    async end() {
      resolveGone(new Problem(agentTexts[service.config.language].ended(spec.preset.name), 'interrupted'));
      await Promise.all([...sessions].map((session) => session.close()));
    },
  };
}
