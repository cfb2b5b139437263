// Whether an agent's own sandbox can work on this machine. docs/sandbox.md says what the sandbox confines.
import type { Language } from '../base/catalogue.ts';
import type { Workspace } from '../config/schema.ts';
import { findProgram, type Preset } from './presets.ts';
import { BUBBLEWRAP_BASE_FLAGS, bubblewrapError, installCommand, systemFirstPath } from './programs.ts';
import { sandboxTexts } from './sandbox-texts.ts';

/** The settings that bear on the sandbox: the config's `containment`, and the workspace's `driver`. */
export interface SandboxSettings extends Pick<Workspace, 'driver'> {
  containment: boolean;
}

/** The namespaces that a sandbox makes for each command. */
const COMMAND_FLAGS = ['--ro-bind', '/', '/', '--unshare-user', '--unshare-net', '--unshare-pid'];

/**
 * Starts an empty sandbox, inside Caraka's containment if that is on. Returns bubblewrap's error, or undefined if it
 * worked.
 */
export function probeNamespaces(isContained: boolean) {
  const bubblewrap = findProgram('bwrap', systemFirstPath()) ?? 'bwrap';
  const containmentFlags = isContained ? [...BUBBLEWRAP_BASE_FLAGS, bubblewrap] : [];
  return bubblewrapError(bubblewrap, [...containmentFlags, ...COMMAND_FLAGS]);
}

/**
 * Why the agent's sandbox would not work and how to mend it, as markdown. Undefined if it would work. Only `probe`
 * starts a process, so a caller that asks often can pass one that remembers its result.
 */
export function sandboxProblem(
  { name, acp }: Preset,
  { containment, driver }: SandboxSettings,
  language: Language,
  probe = probeNamespaces,
) {
  const texts = sandboxTexts[language];
  if (!acp?.sandbox) return texts.noSandbox(name);
  if (driver === 'cli') return texts.cliDriver(name);
  const { needs } = acp.sandbox;
  const programs = needs ? new Map(Object.entries(needs)).get(process.platform) : [];
  if (!programs) return texts.otherSystem(name);
  const missingPrograms = programs.filter((program) => !findProgram(program));
  if (missingPrograms.length) return texts.missing(missingPrograms, installCommand(missingPrograms));
  const namespaceError = programs.includes('bwrap') ? probe(containment) : undefined;
  return namespaceError && texts.blocked(namespaceError);
}
