/**
 * Runner: starts agents, speaks to them, and does everything else that touches a workspace.
 * Distrusts all agent output. Opens no database, talks to no chat app and allows no request by itself.
 * If it dies its agents die with it, and the gateway marks their turns interrupted and tells the chat.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { runService } from '../../shared/service.ts';
import { openLink } from '../../shared/wire/link.ts';
import { AgentPool } from './agents/pool.ts';
import { carryOut } from './orders.ts';
import { containmentOf } from './process/contain.ts';
import { clearOldAttachments } from './runs/attachments.ts';
import { Runs } from './runs/runs.ts';
import { clearScratches } from './workspace/scratch.ts';

/** A gateway that stops with the runner may never acknowledge its last facts. */
const FAREWELL_MS = 1000;

void runService('agent-runner', (service) => {
  void clearScratches(service.home);
  const link = openLink<'runner'>({
    home: service.home,
    log: service.log,
    peer: service.name,
    onOrder: (order) => carryOut(order, { service, runs, pool }),
    onWelcome() {
      service.report({ state: 'ready', containment });
      void clearOldAttachments(service);
    },
  });
  // Probed while the link connects.
  const containment = containmentOf(service);
  if (containment.state !== 'on') service.log.warn('agents are not contained', containment);
  const pool: AgentPool = new AgentPool(service);
  const runs: Runs = new Runs(service, link, pool);

  return async () => {
    void link.say({ type: 'goodbye' });
    await Promise.all([Promise.race([runs.interruptAll(), sleep(FAREWELL_MS)]), pool.close()]);
    link.close();
  };
});
