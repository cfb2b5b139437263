import { text } from 'node:stream/consumers';
import { SetupError } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { expandTilde } from '../base/home.ts';
import type { Secret } from '../config/manifest.ts';
import { pasteMistakeIn } from '../secrets/paste-mistakes.ts';
import { findSecret } from '../secrets/secrets.ts';
import { secretTexts } from '../secrets/texts.ts';
import { initTexts } from './init-texts.ts';
import type { Setup } from './step.ts';

interface SecretRequest<Verified> {
  secret: Secret;
  /** Tells the user where to get the secret. */
  howTo: string;
  question: string;
  /** A file to read the secret from, or `-` for standard input. */
  file?: string;
  /** The flag that supplied `file`, for error messages. The default is `--token-file`. */
  fileFlag?: string;
  /** Whether to ask for a new secret even if one is already saved. */
  fresh?: boolean;
  /** Throws a SetupError if the secret is wrong, and another error if it cannot be checked. */
  verify(secret: string): Promise<Verified>;
}

function refusePasteMistake({ language }: Setup, secret: string) {
  const pasteMistake = pasteMistakeIn(secret);
  if (pasteMistake) throw new SetupError(secretTexts[language].pasteMistakes[pasteMistake]);
  return secret;
}

/** Reads the secret in the file that `flag` named, or on standard input if the file is `-`. */
export async function readSecretFile(setup: Setup, flag: string, file: string) {
  const content = file === '-' ? await text(process.stdin) : readText(expandTilde(file));
  // The error omits the file's name, because the user may have passed the secret itself by mistake.
  if (content === undefined) throw new SetupError(initTexts[setup.language].secret.noFile(flag));
  return refusePasteMistake(setup, content.trim());
}

/** Warns if the secret's environment variable would be used in place of the value that set-up saves. */
export function warnIfOverridden({ language, dialog }: Setup, { variable }: Secret, value: string) {
  const valueFromEnvironment = process.env[variable]?.trim();
  if (valueFromEnvironment && valueFromEnvironment !== value)
    dialog.warn(initTexts[language].secret.overridden(variable));
}

/**
 * Gets and verifies a secret. It tries the given file, the environment variable, secrets/, and then a masked prompt.
 */
export async function obtainSecret<Verified>(setup: Setup, request: SecretRequest<Verified>) {
  const { home, language, dialog } = setup;

  async function verifySecret(secret: string) {
    const verificationResult = await request.verify(refusePasteMistake(setup, secret));
    warnIfOverridden(setup, request.secret, secret);
    return { secret, proof: verificationResult };
  }

  if (request.file !== undefined)
    return verifySecret(await readSecretFile(setup, request.fileFlag ?? '--token-file', request.file));
  const savedSecret = request.fresh ? undefined : findSecret(home, request.secret);
  if (savedSecret) {
    try {
      return await verifySecret(savedSecret.text);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      const rejectionMessage = `${savedSecret.source}: ${error.message}`;
      if (!dialog.interactive) throw new SetupError(rejectionMessage);
      dialog.warn(rejectionMessage);
    }
  }
  if (!dialog.interactive)
    throw new SetupError(`${request.howTo}\n${initTexts[language].secret.needed(request.secret.variable)}`);
  dialog.say(request.howTo);
  return dialog.ask(request.question, verifySecret, { secret: true });
}
