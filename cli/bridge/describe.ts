import type { Language } from '../../shared/base/catalogue.ts';
import { EXIT_SETUP } from '../../shared/base/errors.ts';
import { expandCommands } from '../../shared/cli-kit/hint.ts';
import { escapeControls, paint, print, printError } from '../../shared/cli-kit/output.ts';
import type { ServiceView } from '../../shared/runtime/bridge.ts';
import { type Containment, describeContainment } from '../../shared/runtime/containment.ts';
import { runningTexts } from './texts.ts';

type ServiceSummary = Pick<ServiceView, 'name' | 'state' | 'problem' | 'identity' | 'containment'>;

export const COLOUR_BY_STATE = {
  ready: 'green',
  starting: 'yellow',
  degraded: 'yellow',
  restarting: 'yellow',
  failed: 'red',
  stopped: 'dim',
} as const;

const ICON_BY_COLOUR = { green: '✔', yellow: '!', red: '✖', dim: '-' };

export function formatContainmentLine(language: Language, containment: Containment) {
  const colour = containment.state === 'on' ? 'green' : 'yellow';
  return `${paint(colour, ICON_BY_COLOUR[colour])} ${escapeControls(describeContainment(containment, language))}`;
}

/** Prints a service's state in one line, on standard error if the service has a problem. */
export function printServiceState(language: Language, { name, state, problem, identity, containment }: ServiceSummary) {
  const icon = paint(COLOUR_BY_STATE[state], ICON_BY_COLOUR[COLOUR_BY_STATE[state]]);
  const line = `${name} ${runningTexts[language].states[state]}${identity ? ` (${identity})` : ''}`;
  if (problem) printError(`${icon} ${escapeControls(`${line}: ${expandCommands(problem)}`)}`);
  else print(`${icon} ${escapeControls(line)}`);
  if (containment && containment.state !== 'on') print(formatContainmentLine(language, containment));
}

/** Prints each service's state and sets the exit code. A degraded service counts as started: it recovers by itself. */
export function printStartOutcome(language: Language, services: ServiceView[]) {
  for (const service of services) printServiceState(language, service);
  if (services.some(({ state }) => state === 'failed')) process.exitCode = EXIT_SETUP;
  else if (services.some(({ state }) => state !== 'ready' && state !== 'degraded')) process.exitCode = 1;
}
