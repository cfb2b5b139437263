import { inspect } from 'node:util';
import { EXIT_SETUP, messageOf, SetupError } from '../shared/errors.ts';
import { findHome } from '../shared/home.ts';
import { findLanguage } from '../shared/language.ts';
import { isOutOfRoom } from '../shared/spool.ts';
import { runningTexts } from '../shared/texts/running.ts';
import { typeable } from './hint.ts';
import { printError } from './output.ts';
import { Refusal } from './verb.ts';

/** Prints why a command failed, with a stack only if the fault is Caraka's, and returns the exit code. */
export function explain(error: unknown) {
  if (error instanceof Error && isOutOfRoom(error)) {
    printError(runningTexts[findLanguage(findHome())].diskFull(error.message));
    return 1;
  }
  // A system error, such as a folder that may not be written, names its own cause.
  const fromSystem = error instanceof Error && 'syscall' in error;
  printError(
    error instanceof SetupError || error instanceof Refusal || fromSystem ? typeable(messageOf(error)) : inspect(error),
  );
  return error instanceof SetupError ? EXIT_SETUP : 1;
}
