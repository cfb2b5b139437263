import { EXIT_SETUP } from '../../shared/errors.ts';
import type { Language } from '../../shared/texts/catalogue.ts';
import { runningTexts } from '../../shared/texts/running.ts';
import { typeable } from '../hint.ts';
import { inert, paint, print, printError } from '../output.ts';
import type { ServiceView } from './state.ts';

type Seen = Pick<ServiceView, 'name' | 'state' | 'problem' | 'identity'>;

export const COLOURS = {
  ready: 'green',
  starting: 'yellow',
  degraded: 'yellow',
  restarting: 'yellow',
  failed: 'red',
  stopped: 'dim',
} as const;

const MARKS = { green: '✔', yellow: '!', red: '✖', dim: '-' };

/** One line on how a service is doing. Trouble goes to the error stream. */
export function announce(language: Language, { name, state, problem, identity }: Seen) {
  const mark = paint(COLOURS[state], MARKS[COLOURS[state]]);
  const line = `${name} ${runningTexts[language].states[state]}${identity ? ` (${identity})` : ''}`;
  if (problem) printError(`${mark} ${inert(`${line}: ${typeable(problem)}`)}`);
  else print(`${mark} ${inert(line)}`);
}

/** Announces how a start went, and sets the exit code by it. A degraded service is running, and will mend by itself. */
export function announceOutcome(language: Language, services: ServiceView[]) {
  for (const service of services) announce(language, service);
  if (services.some(({ state }) => state === 'failed')) process.exitCode = EXIT_SETUP;
  else if (services.some(({ state }) => state !== 'ready' && state !== 'degraded')) process.exitCode = 1;
}
