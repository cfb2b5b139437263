// Whether bubblewrap can contain agents and confine channels here. docs/containment.md says what that protects.
import type { Language } from '../base/catalogue.ts';
import { findProgram } from '../presets/presets.ts';
import { BUBBLEWRAP_BASE_FLAGS, bubblewrapError, installCommand, systemFirstPath } from '../presets/programs.ts';
import { containmentTexts } from './containment-texts.ts';

export type Containment =
  | { state: 'on'; program: string }
  /**
   * `off`: the config disables containment. `unsupported`: the system is not Linux. `missing`: bubblewrap is not
   * installed.
   */
  | { state: 'off' | 'unsupported' | 'missing' }
  /** `detail` is bubblewrap's error message. */
  | { state: 'broken'; detail: string };

/**
 * Checks that containment works by starting an empty sandbox. Even if bubblewrap is installed, the kernel, a container
 * or AppArmor may block it. `tryOut` starts the sandbox, and returns its error.
 */
export function probeContainment(
  isEnabled: boolean,
  path = systemFirstPath(),
  tryOut = (program: string) => bubblewrapError(program, BUBBLEWRAP_BASE_FLAGS),
): Containment {
  if (!isEnabled) return { state: 'off' };
  if (process.platform !== 'linux') return { state: 'unsupported' };
  const program = findProgram('bwrap', path);
  if (!program) return { state: 'missing' };
  const detail = tryOut(program);
  return detail === undefined ? { state: 'on', program } : { state: 'broken', detail };
}

/** Says in plain text whether agents are contained and, if they are not, how to fix that. */
export function describeContainment(containment: Containment, language: Language) {
  const texts = containmentTexts[language];
  if (containment.state === 'missing') return texts.missing(installCommand(['bwrap']));
  return containment.state === 'broken' ? texts.broken(containment.detail) : texts[containment.state];
}
