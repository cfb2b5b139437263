// Whether an agent's own sandbox can work on this machine. docs/sandbox.md says what the sandbox confines.
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Language } from '../base/catalogue.ts';
import type { Workspace } from '../config/schema.ts';
import { isAdapterOutdated } from './adapter-version.ts';
import { findProgram, type Preset } from './presets.ts';
import { BUBBLEWRAP_BASE_FLAGS, bubblewrapError, installCommand, isRoot, systemFirstPath } from './programs.ts';
import { sandboxTexts } from './sandbox-texts.ts';

/** The settings that bear on the sandbox: the config's `containment`, and the workspace's `driver` and `path`. */
interface SandboxSettings extends Partial<Pick<Workspace, 'driver' | 'path'>> {
  containment: boolean;
  /** The path of the agent's ACP command, if it is installed. */
  command?: string;
}

/**
 * The bubblewrap flags with which an agent's sandbox isolates each command. The probe adds /proc for non-root users.
 */
const COMMAND_ISOLATION_FLAGS = ['--ro-bind', '/', '/', '--unshare-user', '--unshare-net', '--unshare-pid'];

/**
 * Starts an empty sandbox, inside Caraka's containment if that is on. Returns bubblewrap's error, or undefined if it
 * worked.
 */
export function probeNamespaces(isContained: boolean) {
  const bubblewrap = findProgram('bwrap', systemFirstPath()) ?? 'bwrap';
  const containmentFlags = isContained ? [...BUBBLEWRAP_BASE_FLAGS, bubblewrap] : [];
  return bubblewrapError(bubblewrap, [
    ...containmentFlags,
    ...COMMAND_ISOLATION_FLAGS,
    ...(isRoot() ? [] : ['--proc', '/proc']),
  ]);
}

/**
 * Why the agent's sandbox would not work and how to mend it, as markdown. Undefined if it would work. Only `probe`
 * starts a process, so a caller that asks often can pass one that remembers its result.
 */
export function sandboxProblem(
  { id, name, acp }: Preset,
  { containment, driver, path, command }: SandboxSettings,
  language: Language,
  probe = probeNamespaces,
) {
  const texts = sandboxTexts[language];
  if (!acp?.sandbox) return texts.noSandbox(name);
  if (driver === 'cli') return texts.cliDriver(name);
  if (path && join(homedir(), '/').startsWith(join(path, '/'))) return texts.wholeHome;
  if (command && acp.package && isAdapterOutdated(acp.package, command)) return texts.oldAdapter(name, id);
  const { needs } = acp.sandbox;
  const programs = needs ? new Map(Object.entries(needs)).get(process.platform) : [];
  if (!programs) return texts.otherSystem(name);
  const missingPrograms = programs.filter((program) => !findProgram(program));
  if (missingPrograms.length) return texts.missing(missingPrograms, installCommand(missingPrograms));
  if (!programs.includes('bwrap')) return undefined;
  // If Caraka runs as root without containment, a sandboxed command could change kernel settings in /proc/sys.
  if (isRoot() && !containment) return texts.rootUncontained;
  const namespaceError = probe(containment);
  return namespaceError && texts.blocked(namespaceError);
}
