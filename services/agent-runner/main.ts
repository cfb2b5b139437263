/**
 * Runner: starts agents, talks to them, and does everything else that touches a workspace. It distrusts all agent
 * output. It opens no database, talks to no chat app and allows no request by itself. If the runner dies, its agents
 * die with it, and the gateway marks their turns interrupted and tells the chat. On a joined machine the runner is the
 * only service, and reaches the gateway through `features/joined`.
 */

import { probeContainment } from '../../shared/runtime/containment.ts';
import { runService } from '../../shared/runtime/service.ts';
import { peerOfMachine } from '../../shared/wire/frames.ts';
import { openLink } from '../../shared/wire/link.ts';
import type { OutgoingResult } from '../../shared/wire/messages.ts';
import { CHANNELS } from '../channels.ts';
import { AgentPool } from './agents/pool/pool.ts';
import { agentFiles } from './assess/agent-files.ts';
import { createKeyedQueue } from './base/queue.ts';
import { Checkpoints } from './checkpoints/checkpoints.ts';
import { handleOrder } from './feature.ts';
import { desk } from './features/desk/index.ts';
import { diff } from './features/diff/index.ts';
import { fileExport } from './features/export/index.ts';
import { forks } from './features/forks/index.ts';
import { people } from './features/people/index.ts';
import { projects } from './features/projects/index.ts';
import { sandbox } from './features/sandbox/index.ts';
import { tasks } from './features/tasks/index.ts';
import { undo } from './features/undo/index.ts';
import { voice } from './features/voice/index.ts';
import { clearScratches } from './git/scratch.ts';
import { clearOldAttachments } from './runs/attachments.ts';
import { ChangeRecorder } from './runs/evidence.ts';
import { Runs } from './runs/runs.ts';
import { Secrets } from './secrets/secrets.ts';
import { createConfigFollower } from './workspaces/follow-config.ts';

/**
 * Order matters: `forks` and `diff` both handle `diff` and `change.read`, and `forks` must get them first to answer for
 * a fork. `undo` only takes note of a `warm` order, which `tasks` then answers.
 */
const FEATURES = [undo, tasks, sandbox, forks, diff, fileExport, voice, desk, projects, people];

void runService('agent-runner', CHANNELS, async (service, configText) => {
  const { gateway } = service.config;
  const joinedFeature = gateway && (await import('./features/joined/index.ts'));
  void clearScratches(service.home);
  const link = openLink<'runner'>({
    home: service.home,
    log: service.log,
    peer: gateway ? peerOfMachine(gateway.machine) : service.name,
    onOrder(order): Promise<OutgoingResult> {
      const carryOut = () => handleOrder(service, features, order);
      return joined ? joined.onOrder(order, carryOut) : carryOut();
    },
    onWelcome() {
      // A gateway that has restarted may have applied another config.
      followConfig();
      service.report({ state: 'ready', containment });
      joined?.onWelcome();
      void clearOldAttachments(service);
      // Loads the presets now, so that the first card does not wait for them.
      agentFiles(service.home);
    },
    onDisconnect: () => joined?.onDisconnect(),
    onRefused: (why) => joined?.onRefused(why),
  });
  // Probing for containment blocks the event loop, so do it after the link has started to connect.
  const containment = probeContainment(service.config.containment);
  if (containment.state !== 'on') service.log.warn('agents are not contained', containment);
  const pool = new AgentPool({ ...service, containment });
  const followConfig = createConfigFollower(service, configText, (slug) => pool.end(slug));
  const secrets = new Secrets(service);
  const checkpoints = new Checkpoints(service.home);
  const changes = new ChangeRecorder(service, link, checkpoints);
  changes.recover();
  void checkpoints.recover();
  const runs = new Runs(service, link, pool, secrets, changes);
  const runner = {
    service,
    blobs: link.blobs,
    runs,
    pool,
    secrets,
    checkpoints,
    changes,
    followConfig,
    gitJobs: createKeyedQueue(),
  };
  const joined = gateway && joinedFeature?.joinGateway(runner, { gateway, link, containment, configText });
  const features = FEATURES.map((feature) => feature(runner));

  return async () => {
    const goodbye = link.say({ type: 'goodbye' });
    // Waits for the gateway to acknowledge each run's end and evidence. `runService` limits how long a stop may take.
    const runsReported = runs.interruptAll().then(() => changes.flush());
    // A joined machine waits for its goodbye too. Otherwise ssh could end first, which would look like a lost link.
    const allReported = Promise.all([runsReported, joined && goodbye]);
    await Promise.all([Promise.race([allReported, link.gone()]), pool.close()]);
    // Close the link first. An undo that is cut short must not be reported as failed, since the next runner finishes it.
    link.close();
    joined?.close();
    await checkpoints.close();
  };
});
