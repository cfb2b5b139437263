import { inspect } from 'node:util';
import { EXIT_SETUP, SetupError } from '../shared/base/errors.ts';
import { isDiskFull } from '../shared/base/files.ts';
import { findHome } from '../shared/base/home.ts';
import { expandCommands, shellQuote } from '../shared/cli-kit/hint.ts';
import { printError } from '../shared/cli-kit/output.ts';
import { Refusal } from '../shared/cli-kit/verb.ts';
import { findLanguage } from '../shared/config/find-language.ts';
import { createStackMapper } from '../shared/runtime/source-lines.ts';
import { runningTexts } from './bridge/texts.ts';

/** Describes an operating system error, and adds advice for a full disk or a denied permission. */
function describeSystemError(error: NodeJS.ErrnoException) {
  const home = findHome();
  const texts = runningTexts[findLanguage(home)];
  if (isDiskFull(error)) return texts.diskFull(error.message);
  const isPermissionDenied = error.code === 'EACCES' || error.code === 'EPERM';
  if (isPermissionDenied && error.path?.startsWith(`${home.root}/`))
    return texts.noPermission(error.path, shellQuote(home.root));
  return error.message;
}

/** Prints why a command failed, with a stack only if the fault is Caraka's, and returns the exit code. */
export function reportFailure(error: unknown) {
  if (error instanceof SetupError || error instanceof Refusal) printError(expandCommands(error.message));
  else if (error instanceof Error && 'syscall' in error)
    printError(describeSystemError(error as NodeJS.ErrnoException));
  else printError(createStackMapper()(inspect(error)));
  return error instanceof SetupError ? EXIT_SETUP : 1;
}
