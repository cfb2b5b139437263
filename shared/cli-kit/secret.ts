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
  /** Ask for a new secret even if one is saved. */
  fresh?: boolean;
  /** Throws a SetupError if the secret is wrong, and another error if it cannot be checked. */
  verify(secret: string): Promise<Verified>;
}

/**
 * Gets and verifies a secret. It tries the given file, the environment variable, secrets/, and then a masked prompt.
 */
export async function obtainSecret<Verified>({ home, language, dialog }: Setup, request: SecretRequest<Verified>) {
  const t = initTexts[language].secret;
  const { variable } = request.secret;
  const secretFromEnvironment = process.env[variable]?.trim();

  async function accept(secret: string) {
    const pasteMistake = pasteMistakeIn(secret);
    if (pasteMistake) throw new SetupError(secretTexts[language].pasteMistakes[pasteMistake]);
    const proof = await request.verify(secret);
    if (secretFromEnvironment && secretFromEnvironment !== secret) dialog.warn(t.overridden(variable));
    return { secret, proof };
  }

  if (request.file !== undefined) {
    const content = request.file === '-' ? await text(process.stdin) : readText(expandTilde(request.file));
    // The error omits the file's name, because the user may have passed the secret itself by mistake.
    if (content === undefined) throw new SetupError(t.noFile(request.fileFlag ?? '--token-file'));
    return accept(content.trim());
  }
  const savedSecret = request.fresh ? undefined : findSecret(home, request.secret);
  if (savedSecret) {
    try {
      return await accept(savedSecret.text);
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      const refusal = `${savedSecret.source}: ${error.message}`;
      if (!dialog.interactive) throw new SetupError(refusal);
      dialog.warn(refusal);
    }
  }
  if (!dialog.interactive) throw new SetupError(`${request.howTo}\n${t.needed(variable)}`);
  dialog.say(request.howTo);
  return dialog.ask(request.question, accept, { secret: true });
}
