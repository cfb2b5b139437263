/**
 * Runner: starts agents, speaks to them, and does everything else that touches a workspace.
 * Distrusts all agent output. Opens no database, talks to no chat app and allows no request by itself.
 * If it dies its agents die with it, and the gateway marks their turns interrupted and tells the chat.
 */
import { runService } from '../../shared/runtime/service.ts';
import { openLink } from '../../shared/wire/link.ts';
import { CHANNELS } from '../channels.ts';
import { AgentPool } from './agents/pool.ts';
import { agentFiles } from './assess/agent-files.ts';
import { clearEndedForksHourly } from './forks/ended.ts';
import { carryOut } from './orders.ts';
import { containmentOf } from './process/contain.ts';
import { clearOldAttachments } from './runs/attachments.ts';
import { Runs } from './runs/runs.ts';
import { Secrets } from './secrets/secrets.ts';
import { clearScratches } from './workspace/scratch.ts';

void runService('agent-runner', CHANNELS, (service) => {
  void clearScratches(service.home);
  void clearEndedForksHourly(service);
  const link = openLink<'runner'>({
    home: service.home,
    log: service.log,
    peer: service.name,
    async onOrder(order) {
      const search = secrets.prepareFor(order);
      if (search) await search;
      return carryOut(order, { service, runs, pool });
    },
    onWelcome() {
      service.report({ state: 'ready', containment });
      void clearOldAttachments(service);
      // Loads the bundled presets now, so that the first card does not wait for them.
      agentFiles();
    },
  });
  // Probed while the link connects.
  const containment = containmentOf(service);
  if (containment.state !== 'on') service.log.warn('agents are not contained', containment);
  const pool: AgentPool = new AgentPool(service);
  const secrets: Secrets = new Secrets(service);
  const runs: Runs = new Runs(service, link, pool, secrets);

  return async () => {
    void link.say({ type: 'goodbye' });
    // A gateway that is slow to acknowledge the last facts has until the deadline of every stop.
    await Promise.all([Promise.race([runs.interruptAll(), link.gone()]), pool.close()]);
    link.close();
  };
});
