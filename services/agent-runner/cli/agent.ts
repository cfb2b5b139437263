// An agent that is run once for each turn. Between turns it has no process.
import type { Service } from '../../../shared/runtime/service.ts';
import { runnerTexts } from '../../../shared/texts/runner.ts';
import type { Agent } from '../agents/agent.ts';
import { Problem } from '../agents/problem.ts';
import type { CliSite } from '../agents/site.ts';
import { CliSession } from './session.ts';

export function startAgent(service: Service, site: CliSite): Agent {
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
      leave(new Problem(runnerTexts[service.config.language].ended(site.preset.name), 'interrupted'));
      await Promise.all([...sessions].map((session) => session.close()));
    },
  };
}
