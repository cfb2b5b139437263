// An agent that is run once for each turn. Between turns it has no process.

import { Problem } from '../../base/problem.ts';
import type { RunnerService } from '../../process/contain.ts';
import type { Agent } from '../agent.ts';
import type { CliSite } from '../spec.ts';
import { agentTexts } from '../texts.ts';
import { CliSession } from './session.ts';

export function startAgent(service: RunnerService, site: CliSite): Agent {
  const sessions = new Set<CliSession>();
  let leave: (reason: Error) => void;
  return {
    ready: Promise.resolve(),
    async open(id) {
      const session = new CliSession(service, site, id);
      sessions.add(session);
      return session;
    },
    prepare: async () => {},
    list: async () => undefined,
    gone: new Promise((resolve) => {
      leave = resolve;
    }),
    async end() {
      leave(new Problem(agentTexts[service.config.language].ended(site.preset.name), 'interrupted'));
      await Promise.all([...sessions].map((session) => session.close()));
    },
  };
}
