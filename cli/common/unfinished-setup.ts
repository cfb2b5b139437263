import { cancel } from '@clack/prompts';
import type { Language } from '../../shared/base/catalogue.ts';
import { SetupError } from '../../shared/base/errors.ts';
import { Cancelled } from '../../shared/cli-kit/dialog.ts';
import { commandLineFor } from '../../shared/cli-kit/hint.ts';
import { initTexts } from '../../shared/cli-kit/init-texts.ts';
import { printError } from '../../shared/cli-kit/output.ts';
import { EXIT_INTERRUPTED } from '../../shared/cli-kit/verb.ts';

interface Progress {
  language: Language;
  isInteractive: boolean;
  /** Whether the config was saved. The only step after that is the adapter's install. */
  isSaved?: boolean;
}

/** Says what a set-up that ended early has saved. Throws the error again, unless the user cancelled. */
export function endUnfinishedSetup(error: unknown, { language, isInteractive, isSaved }: Progress) {
  const texts = initTexts[language];
  const whatWasSaved = isSaved ? texts.savedWithoutAdapter(commandLineFor('init --install')) : texts.nothingSaved;
  if (!(error instanceof Cancelled)) {
    if (isSaved && error instanceof SetupError) error.message += `\n${whatWasSaved}`;
    else if (isInteractive) cancel(whatWasSaved);
    throw error;
  }
  (isInteractive ? cancel : printError)(whatWasSaved);
  process.exitCode = EXIT_INTERRUPTED;
}
