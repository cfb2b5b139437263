// Builds the command that starts a channel or the review page confined. docs/containment.md says what it can reach.
import { join } from 'node:path';
import { type Home, packageRoot } from '../../../shared/base/home.ts';
import { appliedConfigFile } from '../../../shared/config/applied.ts';
import type { Config } from '../../../shared/config/schema.ts';
import { bubblewrapError } from '../../../shared/presets/programs.ts';
import { stateFolderOf } from '../../../shared/runtime/channel-state.ts';
import { type Confinable, launchRecordIn } from '../../../shared/runtime/confined.ts';
import { probeContainment } from '../../../shared/runtime/containment.ts';
import { logFile } from '../../../shared/runtime/log.ts';
import { reportFile } from '../../../shared/runtime/report.ts';
import { sharedFolder, sharedPathOf } from '../../../shared/runtime/shared-files.ts';
import { statusFile } from '../../../shared/runtime/status.ts';
import { peerFolder } from '../../../shared/secrets/peers.ts';
import { systemFlags } from './system.ts';

export type ConfinementSettings = Pick<Config, 'containment' | 'workspaces' | 'projectRoots' | 'channels'>;

/** The descriptor on which launch.sh takes bubblewrap's record of the service's pid. */
const INFO_DESCRIPTOR = '5';

const asAssignments = (environment: NodeJS.ProcessEnv) =>
  Object.entries(environment).map(([name, value]) => `${name}=${value}`);

/** Checks that Node runs inside the confinement. If it does, returns bubblewrap's path and each service's flags for the system. */
export function probeConfinement(home: Home, settings: ConfinementSettings, environment: NodeJS.ProcessEnv) {
  let flags: string[] = [];
  const containment = probeContainment(settings.containment, undefined, (program) => {
    flags = systemFlags(home, settings, environment);
    // Only a full start shows whether a module that NODE_OPTIONS preloads finds all that it needs.
    const nodeArguments = environment.NODE_OPTIONS ? ['-e', 'process.exit()'] : ['--version'];
    return bubblewrapError(program, flags, [process.execPath, ...nodeArguments], environment);
  });
  function flagsFor(confined: Confinable) {
    const channelSettings = settings.channels[confined.name];
    const programs = channelSettings && confined.programs?.(channelSettings);
    return programs ? systemFlags(home, settings, environment, programs) : flags;
  }
  return { ...containment, flagsFor };
}

/**
 * bubblewrap's flags for the service's view of the home. Whatever other processes read is mounted as a single file, so
 * the service cannot put a link in its place.
 */
function homeFlags(home: Home, confined: Confinable) {
  const { service } = confined;
  const mountEach = (flag: string, paths: string[]) => paths.flatMap((path) => [flag, path, path]);
  return [
    ...mountEach('--ro-bind', [sharedFolder(home), peerFolder(home, service)]),
    ...mountEach('--ro-bind-try', [
      home.config,
      ...Object.values(confined.secrets).map(({ file }) => join(home.secrets, file)),
      ...Object.values(confined.homeFiles ?? {}).map((name) => join(home.root, name)),
    ]),
    ...[home.socketFile, appliedConfigFile(home)].flatMap((path) => ['--symlink', sharedPathOf(home, path), path]),
    ...mountEach('--bind', [stateFolderOf(home, confined), logFile(home, service), `${logFile(home, service)}.1`]),
    ...mountEach('--bind-try', confined.secretsFolder ? [join(home.secrets, confined.secretsFolder)] : []),
    // What the service takes for its status file is a report that nobody trusts.
    ...['--bind', reportFile(home, service), statusFile(home, service)],
    ...['--ro-bind', statusFile(home, service), launchRecordIn(home)],
    ...['--remount-ro', home.root, '--remount-ro', '/', '--chdir', home.root],
  ];
}

/** The arguments with which /bin/sh runs `argv` confined. It gets `environment`, and none of pm2's variables. */
export function confinedCommand(
  home: Home,
  confined: Confinable,
  { program, flagsFor }: { program: string; flagsFor(confined: Confinable): string[] },
  environment: NodeJS.ProcessEnv,
  argv: string[],
) {
  const variables = {
    ...environment,
    CARAKA_CONFINED: '1',
    // The other processes run the code that is cached in dist/, so a confined one has its own.
    CARAKA_CODE_CACHE: stateFolderOf(home, confined),
  };
  return [
    ...[join(packageRoot(), 'dist', 'launch-channel.sh'), '/usr/bin/env', '-i', ...asAssignments(variables)],
    ...[program, '--info-fd', INFO_DESCRIPTOR, ...flagsFor(confined), ...homeFlags(home, confined), '--', ...argv],
  ];
}
