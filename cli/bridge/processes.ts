// The services that a config needs, and their definitions as pm2 apps. Every way of starting Caraka uses these.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { CHANNELS } from '../../services/channels.ts';
import { EXIT_SETUP, SetupError } from '../../shared/base/errors.ts';
import { findHome, type Home, packageRoot } from '../../shared/base/home.ts';
import { sha256 } from '../../shared/base/ids.ts';
import { loadAppliedConfig } from '../../shared/config/applied.ts';
import { prepareStateFolder } from '../../shared/runtime/channel-state.ts';
import { findConfinable } from '../../shared/runtime/confined.ts';
import { launchEnvironment, shareOutEnvironment } from '../../shared/runtime/environment.ts';
import { pacedCommand } from '../../shared/runtime/restarts.ts';
import { type ConfinementSettings, confinedCommand, probeConfinement } from './confine/command.ts';

/** The services that every bridge has. The terminal chat needs no others: it is its own channel. */
export const CORE_SERVICES = ['gateway', 'agent-runner'];

export const isChannel = (service: string) => service.startsWith('channel-');
export const isConfinable = (service: string) => findConfinable(CHANNELS, service) !== undefined;

/**
 * Groups the services in the order in which they must stop. The runner stops first and interrupts its turns, then the
 * channels report that to the chats, and the gateway stops last.
 */
export function groupIntoStopStages<Service extends { name: string }>(services: Service[]) {
  const stopStageOf = ({ name }: Service) => ({ 'agent-runner': 0, gateway: 2 })[name] ?? 1;
  return [0, 1, 2].map((stage) => services.filter((service) => stopStageOf(service) === stage));
}

/**
 * The longest that a whole stop may take. Each service has a shorter deadline of its own, and is
 * killed only if it hangs.
 */
export const STOP_TIMEOUT_MS = 4800;

/** A confined service that hangs is killed before its launcher, which can then wait until it has really gone. */
const LAUNCHER_GRACE_MS = 800;

/** Returns the pm2 namespace for a home's services. Each home has its own, because several homes can share one pm2. */
export const pm2NamespaceOf = (home: Home) =>
  home.root === findHome('').root ? 'caraka' : `caraka-${sha256(realpathSync(home.root)).slice(0, 6)}`;

/**
 * Gives V8 one helper thread, which saves memory. Add only Node's own flags here: a flag of V8's, such as a heap size,
 * makes Node recompile its built-in modules, which costs each process 20 ms at its start.
 */
export const LOW_MEMORY_NODE_FLAGS = ['--v8-pool-size=1'];

/**
 * Makes glibc give freed blocks of 30 KB or more back to the system. V8's parser uses such blocks, so this saves about
 * 9 MB.
 */
const LOW_MEMORY_MALLOC_ENV = { MALLOC_ARENA_MAX: '1', MALLOC_MMAP_THRESHOLD_: '30000' };

/** A config that cannot be read must not turn the confinement off. The channel itself reports what is wrong with it. */
function confinementSettingsOf(home: Home): ConfinementSettings {
  try {
    return loadAppliedConfig(home, CHANNELS).config;
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    return { containment: true, workspaces: [], channels: {} };
  }
}

export function pm2AppsFor(home: Home, services: string[]) {
  shareOutEnvironment(home, CHANNELS, services);
  const namespace = pm2NamespaceOf(home);
  const environment = { ...launchEnvironment(home), ...LOW_MEMORY_MALLOC_ENV, CARAKA_HOME: home.root };
  // `caraka start` does this while pm2 is still loading in its thread, so the probe does not delay the start.
  const confinement = services.some(isConfinable)
    ? probeConfinement(home, confinementSettingsOf(home), environment)
    : undefined;

  function launchOf(service: string) {
    const program = join(packageRoot(), 'dist', `${service}.cjs`);
    const argv = [process.execPath, ...LOW_MEMORY_NODE_FLAGS, program];
    const confinable = findConfinable(CHANNELS, service);
    if (!confinable || confinement?.state !== 'on')
      return { args: pacedCommand(program, argv), cwd: home.root, kill_timeout: STOP_TIMEOUT_MS };
    prepareStateFolder(home, confinable);
    const confined = confinedCommand(home, confinable, confinement, { ...environment, CARAKA_SERVICE: service }, argv);
    const args = pacedCommand(program, ['/bin/sh', ...confined]);
    // The launcher enters the home itself, and tells pm2 to give up if that has been deleted.
    return { args, cwd: '/', kill_timeout: STOP_TIMEOUT_MS + LAUNCHER_GRACE_MS };
  }

  // A channel takes longest to start, so it goes first.
  const startOrder = services.toSorted((first, second) => Number(isChannel(second)) - Number(isChannel(first)));
  return startOrder.map((service) => ({
    name: `${namespace}-${service}`,
    namespace,
    script: '/bin/sh',
    ...launchOf(service),
    // With `interpreter: 'none'` pm2 loads none of its own code into the service.
    interpreter: 'none',
    // Inherit no environment variables. pm2 drops those whose name contains a listed string, and '' matches every name.
    filter_env: [''],
    env: { ...environment, CARAKA_SERVICE: service },
    // Discard pm2's copy of the output. Each service writes its own log, with secrets removed and a size limit.
    out_file: '/dev/null',
    error_file: '/dev/null',
    stop_exit_codes: [EXIT_SETUP],
    max_restarts: 2 ** 31,
    // pm2 must not kill child processes: the runner stops its own agents, after it has cancelled their turns.
    treekill: false,
    kill_retry_time: 10,
  }));
}
